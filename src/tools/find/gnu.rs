//! The part of GNU find's language that people type from habit.

use std::ffi::OsString;

use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg};

/// The tests that we have.
const WITH_VALUE: [&str; 9] = [
    "-name",
    "-iname",
    "-path",
    "-ipath",
    "-type",
    "-maxdepth",
    "-mindepth",
    "-size",
    "-mtime",
];

/// The words between tests.
const JOINERS: [&str; 7] = ["-o", "-or", "-a", "-and", "(", ")", "-print"];

/// GNU's other words, and our way to the same end. Each must be here, or clap might read it as a
/// cluster of our own flags: `-uid 0` as `-u -i -d 0`.
const OTHERS: &[(&[&str], &str)] = &[
    (
        &["!", "-not", "-prune"],
        "leave paths out with --exclude GLOB",
    ),
    (
        &["-exec", "-execdir", "-ok", "-okdir"],
        "pipe the paths on: at find … -0 | xargs -0 COMMAND",
    ),
    (
        &["-delete"],
        "pipe the paths on: at find … -0 | xargs -0 at rm",
    ),
    (&["-print0"], "use -0"),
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
            "-mmin",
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
const TAKE_ANY_VALUE: [&str; 4] = ["--name", "--exclude", "-E", "--path-glob"];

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
        } else if WITH_VALUE.contains(&text) {
            gathered.push(as_value(word));
            gathered.extend(words.next().map(as_value));
        } else if JOINERS.contains(&text) {
            gathered.push(as_value(word));
        } else if let Some(hint) = our_way(text, words.as_slice()) {
            let error = Code::Usage.error(format!("GNU find's {text} is not supported"));
            return Err(error.hint(hint));
        } else {
            gathered.push(word);
        }
    }
    Ok(gathered)
}

/// What to use in place of `word`, if that is one of GNU's that we lack. `rest` follows it.
fn our_way(word: &str, rest: &[OsString]) -> Option<Phrase> {
    if matches!(word, "!" | "-not")
        && let Some(glob) = excluded_glob(rest)
    {
        return Some(phrase!["leave it out with ", arg("exclude", glob)]);
    }
    // `-newer` has many forms, such as `-newermt`.
    let word = if word.starts_with("-newer") {
        "-newer"
    } else {
        word
    };
    let (_, ours) = OTHERS.iter().find(|(others, _)| others.contains(&word))?;
    Some((*ours).into())
}

/// Our glob for the test that follows `-not`.
fn excluded_glob(words: &[OsString]) -> Option<&str> {
    match words {
        [test, glob, ..] if test == "-name" => glob.to_str(),
        // In GNU's `-path`, a star crosses folders.
        [test, glob, ..] if test == "-path" => Some(
            glob.to_str()?
                .trim_start_matches("*/")
                .trim_end_matches("/*"),
        ),
        _ => None,
    }
}
