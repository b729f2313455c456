//! Looking at command-line words before clap does.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroU64;
use std::os::unix::ffi::OsStrExt;

use clap::{Arg, Args, Command};

/// Whether a word has the shape of a flag, unlike `- item`, `->` or `-- a comment`.
pub fn looks_like_flag(word: &OsStr) -> bool {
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

/// Whether `word` is a flag of `command` that takes the next word as its value.
fn takes_next(command: &Command, word: &OsStr) -> bool {
    let takes_value = |arg: &&Arg| arg.get_action().takes_values() && !arg.is_require_equals_set();
    let mut with_values = command.get_arguments().filter(takes_value);
    let word = word.to_string_lossy();
    if let Some(long) = word.strip_prefix("--") {
        return with_values.any(|arg| {
            let aliases = arg.get_all_aliases().unwrap_or_default();
            arg.get_long() == Some(long) || aliases.contains(&long)
        });
    }
    // In `-nC3` the value is joined on, and in `-nC 3` it is the next word.
    let shorts: Vec<char> = with_values.filter_map(Arg::get_short).collect();
    word.find(shorts.as_slice()) == Some(word.len() - 1)
}

/// The positions of the flags and positionals before any `--`, without the values of the flags.
fn own_words(command: &Command, words: &[OsString]) -> Vec<usize> {
    let mut found = Vec::new();
    let mut index = 0;
    while index < words.len() && words[index] != "--" {
        found.push(index);
        if looks_like_flag(&words[index]) && takes_next(command, &words[index]) {
            index += 1;
        }
        index += 1;
    }
    found
}

/// The positions of the words before any `--` that are neither flags of `command` nor their values.
pub fn positionals(command: &Command, words: &[OsString]) -> Vec<usize> {
    let mut found = own_words(command, words);
    found.retain(|&index| !looks_like_flag(&words[index]));
    found
}

/// Lets a positional start with a dash when it cannot be a flag, by moving the positionals behind `--`.
pub fn shield_dashes(command: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let is_dashed_text = |word: &OsString| {
        word.len() > 1 && word != "--" && word.as_bytes()[0] == b'-' && !looks_like_flag(word)
    };
    if !words.iter().any(is_dashed_text) {
        return words;
    }
    let own = own_words(command, &words);
    if !own.iter().any(|&index| is_dashed_text(&words[index])) {
        return words;
    }
    let mut flags = Vec::new();
    let mut positionals = Vec::new();
    let mut rest = words.as_slice();
    for index in own {
        let is_flag = looks_like_flag(&words[index]);
        let has_value = is_flag && takes_next(command, &words[index]);
        let end = words.len().min(index + 1 + usize::from(has_value));
        let target = if is_flag {
            &mut flags
        } else {
            &mut positionals
        };
        target.extend_from_slice(&words[index..end]);
        rest = &words[end..];
    }
    // What is left starts with the caller's own `--`, if there is one.
    positionals.extend(rest.iter().skip(1).cloned());
    [flags, vec!["--".into()], positionals].concat()
}

/// Rewrites a bare `-20` as the tool's `--flag=20`.
pub fn bare_number<T: Args>(mut words: Vec<OsString>, flag: &str) -> Vec<OsString> {
    // Building the tool's flags is not worth it for the many calls that have no such word.
    if !words.iter().any(|word| dashed_number(word).is_some()) {
        return words;
    }
    for index in own_words(&T::augment_args(Command::new("")), &words) {
        if let Some(number) = dashed_number(&words[index]) {
            words[index] = format!("--{flag}={number}").into();
        }
    }
    words
}

/// The 20 of `-20`. `-0` is a flag of its own.
fn dashed_number(word: &OsStr) -> Option<NonZeroU64> {
    word.to_str()?.strip_prefix('-')?.parse().ok()
}

/// Rewrites a `--color` with no value, as grep and ls take it.
pub fn bare_color(mut words: Vec<OsString>, command: &Command) -> Vec<OsString> {
    let is_choice = |word: &OsString| word == "auto" || word == "always" || word == "never";
    // Each one that is rewritten changes how the words after it are read.
    loop {
        let is_bare = |&index: &usize| {
            words[index] == "--color" && !words.get(index + 1).is_some_and(is_choice)
        };
        let Some(index) = own_words(command, &words).into_iter().find(is_bare) else {
            return words;
        };
        words[index] = "--color=auto".into();
    }
}
