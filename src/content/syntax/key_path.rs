//! The path of a key as people write it: `jobs.build.steps[0].run`.
//!
//! A key may itself hold dots, so a path cannot be split by itself. It is matched against the keys
//! that a file has, step by step. Quotes, as in `a."b.c"` or `a["b.c"]`, settle any doubt.

use super::symbol::KeyStep;

/// What is left of `path` after `step`, with the dot that leads it; `None` if it starts otherwise.
pub fn strip_step<'p>(path: &'p str, step: &KeyStep) -> Option<&'p str> {
    let digits;
    let name = match step {
        KeyStep::Name(name) => name.as_str(),
        KeyStep::Index(index) => {
            digits = index.to_string();
            &digits
        }
    };
    strip_name(path, name)
}

/// Like [`strip_step`], for a step that is written as `name`.
pub fn strip_name<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    const ENCLOSURES: [(&str, &str); 6] = [
        ("", ""),
        ("[", "]"),
        ("\"", "\""),
        ("'", "'"),
        ("[\"", "\"]"),
        ("['", "']"),
    ];
    // The first key of a path may start with a dot of its own, as `.defaults` does.
    for start in [path.strip_prefix('.'), Some(path)].into_iter().flatten() {
        for (open, close) in ENCLOSURES {
            let rest = start
                .strip_prefix(open)
                .and_then(|rest| rest.strip_prefix(name))
                .and_then(|rest| rest.strip_prefix(close));
            if let Some(rest) = rest
                && rest.len() < start.len()
                && (rest.is_empty() || rest.starts_with(['.', '[']))
            {
                return Some(rest);
            }
        }
    }
    None
}

/// The keys of a path that no file has yet: it is split at each dot outside quotes.
/// `None` if it names a list item, or is badly formed.
pub fn split(mut path: &str) -> Option<Vec<String>> {
    const QUOTES: [(&str, &str); 4] = [("\"", "\""), ("'", "'"), ("[\"", "\"]"), ("['", "']")];
    let mut names = Vec::new();
    while !path.is_empty() {
        path = path.strip_prefix('.').unwrap_or(path);
        let quotes = QUOTES.iter().find(|(open, _)| path.starts_with(open));
        let (name, rest) = match quotes {
            Some((open, close)) => path[open.len()..].split_once(close)?,
            None => path.split_at(path.find(['.', '[']).unwrap_or(path.len())),
        };
        if name.is_empty() || !(rest.is_empty() || rest.starts_with(['.', '['])) {
            return None;
        }
        names.push(name.to_owned());
        path = rest;
    }
    Some(names)
}

/// Adds `step` to a path that is being written.
pub fn push(path: &mut String, step: &KeyStep) {
    match step {
        KeyStep::Index(index) => path.push_str(&format!("[{index}]")),
        KeyStep::Name(name) => {
            if !path.is_empty() {
                path.push('.');
            }
            path.push_str(name);
        }
    }
}
