# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_at_global_optspecs
    string join \n json workspace= allow= cwd= read-only tools= max-bytes= no-limit color= h/help V/version
end

function __fish_at_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_at_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_at_using_subcommand
    set -l cmd (__fish_at_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c at -n "__fish_at_needs_command" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_needs_command" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_needs_command" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_needs_command" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_needs_command" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_needs_command" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_needs_command" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_needs_command" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_needs_command" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_needs_command" -s V -l version -d 'Print version'
complete -c at -n "__fish_at_needs_command" -f -a "read" -d 'Read text as numbered lines, PDFs, notebooks, images or folders'
complete -c at -n "__fish_at_needs_command" -f -a "head" -d 'Read the first lines of files'
complete -c at -n "__fish_at_needs_command" -f -a "tail" -d 'Read the last lines of files'
complete -c at -n "__fish_at_needs_command" -f -a "stat" -d 'Show type, size, age, line count and tag'
complete -c at -n "__fish_at_needs_command" -f -a "pwd" -d 'Show the folder at which relative paths start'
complete -c at -n "__fish_at_needs_command" -f -a "cd" -d 'Set the folder for later calls'
complete -c at -n "__fish_at_needs_command" -f -a "grep" -d 'Search file contents by regex'
complete -c at -n "__fish_at_needs_command" -f -a "look" -d 'Search, and show the code round the best matches'
complete -c at -n "__fish_at_needs_command" -f -a "refs" -d 'List the uses of a name in code'
complete -c at -n "__fish_at_needs_command" -f -a "glob" -d 'List files that match a glob, newest first'
complete -c at -n "__fish_at_needs_command" -f -a "find" -d 'Find files and folders by name, type, size or age'
complete -c at -n "__fish_at_needs_command" -f -a "ls" -d 'List a folder, or draw a tree of it'
complete -c at -n "__fish_at_needs_command" -f -a "tree" -d 'Draw a tree of a folder, top levels first'
complete -c at -n "__fish_at_needs_command" -f -a "index" -d 'Build an index that makes grep faster'
complete -c at -n "__fish_at_needs_command" -f -a "edit" -d 'Replace text that is in exactly one place, a definition or key by name, or lines by number'
complete -c at -n "__fish_at_needs_command" -f -a "patch" -d 'Apply a patch to any number of files, all or nothing'
complete -c at -n "__fish_at_needs_command" -f -a "write" -d 'Create a file or replace all of it'
complete -c at -n "__fish_at_needs_command" -f -a "notebook" -d 'Replace, insert or delete a Jupyter cell'
complete -c at -n "__fish_at_needs_command" -f -a "mkdir" -d 'Make folders'
complete -c at -n "__fish_at_needs_command" -f -a "rm" -d 'Remove files, links or folders; undo brings them back'
complete -c at -n "__fish_at_needs_command" -f -a "mv" -d 'Move or rename files and folders'
complete -c at -n "__fish_at_needs_command" -f -a "cp" -d 'Copy files and folders'
complete -c at -n "__fish_at_needs_command" -f -a "undo" -d 'Take back your latest change, or the one with this id'
complete -c at -n "__fish_at_needs_command" -f -a "diff" -d 'Show what your changes add up to; needs no git'
complete -c at -n "__fish_at_needs_command" -f -a "history" -d 'List past changes, newest first'
complete -c at -n "__fish_at_needs_command" -f -a "todo" -d 'Keep a task list that outlives the session'
complete -c at -n "__fish_at_needs_command" -f -a "run" -d 'Run a shell command; long output keeps its start, errors and end'
complete -c at -n "__fish_at_needs_command" -f -a "job" -d 'List background jobs, show their output, wait for them or end them'
complete -c at -n "__fish_at_needs_command" -f -a "task" -d 'Hand a prompt to another agent and return its answer'
complete -c at -n "__fish_at_needs_command" -f -a "fetch" -d 'Read a web page, PDF or office file as Markdown, or any text'
complete -c at -n "__fish_at_needs_command" -f -a "search" -d 'Search the web'
complete -c at -n "__fish_at_needs_command" -f -a "approve" -d 'Look at a waiting change or command on the terminal, and let it go ahead'
complete -c at -n "__fish_at_needs_command" -f -a "reject" -d 'Drop a waiting change or command'
complete -c at -n "__fish_at_needs_command" -f -a "config" -d 'Show the configuration in force, and where each value came from'
complete -c at -n "__fish_at_needs_command" -f -a "call" -d 'Serve the tools as JSON lines: {"tool":"read","args":{"paths":["a.rs"]}}'
complete -c at -n "__fish_at_needs_command" -f -a "mcp" -d 'Serve the tools over MCP on stdio'
complete -c at -n "__fish_at_needs_command" -f -a "schema" -d 'Print the tools\' definitions for a model API'
complete -c at -n "__fish_at_needs_command" -f -a "guide" -d 'Print a short guide for an AGENTS.md'
complete -c at -n "__fish_at_needs_command" -f -a "links" -d 'Make links named after the tools: at-read, at-grep and so on'
complete -c at -n "__fish_at_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c at -n "__fish_at_needs_command" -f -a "man" -d 'Write the man pages to a folder'
complete -c at -n "__fish_at_using_subcommand read" -l offset -d 'First line, from 1' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l limit -d 'Most lines' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l symbol -d 'Only this definition or heading: Class.method' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l pages -d 'PDF pages: 1,3-5' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l cells -d 'Notebook cells: 2-4' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l depth -d 'An outline of only this many levels' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l lines -d 'Only these lines: 10-50, 10-, 10-20,90-99' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l head -d 'Only the first N lines' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l tail -d 'Only the last N lines' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l columns -d 'Only these characters of each line' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l encoding -d 'For a file that is not UTF-8 and has no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l resume -d 'The path, counted from 1, and the line at which a cut call goes on' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l skip -d 'Characters to pass over in the first page or cell, to go on after a cut' -r -f
complete -c at -n "__fish_at_using_subcommand read" -l start-line -r -f
complete -c at -n "__fish_at_using_subcommand read" -l end-line -r -f
complete -c at -n "__fish_at_using_subcommand read" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand read" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand read" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand read" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand read" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand read" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand read" -l outline -d 'List definitions or headings with their lines'
complete -c at -n "__fish_at_using_subcommand read" -l base64 -d 'An image as base64, scaled for a model'
complete -c at -n "__fish_at_using_subcommand read" -l raw -d 'The bytes exactly, with no header, numbers or default bound'
complete -c at -n "__fish_at_using_subcommand read" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand read" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand read" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand read" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand head" -s n -l lines -d 'How many lines' -r -f
complete -c at -n "__fish_at_using_subcommand head" -l offset -d 'First line, to go on after a cut' -r -f
complete -c at -n "__fish_at_using_subcommand head" -l resume -d 'The path, counted from 1, and the line at which a cut call goes on' -r -f
complete -c at -n "__fish_at_using_subcommand head" -l limit -d 'Most lines' -r -f
complete -c at -n "__fish_at_using_subcommand head" -l encoding -d 'For a file that is not UTF-8 and has no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand head" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand head" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand head" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand head" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand head" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand head" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand head" -l raw -d 'The bytes exactly, with no header, numbers or default bound'
complete -c at -n "__fish_at_using_subcommand head" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand head" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand head" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand head" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand tail" -s n -l lines -d 'How many lines' -r -f
complete -c at -n "__fish_at_using_subcommand tail" -l offset -d 'First line, to go on after a cut' -r -f
complete -c at -n "__fish_at_using_subcommand tail" -l resume -d 'The path, counted from 1, and the line at which a cut call goes on' -r -f
complete -c at -n "__fish_at_using_subcommand tail" -l limit -d 'Most lines' -r -f
complete -c at -n "__fish_at_using_subcommand tail" -l encoding -d 'For a file that is not UTF-8 and has no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand tail" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand tail" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand tail" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand tail" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand tail" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand tail" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand tail" -l raw -d 'The bytes exactly, with no header, numbers or default bound'
complete -c at -n "__fish_at_using_subcommand tail" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand tail" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand tail" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand tail" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand stat" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand stat" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand stat" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand stat" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand stat" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand stat" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand stat" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand stat" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand stat" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand stat" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand stat" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand stat" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand pwd" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand pwd" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand pwd" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand pwd" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand pwd" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand pwd" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand pwd" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand pwd" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand pwd" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand pwd" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand cd" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand cd" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand cd" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand cd" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand cd" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand cd" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand cd" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand cd" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand cd" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand cd" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand grep" -s e -l regexp -d 'A pattern; all positionals are then paths' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s f -l file -d 'A file of patterns, one to a line' -r -F
complete -c at -n "__fish_at_using_subcommand grep" -s g -l glob -l include -d 'Only matching files; !GLOB excludes' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s t -l type -d 'Only files of a type, such as rust or py' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s T -l type-not -d 'No files of a type' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l iglob -d 'Like --glob, in any case' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l exclude-dir -d 'Leave out folders that match a glob' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s d -l max-depth -d 'A folder\'s own files are depth 1' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l encoding -d 'For files that are not UTF-8 and have no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l binary-files -d 'Binary files are skipped anyway' -r -f -a "without-match\t''"
complete -c at -n "__fish_at_using_subcommand grep" -s C -l context -d 'Lines round each match' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s m -l max-count -d 'At most N matching lines per file' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s A -l after-context -d 'Lines after each match' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -s B -l before-context -d 'Lines before each match' -r -f
complete -c at -n "__fish_at_using_subcommand grep" -l sort -d 'Results are in this order anyway' -r -f -a "path\t''"
complete -c at -n "__fish_at_using_subcommand grep" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand grep" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand grep" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand grep" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand grep" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand grep" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand grep" -s F -l fixed-strings -d 'Plain text, no regex'
complete -c at -n "__fish_at_using_subcommand grep" -s i -l ignore-case -d 'Any case'
complete -c at -n "__fish_at_using_subcommand grep" -s w -l word-regexp -d 'Whole words'
complete -c at -n "__fish_at_using_subcommand grep" -l defs -d 'Only definitions'
complete -c at -n "__fish_at_using_subcommand grep" -l code -d 'Not in comments or strings'
complete -c at -n "__fish_at_using_subcommand grep" -s E -l extended-regexp -d 'Only ripgrep\'s reading of the pattern'
complete -c at -n "__fish_at_using_subcommand grep" -s G -l basic-regexp -d 'Only GNU grep\'s reading: \\| is "or", and ( a character'
complete -c at -n "__fish_at_using_subcommand grep" -s P -l perl-regexp -d 'PCRE2, with look-around and back-references'
complete -c at -n "__fish_at_using_subcommand grep" -s S -l smart-case -d 'Any case, unless the pattern has a capital'
complete -c at -n "__fish_at_using_subcommand grep" -l case-sensitive -d 'Exact case, as by default'
complete -c at -n "__fish_at_using_subcommand grep" -s s -d 'To ripgrep `--case-sensitive`, and to GNU grep `--no-messages`. So it cancels only ripgrep\'s `-S`'
complete -c at -n "__fish_at_using_subcommand grep" -s x -l line-regexp -d 'Whole lines'
complete -c at -n "__fish_at_using_subcommand grep" -s U -l multiline -d 'Let a match span lines'
complete -c at -n "__fish_at_using_subcommand grep" -l multiline-dotall
complete -c at -n "__fish_at_using_subcommand grep" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand grep" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand grep" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand grep" -l hidden
complete -c at -n "__fish_at_using_subcommand grep" -l no-recursive -d 'Do not enter subfolders'
complete -c at -n "__fish_at_using_subcommand grep" -s u -l unrestricted -d 'Include ignored files; three times, binary ones too'
complete -c at -n "__fish_at_using_subcommand grep" -s z -l search-zip -d 'Search the archives, PDFs and office files in folders too'
complete -c at -n "__fish_at_using_subcommand grep" -l no-index -d 'Use neither the index nor its watcher'
complete -c at -n "__fish_at_using_subcommand grep" -s r -l recursive -d 'Folders are entered anyway'
complete -c at -n "__fish_at_using_subcommand grep" -s R -l dereference-recursive -d 'GNU grep\'s `-r` that follows links'
complete -c at -n "__fish_at_using_subcommand grep" -s H -l with-filename -d 'Habits that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand grep" -s l -l files-with-matches -d 'Only list files'
complete -c at -n "__fish_at_using_subcommand grep" -s c -l count -d 'Only count per file'
complete -c at -n "__fish_at_using_subcommand grep" -s p -l show-function -d 'Name the definition round each match'
complete -c at -n "__fish_at_using_subcommand grep" -s v -l invert-match -d 'The lines that do not match'
complete -c at -n "__fish_at_using_subcommand grep" -s o -l only-matching -d 'Only the matching parts'
complete -c at -n "__fish_at_using_subcommand grep" -l files-without-match -d 'Only list the files with no match'
complete -c at -n "__fish_at_using_subcommand grep" -l count-matches -d 'Count matches, not lines'
complete -c at -n "__fish_at_using_subcommand grep" -s q -l quiet -d 'Only set the exit status'
complete -c at -n "__fish_at_using_subcommand grep" -s a -l text -d 'Show matches in binary files as text'
complete -c at -n "__fish_at_using_subcommand grep" -l no-heading -d 'Put the path on each line, PATH:LINE:TEXT, as for a program'
complete -c at -n "__fish_at_using_subcommand grep" -l heading -d 'Put each path above its lines, as for a reader'
complete -c at -n "__fish_at_using_subcommand grep" -s h -l no-filename -d 'Leave out paths and, without -n, line numbers'
complete -c at -n "__fish_at_using_subcommand grep" -s N -l no-line-number -d 'Leave out line numbers'
complete -c at -n "__fish_at_using_subcommand grep" -s 0 -l null -d 'End each path with NUL'
complete -c at -n "__fish_at_using_subcommand grep" -s n -l line-number
complete -c at -n "__fish_at_using_subcommand grep" -s L -d 'To ripgrep `--follow`, and to GNU grep `--files-without-match`'
complete -c at -n "__fish_at_using_subcommand grep" -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand grep" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand grep" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand grep" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand look" -l about -d 'Plain words or a bug report, in place of a pattern. All positionals are then paths. With `-`, the words are read from stdin.' -r -f
complete -c at -n "__fish_at_using_subcommand look" -s e -l regexp -d 'A pattern; all positionals are then paths' -r -f
complete -c at -n "__fish_at_using_subcommand look" -s f -l file -d 'A file of patterns, one to a line' -r -F
complete -c at -n "__fish_at_using_subcommand look" -s g -l glob -l include -d 'Only matching files; !GLOB excludes' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand look" -s t -l type -d 'Only files of a type, such as rust or py' -r -f
complete -c at -n "__fish_at_using_subcommand look" -s T -l type-not -d 'No files of a type' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l iglob -d 'Like --glob, in any case' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l exclude-dir -d 'Leave out folders that match a glob' -r -f
complete -c at -n "__fish_at_using_subcommand look" -s d -l max-depth -d 'A folder\'s own files are depth 1' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l encoding -d 'For files that are not UTF-8 and have no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l binary-files -d 'Binary files are skipped anyway' -r -f -a "without-match\t''"
complete -c at -n "__fish_at_using_subcommand look" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand look" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand look" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand look" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand look" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand look" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand look" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand look" -s l -l files-with-matches -d 'Only list files, best first'
complete -c at -n "__fish_at_using_subcommand look" -s F -l fixed-strings -d 'Plain text, no regex'
complete -c at -n "__fish_at_using_subcommand look" -s i -l ignore-case -d 'Any case'
complete -c at -n "__fish_at_using_subcommand look" -s w -l word-regexp -d 'Whole words'
complete -c at -n "__fish_at_using_subcommand look" -l defs -d 'Only definitions'
complete -c at -n "__fish_at_using_subcommand look" -l code -d 'Not in comments or strings'
complete -c at -n "__fish_at_using_subcommand look" -s E -l extended-regexp -d 'Only ripgrep\'s reading of the pattern'
complete -c at -n "__fish_at_using_subcommand look" -s G -l basic-regexp -d 'Only GNU grep\'s reading: \\| is "or", and ( a character'
complete -c at -n "__fish_at_using_subcommand look" -s P -l perl-regexp -d 'PCRE2, with look-around and back-references'
complete -c at -n "__fish_at_using_subcommand look" -s S -l smart-case -d 'Any case, unless the pattern has a capital'
complete -c at -n "__fish_at_using_subcommand look" -l case-sensitive -d 'Exact case, as by default'
complete -c at -n "__fish_at_using_subcommand look" -s s -d 'To ripgrep `--case-sensitive`, and to GNU grep `--no-messages`. So it cancels only ripgrep\'s `-S`'
complete -c at -n "__fish_at_using_subcommand look" -s x -l line-regexp -d 'Whole lines'
complete -c at -n "__fish_at_using_subcommand look" -s U -l multiline -d 'Let a match span lines'
complete -c at -n "__fish_at_using_subcommand look" -l multiline-dotall
complete -c at -n "__fish_at_using_subcommand look" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand look" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand look" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand look" -l hidden
complete -c at -n "__fish_at_using_subcommand look" -l no-recursive -d 'Do not enter subfolders'
complete -c at -n "__fish_at_using_subcommand look" -s u -l unrestricted -d 'Include ignored files; three times, binary ones too'
complete -c at -n "__fish_at_using_subcommand look" -s z -l search-zip -d 'Search the archives, PDFs and office files in folders too'
complete -c at -n "__fish_at_using_subcommand look" -l no-index -d 'Use neither the index nor its watcher'
complete -c at -n "__fish_at_using_subcommand look" -s r -l recursive -d 'Folders are entered anyway'
complete -c at -n "__fish_at_using_subcommand look" -s R -l dereference-recursive -d 'GNU grep\'s `-r` that follows links'
complete -c at -n "__fish_at_using_subcommand look" -s H -l with-filename -d 'Habits that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand look" -s n -l line-number -d 'Lines are numbered anyway'
complete -c at -n "__fish_at_using_subcommand look" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand look" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand look" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand look" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand refs" -l depth -d 'Levels of callers. 1 is the uses alone, 2 adds the calls of the functions that hold them, and so on.' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -s g -l glob -l include -d 'Only matching files; !GLOB excludes' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -s t -l type -d 'Only files of a type, such as rust or py' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -s T -l type-not -d 'No files of a type' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l iglob -d 'Like --glob, in any case' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l exclude-dir -d 'Leave out folders that match a glob' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -s d -l max-depth -d 'A folder\'s own files are depth 1' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l encoding -d 'For files that are not UTF-8 and have no BOM' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l binary-files -d 'Binary files are skipped anyway' -r -f -a "without-match\t''"
complete -c at -n "__fish_at_using_subcommand refs" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand refs" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand refs" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand refs" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand refs" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand refs" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand refs" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand refs" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand refs" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand refs" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand refs" -l hidden
complete -c at -n "__fish_at_using_subcommand refs" -l no-recursive -d 'Do not enter subfolders'
complete -c at -n "__fish_at_using_subcommand refs" -s u -l unrestricted -d 'Include ignored files; three times, binary ones too'
complete -c at -n "__fish_at_using_subcommand refs" -s z -l search-zip -d 'Search the archives, PDFs and office files in folders too'
complete -c at -n "__fish_at_using_subcommand refs" -l no-index -d 'Use neither the index nor its watcher'
complete -c at -n "__fish_at_using_subcommand refs" -s r -l recursive -d 'Folders are entered anyway'
complete -c at -n "__fish_at_using_subcommand refs" -s R -l dereference-recursive -d 'GNU grep\'s `-r` that follows links'
complete -c at -n "__fish_at_using_subcommand refs" -s H -l with-filename -d 'Habits that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand refs" -s n -l line-number -d 'Habits from grep that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand refs" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand refs" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand refs" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand refs" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand glob" -l sort -d 'By path, newest first, or largest first' -r -f -a "path\t''
modified\t''
size\t''"
complete -c at -n "__fish_at_using_subcommand glob" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand glob" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand glob" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand glob" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand glob" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand glob" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand glob" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand glob" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand glob" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand glob" -l reverse -d 'Turn the order round'
complete -c at -n "__fish_at_using_subcommand glob" -s 0 -l null -d 'End each path with NUL'
complete -c at -n "__fish_at_using_subcommand glob" -l no-index -d 'Use neither the index nor its watcher'
complete -c at -n "__fish_at_using_subcommand glob" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand glob" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand glob" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand glob" -l hidden
complete -c at -n "__fish_at_using_subcommand glob" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand glob" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand glob" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand glob" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand find" -l name -d 'Part of the name, glob or re:REGEX; any case' -r -f
complete -c at -n "__fish_at_using_subcommand find" -s t -l type -d 'File, folder or link' -r -f -a "f\t''
d\t''
l\t''"
complete -c at -n "__fish_at_using_subcommand find" -s d -l max-depth -d 'Children are depth 1' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l min-depth -d 'Skip shallower entries' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l path-glob -d 'Only paths that match a glob' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l size -d '+100M, -1k' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l mtime -d 'Age: -7 (days), +30, -2h' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l changed-within -d 'Only what is younger than this: 30min, 2h, 1week' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l changed-before -d 'Only what is older than this' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l sort -d 'By path, newest first, or largest first' -r -f -a "path\t''
modified\t''
size\t''"
complete -c at -n "__fish_at_using_subcommand find" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand find" -s e -l extension -d 'As fd has it' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l gnu -d 'The words of a GNU expression' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand find" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand find" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand find" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand find" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand find" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand find" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand find" -s s -l case-sensitive -d 'Mind the case of NAME'
complete -c at -n "__fish_at_using_subcommand find" -l smart -d 'With no hit here, give those in the nearest parent that has any'
complete -c at -n "__fish_at_using_subcommand find" -l reverse -d 'Turn the order round'
complete -c at -n "__fish_at_using_subcommand find" -l no-index -d 'Use neither the index nor its watcher'
complete -c at -n "__fish_at_using_subcommand find" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand find" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand find" -l hidden
complete -c at -n "__fish_at_using_subcommand find" -s g -l glob -d 'Habits from fd that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand find" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand find" -s 0 -l null -d 'End each path with NUL'
complete -c at -n "__fish_at_using_subcommand find" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand find" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand find" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand find" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand ls" -l depth -d 'Draw a tree this deep' -r -f
complete -c at -n "__fish_at_using_subcommand ls" -l pattern -d 'Only names with this part, glob or re:REGEX' -r -f
complete -c at -n "__fish_at_using_subcommand ls" -l sort -d 'By path, newest first, or largest first' -r -f -a "path\t''
modified\t''
size\t''"
complete -c at -n "__fish_at_using_subcommand ls" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand ls" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand ls" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand ls" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand ls" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand ls" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand ls" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand ls" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand ls" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand ls" -s l -l long -d 'Add size and age'
complete -c at -n "__fish_at_using_subcommand ls" -s R -l recursive -d 'Draw the whole tree'
complete -c at -n "__fish_at_using_subcommand ls" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand ls" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand ls" -l hidden
complete -c at -n "__fish_at_using_subcommand ls" -s a -l all -d 'Habits from ls that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand ls" -s t
complete -c at -n "__fish_at_using_subcommand ls" -s S
complete -c at -n "__fish_at_using_subcommand ls" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand ls" -s r -l reverse -d 'Turn the order round'
complete -c at -n "__fish_at_using_subcommand ls" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand ls" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand ls" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand ls" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand tree" -l depth -d 'Draw a tree this deep' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -l pattern -d 'Only names with this part, glob or re:REGEX' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -l sort -d 'By path, newest first, or largest first' -r -f -a "path\t''
modified\t''
size\t''"
complete -c at -n "__fish_at_using_subcommand tree" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -s I -d 'As tree has it: `a|b`' -r -f
complete -c at -n "__fish_at_using_subcommand tree" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand tree" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand tree" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand tree" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand tree" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand tree" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand tree" -s l -l long -d 'Add size and age'
complete -c at -n "__fish_at_using_subcommand tree" -s R -l recursive -d 'Draw the whole tree'
complete -c at -n "__fish_at_using_subcommand tree" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand tree" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand tree" -l hidden
complete -c at -n "__fish_at_using_subcommand tree" -s a -l all -d 'Habits from ls that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand tree" -s t
complete -c at -n "__fish_at_using_subcommand tree" -s S
complete -c at -n "__fish_at_using_subcommand tree" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand tree" -s r -l reverse -d 'Turn the order round'
complete -c at -n "__fish_at_using_subcommand tree" -s d -l dirs -d 'Only folders'
complete -c at -n "__fish_at_using_subcommand tree" -l gitignore -d 'Habits from tree that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand tree" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand tree" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand tree" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand tree" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand index" -l idle -d 'The watcher exits after this long with no search [default: 1h]' -r -f
complete -c at -n "__fish_at_using_subcommand index" -l max-watches -d 'The most folders to watch; with more, no watcher runs' -r -f
complete -c at -n "__fish_at_using_subcommand index" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand index" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand index" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand index" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand index" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand index" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand index" -l watch -d 'Also start a watcher, which spares grep, glob and find the walk (Linux)'
complete -c at -n "__fish_at_using_subcommand index" -l status -d 'Show the index and its watcher'
complete -c at -n "__fish_at_using_subcommand index" -l stop -d 'Stop the watcher'
complete -c at -n "__fish_at_using_subcommand index" -l drop -d 'Stop the watcher and delete the index'
complete -c at -n "__fish_at_using_subcommand index" -l serve -d 'Be the watcher'
complete -c at -n "__fish_at_using_subcommand index" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand index" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand index" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand index" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand edit" -l old -d 'Text to replace' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l new -d 'The new text, taken literally' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l near -d 'Take the match nearest this line' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l in -d 'Match only in this definition' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l lines -d 'Replace these lines, such as 5-10; needs the tag' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l insert-after -d 'Insert after this line; needs the tag' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l after -d 'Insert after this definition' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l before -d 'Insert before this definition' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l edits -d 'Several edits: [{"old","new"},{"lines","new"}]' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l then -d 'Command to run afterwards. It runs as with `at run`, only if the change lands, and gives the call its exit status.' -r -f -a "(__fish_complete_command)"
complete -c at -n "__fish_at_using_subcommand edit" -l count -d 'Replace every match, if there are this many' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -s g -l glob -d 'In folders, only files that match' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l encoding -d 'The file\'s encoding, such as latin1' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l exclude -d 'Leave out what matches a glob' -r -f
complete -c at -n "__fish_at_using_subcommand edit" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand edit" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand edit" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand edit" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand edit" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand edit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand edit" -l all -d 'Replace every match'
complete -c at -n "__fish_at_using_subcommand edit" -s w -l word -d 'Match whole words'
complete -c at -n "__fish_at_using_subcommand edit" -l code -d 'Skip comments and strings'
complete -c at -n "__fish_at_using_subcommand edit" -l delete -d 'Remove, instead of replacing'
complete -c at -n "__fish_at_using_subcommand edit" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand edit" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand edit" -l append -d 'Add lines at the end'
complete -c at -n "__fish_at_using_subcommand edit" -l regex -d 'The old text is a regex, with $1 for the new. In the new text, \\n, \\t and \\\\ then mean a newline, a tab and a backslash.'
complete -c at -n "__fish_at_using_subcommand edit" -s f -l force -d 'Trust line numbers without a tag, and lift the other guards'
complete -c at -n "__fish_at_using_subcommand edit" -l no-ignore -d 'Include ignored files'
complete -c at -n "__fish_at_using_subcommand edit" -l no-hidden -d 'Leave out dotfiles'
complete -c at -n "__fish_at_using_subcommand edit" -l follow -d 'Follow links that stay inside a root'
complete -c at -n "__fish_at_using_subcommand edit" -l hidden
complete -c at -n "__fish_at_using_subcommand edit" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand edit" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand edit" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand edit" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand patch" -l encoding -d 'The files\' encoding, such as latin1' -r -f
complete -c at -n "__fish_at_using_subcommand patch" -s p -l strip -d 'Take N leading folders off the names in a diff' -r -f
complete -c at -n "__fish_at_using_subcommand patch" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand patch" -l then -d 'Command to run afterwards. It runs as with `at run`, only if the change lands, and gives the call its exit status.' -r -f -a "(__fish_complete_command)"
complete -c at -n "__fish_at_using_subcommand patch" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand patch" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand patch" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand patch" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand patch" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand patch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand patch" -s f -l force -d 'Overwrite a file, add lines that are there already, or write what looks like a mistake'
complete -c at -n "__fish_at_using_subcommand patch" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand patch" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand patch" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand patch" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand patch" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand patch" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand write" -l content -d 'The whole text. Without it, the second argument or else stdin.' -r -f
complete -c at -n "__fish_at_using_subcommand write" -l encoding -d 'The file\'s encoding, such as latin1' -r -f
complete -c at -n "__fish_at_using_subcommand write" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand write" -l then -d 'Command to run afterwards. It runs as with `at run`, only if the change lands, and gives the call its exit status.' -r -f -a "(__fish_complete_command)"
complete -c at -n "__fish_at_using_subcommand write" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand write" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand write" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand write" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand write" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand write" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand write" -s a -l append -d 'Add to the end instead'
complete -c at -n "__fish_at_using_subcommand write" -s n -l no-clobber -d 'Fail if the file exists'
complete -c at -n "__fish_at_using_subcommand write" -l raw -d 'Write the bytes as given'
complete -c at -n "__fish_at_using_subcommand write" -s f -l force -d 'Write even what looks like a mistake, such as an empty or abridged text'
complete -c at -n "__fish_at_using_subcommand write" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand write" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand write" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand write" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand write" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand write" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand notebook" -l cell -d 'Number from 1, or id; insert goes after it, or last' -r -f
complete -c at -n "__fish_at_using_subcommand notebook" -l type -d 'The cell\'s type; a new one is code' -r -f -a "code\t''
markdown\t''
raw\t''"
complete -c at -n "__fish_at_using_subcommand notebook" -l source -d 'The cell\'s text. Without it, stdin, less its final newline.' -r -f
complete -c at -n "__fish_at_using_subcommand notebook" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand notebook" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand notebook" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand notebook" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand notebook" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand notebook" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand notebook" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand notebook" -l before -d 'Insert before the cell'
complete -c at -n "__fish_at_using_subcommand notebook" -s f -l force -d 'Write even what looks like a mistake, such as an abridged text'
complete -c at -n "__fish_at_using_subcommand notebook" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand notebook" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand notebook" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand notebook" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand notebook" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand notebook" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand mkdir" -s m -l mode -d 'Their mode in octal, such as 700' -r -f
complete -c at -n "__fish_at_using_subcommand mkdir" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand mkdir" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand mkdir" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand mkdir" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand mkdir" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand mkdir" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand mkdir" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand mkdir" -s p -l parents -d 'Make missing parents; an existing folder is fine'
complete -c at -n "__fish_at_using_subcommand mkdir" -s v -l verbose
complete -c at -n "__fish_at_using_subcommand mkdir" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand mkdir" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand mkdir" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand mkdir" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand mkdir" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand mkdir" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand rm" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand rm" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand rm" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand rm" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand rm" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand rm" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand rm" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand rm" -s r -l recursive -d 'Remove folders with all they hold'
complete -c at -n "__fish_at_using_subcommand rm" -s f -l force -d 'Pass over missing paths, and remove read-only files'
complete -c at -n "__fish_at_using_subcommand rm" -s d -l dir -d 'Remove empty folders'
complete -c at -n "__fish_at_using_subcommand rm" -l permanent -d 'Keep nothing for undo, as what is above 1 GiB requires'
complete -c at -n "__fish_at_using_subcommand rm" -s v -l verbose
complete -c at -n "__fish_at_using_subcommand rm" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand rm" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand rm" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand rm" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand rm" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand rm" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand mv" -l destination -d 'The new path, or a folder' -r -F
complete -c at -n "__fish_at_using_subcommand mv" -s t -l target-directory -d 'The folder that all go into' -r -F
complete -c at -n "__fish_at_using_subcommand mv" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand mv" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand mv" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand mv" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand mv" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand mv" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand mv" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand mv" -s f -l force -d 'Overwrite what is there'
complete -c at -n "__fish_at_using_subcommand mv" -s n -l no-clobber -d 'Pass over what is there'
complete -c at -n "__fish_at_using_subcommand mv" -s T -l no-target-directory -d 'Take the destination as the new path even if it is a folder'
complete -c at -n "__fish_at_using_subcommand mv" -l permanent -d 'Keep nothing for undo, as what is above 1 GiB requires'
complete -c at -n "__fish_at_using_subcommand mv" -s v -l verbose
complete -c at -n "__fish_at_using_subcommand mv" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand mv" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand mv" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand mv" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand mv" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand mv" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand cp" -l destination -d 'The new path, or a folder' -r -F
complete -c at -n "__fish_at_using_subcommand cp" -s t -l target-directory -d 'The folder that all go into' -r -F
complete -c at -n "__fish_at_using_subcommand cp" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand cp" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand cp" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand cp" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand cp" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand cp" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand cp" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand cp" -s f -l force -d 'Overwrite what is there'
complete -c at -n "__fish_at_using_subcommand cp" -s n -l no-clobber -d 'Pass over what is there'
complete -c at -n "__fish_at_using_subcommand cp" -s T -l no-target-directory -d 'Take the destination as the new path even if it is a folder'
complete -c at -n "__fish_at_using_subcommand cp" -l permanent -d 'Keep nothing for undo, as what is above 1 GiB requires'
complete -c at -n "__fish_at_using_subcommand cp" -s v -l verbose
complete -c at -n "__fish_at_using_subcommand cp" -s r -l recursive -d 'Copy folders with all they hold'
complete -c at -n "__fish_at_using_subcommand cp" -s p -l preserve -d 'Keep mode, owner, times and extended attributes'
complete -c at -n "__fish_at_using_subcommand cp" -s a -l archive
complete -c at -n "__fish_at_using_subcommand cp" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand cp" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand cp" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand cp" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand cp" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand cp" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand undo" -l path -d 'Only this file or folder' -r -F
complete -c at -n "__fish_at_using_subcommand undo" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand undo" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand undo" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand undo" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand undo" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand undo" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand undo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand undo" -s f -l force -d 'Even over later changes that conflict'
complete -c at -n "__fish_at_using_subcommand undo" -l permanent -d 'Keep nothing for undoing this undo, as what is above 1 GiB requires'
complete -c at -n "__fish_at_using_subcommand undo" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand undo" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand undo" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand undo" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand undo" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand undo" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand diff" -l change -d 'Only the change with this id from history' -r -f
complete -c at -n "__fish_at_using_subcommand diff" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand diff" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand diff" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand diff" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand diff" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand diff" -l stat -d 'Only a line for each file'
complete -c at -n "__fish_at_using_subcommand diff" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand diff" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand diff" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand diff" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand history" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand history" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand history" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand history" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand history" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand history" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand history" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand history" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand history" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand history" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand history" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand history" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand todo" -l content -d 'Text to add or update' -r -f
complete -c at -n "__fish_at_using_subcommand todo" -l todos -d 'To add or set: [{"content","status"}]; pending, in_progress or completed. Without it, `set` reads stdin.' -r -f
complete -c at -n "__fish_at_using_subcommand todo" -l status -d 'The status to give, or to list or clear' -r -f -a "pending\t''
in_progress\t''
completed\t''"
complete -c at -n "__fish_at_using_subcommand todo" -l list -d 'Use the list of this name' -r -f
complete -c at -n "__fish_at_using_subcommand todo" -l file -d 'Keep the list in this file of the workspace' -r -F
complete -c at -n "__fish_at_using_subcommand todo" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand todo" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand todo" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand todo" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand todo" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand todo" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand todo" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand todo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand todo" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand todo" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand todo" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand todo" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand run" -l timeout -d 'Such as 500ms or 5m; 120s, or none in the background' -r -f
complete -c at -n "__fish_at_using_subcommand run" -l summary -d 'What it is for, shown in the job list' -r -f
complete -c at -n "__fish_at_using_subcommand run" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand run" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand run" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand run" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand run" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand run" -l background -d 'Return a job id at once'
complete -c at -n "__fish_at_using_subcommand run" -l sandbox -d 'Let it write only in the workspace and the temp folder'
complete -c at -n "__fish_at_using_subcommand run" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand run" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand run" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand run" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand job" -l until -d 'Wait only until the output matches this regex' -r -f
complete -c at -n "__fish_at_using_subcommand job" -l timeout -d 'How long to wait, 120s unless given; the job goes on' -r -f
complete -c at -n "__fish_at_using_subcommand job" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand job" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand job" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand job" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand job" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand job" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand job" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand job" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand job" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand job" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand job" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand job" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand task" -l timeout -d '30m, or none in the background' -r -f
complete -c at -n "__fish_at_using_subcommand task" -l summary -d 'What it is for, shown in the job list' -r -f
complete -c at -n "__fish_at_using_subcommand task" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand task" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand task" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand task" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand task" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand task" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand task" -l background -d 'Return a job id at once'
complete -c at -n "__fish_at_using_subcommand task" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand task" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand task" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand task" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand fetch" -l query -l prompt -d 'Return only the passages that best answer this' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l section -d 'Only what stands under this heading' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l offset -d 'Characters to skip' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l limit -d 'Most characters to show' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -s o -l output -d 'Save the reply to this file instead' -r -F
complete -c at -n "__fish_at_using_subcommand fetch" -s H -l header -l headers -d 'Send \'Name: value\'; not passed on to another origin' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l timeout -d 'Time for everything, conversion included' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l allow-host -d 'Allow a private address; on the command line only' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l encoding -d 'Override the encoding that the server declares' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -s X -l request -r -f -a "GET\t''"
complete -c at -n "__fish_at_using_subcommand fetch" -l tag -d 'Require this tag from read, or PATH=TAG' -r -f
complete -c at -n "__fish_at_using_subcommand fetch" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand fetch" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand fetch" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand fetch" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand fetch" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand fetch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand fetch" -l outline -d 'List the headings'
complete -c at -n "__fish_at_using_subcommand fetch" -l raw -d 'Leave HTML unconverted'
complete -c at -n "__fish_at_using_subcommand fetch" -l whole -d 'Keep navigation, sidebars and footers too'
complete -c at -n "__fish_at_using_subcommand fetch" -l refresh -d 'Download again, whatever is cached'
complete -c at -n "__fish_at_using_subcommand fetch" -s L -l location -d 'Habits from curl that ask for what is so anyway'
complete -c at -n "__fish_at_using_subcommand fetch" -l dry-run -d 'Only show the diff'
complete -c at -n "__fish_at_using_subcommand fetch" -s q -l quiet -d 'Omit the diff'
complete -c at -n "__fish_at_using_subcommand fetch" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand fetch" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand fetch" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand fetch" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand search" -l days -d 'Only from the last N days' -r -f
complete -c at -n "__fish_at_using_subcommand search" -l site -d 'Only from this domain' -r -f
complete -c at -n "__fish_at_using_subcommand search" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand search" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand search" -l timeout -d 'Time for all requests' -r -f
complete -c at -n "__fish_at_using_subcommand search" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand search" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand search" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand search" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand search" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand search" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand search" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand search" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand search" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand approve" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand approve" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand approve" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand approve" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand approve" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand approve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand approve" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand approve" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand approve" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand approve" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand reject" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand reject" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand reject" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand reject" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand reject" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand reject" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand reject" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand reject" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand reject" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand reject" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand config" -l limit -d 'Most results' -r -f
complete -c at -n "__fish_at_using_subcommand config" -l offset -d 'Results to skip' -r -f
complete -c at -n "__fish_at_using_subcommand config" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand config" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand config" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand config" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand config" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand config" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand config" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand config" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand config" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand config" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand call" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand call" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand call" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand call" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand call" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand call" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand call" -l shell -d 'Serve run, job, task and --then too; the workspace is then no security boundary'
complete -c at -n "__fish_at_using_subcommand call" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand call" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand call" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand call" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand mcp" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand mcp" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand mcp" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand mcp" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand mcp" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand mcp" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand mcp" -l shell -d 'Serve run, job, task and --then too; the workspace is then no security boundary'
complete -c at -n "__fish_at_using_subcommand mcp" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand mcp" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand mcp" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand mcp" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand schema" -l format -d 'Whose shape the definitions have' -r -f -a "mcp\t''
anthropic\t''
openai\t''"
complete -c at -n "__fish_at_using_subcommand schema" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand schema" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand schema" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand schema" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand schema" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand schema" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand schema" -l shell -d 'Serve run, job, task and --then too; the workspace is then no security boundary'
complete -c at -n "__fish_at_using_subcommand schema" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand schema" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand schema" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand schema" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand guide" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand guide" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand guide" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand guide" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand guide" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand guide" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand guide" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand guide" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand guide" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand guide" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand links" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand links" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand links" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand links" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand links" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand links" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand links" -l remove -d 'Remove them instead'
complete -c at -n "__fish_at_using_subcommand links" -l bare -d 'Use plain names (read, grep, apply_patch)'
complete -c at -n "__fish_at_using_subcommand links" -l force -d 'Also make the plain names that would shadow a program on PATH'
complete -c at -n "__fish_at_using_subcommand links" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand links" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand links" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand links" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand completions" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand completions" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand completions" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand completions" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand completions" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand completions" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand completions" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand completions" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand completions" -s h -l help -d 'Print help'
complete -c at -n "__fish_at_using_subcommand man" -l workspace -d 'The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]' -r -F
complete -c at -n "__fish_at_using_subcommand man" -l allow -d 'A further root' -r -F
complete -c at -n "__fish_at_using_subcommand man" -l cwd -d 'Start relative paths here' -r -F
complete -c at -n "__fish_at_using_subcommand man" -l tools -d 'Permit only these tools' -r
complete -c at -n "__fish_at_using_subcommand man" -l max-bytes -d 'Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]' -r
complete -c at -n "__fish_at_using_subcommand man" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c at -n "__fish_at_using_subcommand man" -l json -d 'Reply with one JSON object'
complete -c at -n "__fish_at_using_subcommand man" -l read-only -d 'Refuse changes and commands'
complete -c at -n "__fish_at_using_subcommand man" -l no-limit -d 'Lift the default bounds and stream'
complete -c at -n "__fish_at_using_subcommand man" -s h -l help -d 'Print help'
