//! The part of GNU find's language that people type from habit.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use clap::ValueEnum;

use super::Type;
use super::bounds::Bounds;
use crate::error::{Code, Error, Result};
use crate::search::{Entry, Glob};
use crate::workspace::{Meta, Place};

const WITH_VALUE: [&str; 9] =
    ["-name", "-iname", "-path", "-ipath", "-type", "-maxdepth", "-mindepth", "-size", "-mtime"];
const JOINERS: [&str; 7] = ["-o", "-or", "-a", "-and", "(", ")", "-print"];

/// GNU's other words, and our way to the same end.
const OTHERS: [(&[&str], &str); 12] = [
    (&["!", "-not", "-prune"], "leave paths out with --exclude GLOB"),
    (&["-exec", "-execdir", "-ok", "-okdir"], "pipe the paths on: at find … --no-limit -0 | xargs -0 COMMAND"),
    (&["-delete"], "pipe the paths on: at find … --no-limit -0 | xargs -0 at rm"),
    (&["-print0"], "use -0"),
    (&["-printf", "-ls", "-fprint", "-fls"], "use --json, or at ls -l"),
    (&["-regex", "-iregex", "-regextype"], "give NAME as 're:REGEX'"),
    (&["-wholename", "-iwholename", "-lname"], "use -path or --path-glob GLOB"),
    (
        &["-mmin", "-newer", "-newermt", "-cmin", "-ctime", "-atime", "-amin", "-daystart"],
        "use --mtime, as in --mtime -30m",
    ),
    (&["-empty"], "use --size 0"),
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
        let is_value =
            gathered.last().is_some_and(|flag| ["--name", "--exclude", "--path-glob"].iter().any(|name| flag == name));
        if text == "--" {
            gathered.extend([word].into_iter().chain(words.by_ref()));
        } else if is_value {
            gathered.push(word);
        } else if WITH_VALUE.contains(&text) {
            gathered.extend([word].into_iter().chain(words.next()).map(|word| as_value(&word)));
        } else if JOINERS.contains(&text) {
            gathered.push(as_value(&word));
        } else if let Some((_, ours)) = OTHERS.iter().find(|(others, _)| others.contains(&text)) {
            return Err(Code::Usage.error(format!("GNU find's {text} is not supported")).hint(*ours));
        } else {
            gathered.push(word);
        }
    }
    Ok(gathered)
}

#[derive(Default)]
pub struct Expression {
    /// Of each inner list, one must match.
    names: Vec<Vec<Glob>>,
    paths: Vec<Glob>,
    /// For each start, what GNU find would print before the paths below it.
    prefixes: Vec<Vec<u8>>,
    pub types: Vec<Type>,
    pub sizes: Vec<Bounds>,
    pub ages: Vec<Bounds>,
    pub min_depth: Option<usize>,
    pub max_depth: Option<usize>,
}

impl Expression {
    pub fn parse(words: &[String], given: &[PathBuf], starts: &[(Place, Meta)]) -> Result<Self> {
        let prefix = |index: usize| match given.get(index).filter(|_| given.len() == starts.len()) {
            Some(path) => path.join(""),
            None => starts[index].0.shown().join(""),
        };
        let prefixes = (0..starts.len()).map(|index| prefix(index).as_os_str().as_bytes().to_vec()).collect();
        let mut expression = Self { prefixes, ..Self::default() };
        let is_name = |word: &str| word == "-name" || word == "-iname";
        let (mut words, mut previous, mut either) = (words.iter().map(String::as_str), "", false);
        while let Some(word) = words.next() {
            match word {
                "-o" | "-or" if is_name(previous) => either = true,
                "-o" | "-or" => return Err(only_names()),
                _ if JOINERS.contains(&word) => {}
                _ if either && !is_name(word) => return Err(only_names()),
                _ => {
                    let value = words.next().ok_or_else(|| Code::Usage.error(format!("{word} needs a value")))?;
                    expression.add(word, value, either)?;
                    (previous, either) = (word, false);
                }
            }
        }
        if either { Err(only_names()) } else { Ok(expression) }
    }

    fn add(&mut self, test: &str, value: &str, either: bool) -> Result<()> {
        let invalid = |problem: String| Code::Usage.error(format!("{test} {value}: {problem}"));
        let depth = || value.parse().map(Some).map_err(|_| invalid("a depth is a whole number".into()));
        match test {
            "-name" | "-iname" => {
                let mut group = self.names.pop_if(|_| either).unwrap_or_default();
                group.push(Glob::with(value, test == "-iname", true)?);
                self.names.push(group);
            }
            "-path" | "-ipath" => self.paths.push(Glob::with(value, test == "-ipath", false)?),
            "-type" => {
                for letter in value.split(',') {
                    self.types.push(Type::from_str(letter, false).map_err(|_| invalid("a type is f, d or l".into()))?);
                }
            }
            "-size" => self.sizes.push(Bounds::of_gnu_size(value).map_err(invalid)?),
            "-mtime" => self.ages.push(Bounds::of_gnu_age(value).map_err(invalid)?),
            "-mindepth" => self.min_depth = depth()?,
            "-maxdepth" => self.max_depth = depth()?,
            _ => return Err(invalid("no such test".into())),
        }
        Ok(())
    }

    /// Whether the entry passes the tests of names and paths.
    pub fn matches_name(&self, name: &[u8]) -> bool {
        self.names.iter().all(|group| group.iter().any(|glob| glob.is_match(name)))
    }

    pub fn matches(&self, entry: &Entry, buffer: &mut Vec<u8>) -> bool {
        self.matches_name(entry.name)
            && self.paths.iter().all(|glob| {
                buffer.clone_from(&self.prefixes[entry.start]);
                buffer.extend_from_slice(entry.below);
                (!entry.is_named() && glob.is_match(buffer)) || glob.is_match(entry.shown)
            })
    }
}

fn only_names() -> Error {
    Code::Usage
        .error("-o can only join -name and -iname")
        .hint("leave paths out with --exclude GLOB, or make two calls")
}
