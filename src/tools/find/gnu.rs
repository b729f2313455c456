//! The part of GNU find's language that people type from habit.

use std::ffi::OsString;

use crate::error::{Code, Error, Result};
use crate::glob::has_wildcard;

/// The tests that we have, with a pattern and with some other value.
const WITH_PATTERN: [&str; 4] = ["-name", "-iname", "-path", "-ipath"];
const WITH_VALUE: [&str; 6] = [
    "-type",
    "-maxdepth",
    "-mindepth",
    "-size",
    "-mtime",
    "-mmin",
];

/// The words of an expression that have no value.
const WITHOUT_VALUE: [&str; 9] = ["-o", "-or", "-a", "-and", "!", "-not", "(", ")", "-print"];

/// GNU's other words, and our way to the same end. Each must be here, or clap might read it as a
/// cluster of our own flags: `-uid 0` as `-u -i -d 0`.
const OTHERS: &[(&[&str], &str)] = &[
    (&["-prune"], "leave folders out with --exclude GLOB"),
    (
        &["-exec", "-execdir", "-ok", "-okdir"],
        "pipe the paths on: at find … -0 | xargs -0 COMMAND",
    ),
    (
        &["-delete"],
        "pipe the paths on: at find … -0 | xargs -0 at rm",
    ),
    (
        &["-printf", "-ls", "-fprint", "-fprint0", "-fprintf", "-fls"],
        "use --json, or at ls -l",
    ),
    (
        &["-regex", "-iregex", "-regextype"],
        "give NAME as 're:REGEX'",
    ),
    (
        &["-wholename", "-iwholename"],
        "use -path or --path-glob GLOB",
    ),
    (
        &[
            "-newer",
            "-cmin",
            "-ctime",
            "-atime",
            "-amin",
            "-daystart",
            "-anewer",
            "-cnewer",
            "-used",
        ],
        "use --mtime, as in --mtime -30m",
    ),
    (&["-empty"], "use --size 0 for empty files"),
    (&["-L", "-follow"], "use --follow"),
    (
        &["-P"],
        "leave it out: a walk follows no link unless told to",
    ),
    (&["-quit"], "use --limit 1"),
    (
        &[
            "-perm",
            "-user",
            "-group",
            "-executable",
            "-readable",
            "-writable",
            "-links",
            "-inum",
            "-xdev",
            "-mount",
            "-depth",
            "-xtype",
            "-uid",
            "-gid",
            "-nouser",
            "-nogroup",
            "-samefile",
            "-fstype",
            "-context",
            "-lname",
            "-ilname",
            "-true",
            "-false",
            "-noleaf",
            "-warn",
            "-nowarn",
            "-files0-from",
            "-ignore_readdir_race",
            "-noignore_readdir_race",
            ",",
        ],
        "see `at find --help` for the filters that there are",
    ),
];

/// Our flags whose value may look like a word of GNU's.
const TAKE_ANY_VALUE: [&str; 5] = ["--name", "--pattern", "--exclude", "-E", "--path-glob"];

/// Passes GNU's words on as values of `--gnu`, since clap would read `-name` as four flags.
pub fn gather(words: Vec<OsString>) -> Result<Vec<OsString>> {
    let as_value = |word: OsString| OsString::from(format!("--gnu={}", word.to_string_lossy()));
    let mut gathered = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let text = word.to_str().unwrap_or_default();
        if text == "--" {
            gathered.push(word);
            gathered.extend(words.by_ref());
        } else if TAKE_ANY_VALUE.contains(&text) {
            gathered.push(word);
            gathered.extend(words.next());
        } else if WITH_PATTERN.contains(&text) || WITH_VALUE.contains(&text) {
            if WITH_PATTERN.contains(&text) && was_expanded(words.as_slice()) {
                return Err(unquoted_pattern(text));
            }
            gathered.push(as_value(word));
            gathered.extend(words.next().map(as_value));
        } else if WITHOUT_VALUE.contains(&text) {
            gathered.push(as_value(word));
        } else if text == "-print0" {
            gathered.extend([as_value("-print".into()), "--null".into()]);
        } else if let Some(hint) = our_way(text) {
            let error = Code::Usage.error(format!("GNU find's {text} is not supported"));
            return Err(error.hint(hint));
        } else {
            gathered.push(word);
        }
    }
    Ok(gathered)
}

/// Whether `words` start with two plain names, as when a shell has expanded `-name *.py`.
///
/// Taking the second for a path would give a result that is short without a sign of it.
fn was_expanded(words: &[OsString]) -> bool {
    let [pattern, next, ..] = words else {
        return false;
    };
    let next = next.to_string_lossy();
    let is_path = !next.starts_with('-') && !WITHOUT_VALUE.contains(&&*next) && next != ",";
    is_path && !has_wildcard(&pattern.to_string_lossy())
}

fn unquoted_pattern(test: &str) -> Error {
    Code::Usage
        .error(format!("{test} takes one pattern, and paths go before it"))
        .hint("quote the pattern, or else the shell expands it")
}

/// What to use in place of `word`, if that is one of GNU's that we lack.
fn our_way(word: &str) -> Option<&'static str> {
    // `-newer` has many forms, such as `-newermt`.
    let word = if word.starts_with("-newer") {
        "-newer"
    } else {
        word
    };
    let (_, ours) = OTHERS.iter().find(|(others, _)| others.contains(&word))?;
    Some(ours)
}
