//! Looking at command-line words before clap does.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use clap::{Arg, Args, Command};

/// Whether `word` is a flag of `command` that takes the next word as its value.
fn takes_next(command: &Command, word: &OsStr) -> bool {
    let takes_value = |arg: &&Arg| arg.get_action().takes_values() && !arg.is_require_equals_set();
    let mut with_values = command.get_arguments().filter(takes_value);
    match word.to_str().and_then(|word| word.strip_prefix('-')) {
        Some(word) if word.starts_with('-') => {
            let names = |arg: &Arg| {
                arg.get_long()
                    .into_iter()
                    .chain(arg.get_all_aliases().into_iter().flatten())
                    .any(|long| long == &word[1..])
            };
            with_values.any(names)
        }
        Some(cluster) => {
            let shorts: Vec<char> = with_values.filter_map(Arg::get_short).collect();
            cluster
                .find(shorts.as_slice())
                .is_some_and(|at| at + 1 == cluster.len())
        }
        None => false,
    }
}

/// Whether a word has the shape of a flag, unlike `- item`, `->` or `-- a comment`.
fn looks_like_flag(word: &OsStr) -> bool {
    match word.as_bytes() {
        [b'-', b'-', first, rest @ ..] => {
            let mut name = rest.iter().take_while(|byte| **byte != b'=');
            first.is_ascii_alphanumeric()
                && name.all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        }
        [b'-', first, rest @ ..] => first.is_ascii_alphanumeric() && rest.first() != Some(&b' '),
        _ => false,
    }
}

/// The positions of the words before any `--` that are neither flags of `command` nor their values.
pub fn positionals(command: &Command, words: &[OsString]) -> Vec<usize> {
    let (mut found, mut index) = (Vec::new(), 0);
    while let Some(word) = words.get(index).filter(|word| *word != "--") {
        if !looks_like_flag(word) {
            found.push(index);
        }
        index += if looks_like_flag(word) && takes_next(command, word) {
            2
        } else {
            1
        };
    }
    found
}

/// Lets a positional start with a dash when it cannot be a flag, by moving the positionals behind `--`.
pub fn shield_dashes(command: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let dashed = |word: &OsString| {
        word.len() > 1 && word != "--" && word.as_bytes()[0] == b'-' && !looks_like_flag(word)
    };
    if !words.iter().any(dashed) {
        return words;
    }
    let positionals = positionals(command, &words);
    if !positionals.iter().any(|&index| dashed(&words[index])) {
        return words;
    }
    let end = words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len());
    let (moved, flags): (Vec<_>, Vec<_>) =
        (0..end).partition(|index| positionals.binary_search(index).is_ok());
    let pick = |indices: Vec<usize>| indices.into_iter().map(|index| words[index].clone());
    pick(flags)
        .chain(["--".into()])
        .chain(pick(moved))
        .chain(words.iter().skip(end + 1).cloned())
        .collect()
}

/// Rewrites a bare `-20` as the tool's `--flag=20`.
pub fn bare_number<T: Args>(mut words: Vec<OsString>, flag: &str) -> Vec<OsString> {
    // `-0` is a flag of its own.
    let number = |word: &OsString| {
        word.to_str()?
            .strip_prefix('-')?
            .parse::<std::num::NonZeroU64>()
            .ok()
    };
    for index in 0..words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len())
    {
        let is_value =
            || index > 0 && takes_next(&T::augment_args(Command::new("")), &words[index - 1]);
        if let Some(number) = number(&words[index]).filter(|_| !is_value()) {
            words[index] = format!("--{flag}={number}").into();
        }
    }
    words
}

/// Rewrites a `--color` with no value, as grep and ls take it.
pub fn bare_color(mut words: Vec<OsString>, command: &Command) -> Vec<OsString> {
    let mut index = 0;
    while let Some(word) = words.get(index).filter(|word| *word != "--") {
        let has_value = || {
            words
                .get(index + 1)
                .is_some_and(|next| ["auto", "always", "never"].iter().any(|when| next == when))
        };
        if word == "--color" && !has_value() {
            words[index] = "--color=auto".into();
        }
        index += if looks_like_flag(&words[index]) && takes_next(command, &words[index]) {
            2
        } else {
            1
        };
    }
    words
}
