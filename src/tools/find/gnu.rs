//! The part of GNU find's language that people type from habit.

use std::ffi::OsString;

use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg};

pub const WITH_VALUE: [&str; 9] = [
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
const JOINERS: [&str; 7] = ["-o", "-or", "-a", "-and", "(", ")", "-print"];

/// GNU's other words, and our way to the same end.
const OTHERS: [(&[&str], &str); 12] = [
    (
        &["!", "-not", "-prune"],
        "leave paths out with --exclude GLOB",
    ),
    (
        &["-exec", "-execdir", "-ok", "-okdir"],
        "pipe the paths on: at find … --no-limit -0 | xargs -0 COMMAND",
    ),
    (
        &["-delete"],
        "pipe the paths on: at find … --no-limit -0 | xargs -0 at rm",
    ),
    (&["-print0"], "use -0"),
    (
        &["-printf", "-ls", "-fprint", "-fls"],
        "use --json, or at ls -l",
    ),
    (
        &["-regex", "-iregex", "-regextype"],
        "give NAME as 're:REGEX'",
    ),
    (
        &["-wholename", "-iwholename", "-lname"],
        "use -path or --path-glob GLOB",
    ),
    (
        &[
            "-mmin",
            "-newer",
            "-newermt",
            "-cmin",
            "-ctime",
            "-atime",
            "-amin",
            "-daystart",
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
        ],
        "see `at find --help` for the filters that there are",
    ),
];

/// Passes GNU's words on as values of `--gnu`, since clap would read `-name` as four flags.
pub fn gather(words: Vec<OsString>) -> Result<Vec<OsString>> {
    let as_value = |word: &OsString| OsString::from(format!("--gnu={}", word.to_string_lossy()));
    let (mut gathered, mut words) = (Vec::<OsString>::new(), words.into_iter());
    while let Some(word) = words.next() {
        let text = word.to_str().unwrap_or_default();
        let is_value = gathered.last().is_some_and(|flag| {
            ["--name", "--exclude", "--path-glob"]
                .iter()
                .any(|name| flag == name)
        });
        if text == "--" {
            gathered.extend([word].into_iter().chain(words.by_ref()));
        } else if is_value {
            gathered.push(word);
        } else if WITH_VALUE.contains(&text) {
            gathered.extend(
                [word]
                    .into_iter()
                    .chain(words.next())
                    .map(|word| as_value(&word)),
            );
        } else if JOINERS.contains(&text) {
            gathered.push(as_value(&word));
        } else if let Some((_, ours)) = OTHERS.iter().find(|(others, _)| others.contains(&text)) {
            let hint =
                as_exclusion(&words.collect::<Vec<_>>()).filter(|_| ["!", "-not"].contains(&text));
            return Err(Code::Usage
                .error(format!("GNU find's {text} is not supported"))
                .hint(hint.unwrap_or((*ours).into())));
        } else {
            gathered.push(word);
        }
    }
    Ok(gathered)
}

/// Our spelling of the test that follows `-not`.
fn as_exclusion(words: &[OsString]) -> Option<Phrase> {
    let glob = match words {
        [test, glob, ..] if test == "-name" => glob.to_str()?,
        // In GNU's `-path`, a star crosses folders.
        [test, glob, ..] if test == "-path" => glob
            .to_str()?
            .trim_start_matches("*/")
            .trim_end_matches("/*"),
        _ => return None,
    };
    Some(phrase!["leave it out with ", arg("exclude", glob)])
}
