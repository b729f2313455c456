//! The names that models know from other tools.

use serde_json::{Map, Value};

use super::{Parameter, Signature};
use crate::error::{Code, Result};

/// Foreign names, and ours that mean the same: the first that a tool has is taken.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (
        &[
            "path",
            "paths",
            "file_path",
            "notebook_path",
            "dir_path",
            "directory",
        ],
        &["paths", "path", "dir"],
    ),
    (&["old_string", "old_str", "old_text"], &["old"]),
    (&["new_string", "new_str", "new_text"], &["new"]),
    (&["replace_all"], &["all"]),
    (&["file_text"], &["content"]),
    (&["new_source"], &["source"]),
    (&["cell_id"], &["cell"]),
    (&["cell_type", "subagent_type"], &["type"]),
    (&["edit_mode"], &["action"]),
    (&["input"], &["patch"]),
    (&["max_results", "head_limit"], &["limit"]),
    (&["cmd"], &["command"]),
    (&["query", "regex"], &["pattern"]),
    (&["pattern"], &["name"]),
    (&["case_insensitive"], &["ignore_case"]),
    (&["job_id"], &["ids"]),
    (&["run_in_background"], &["background"]),
    (&["workdir"], &["cwd"]),
];

impl Signature {
    /// The parameter that a caller means by `name`.
    pub(super) fn find(&self, name: &str) -> Option<&Parameter> {
        let synonyms = || {
            SYNONYMS
                .iter()
                .filter(|(theirs, _)| theirs.contains(&name))
                .flat_map(|(_, ours)| *ours)
        };
        self.named(name)
            .or_else(|| {
                self.parameters
                    .iter()
                    .find(|parameter| parameter.aliases.iter().any(|alias| alias == name))
            })
            .or_else(|| synonyms().find_map(|ours| self.named(ours)))
            // One value may stand for a list, and so may its name: `id` for `ids`.
            .or_else(|| {
                self.named(&format!("{name}s"))
                    .filter(|parameter| parameter.is_list)
            })
    }

    /// Where a positional and a flag share a name, the one that schemas show.
    fn named(&self, name: &str) -> Option<&Parameter> {
        self.listed()
            .chain(&self.parameters)
            .find(|parameter| parameter.name == name)
    }
}

/// The arguments that have a value, in snake case, with those rewritten whose value differs from ours too.
pub(super) fn translate(
    signature: &Signature,
    arguments: Map<String, Value>,
) -> Result<Vec<(String, Value)>> {
    let lacks = |name: &str| signature.find(name).is_none();
    let (mut translated, mut start, mut end) = (Vec::new(), None, None);
    let mut switch_on = Vec::new();
    for (name, value) in arguments {
        let name = snake_case(&name);
        match name.as_str() {
            _ if signature
                .find(&name)
                .is_some_and(|parameter| parameter.is_left_blank(&value)) => {}
            "case_sensitive" if value == false && !lacks("ignore_case") => {
                switch_on.push("ignore_case")
            }
            "hidden" if value == false && !lacks("no_hidden") => switch_on.push("no_hidden"),
            "output_mode" if !lacks("files_with_matches") => match value.as_str() {
                Some("files_with_matches") => switch_on.push("files_with_matches"),
                Some("count") => switch_on.push("count"),
                Some("content") | None => {}
                Some(_) => {
                    return Err(
                        Code::Usage.error("output_mode is content, files_with_matches or count")
                    );
                }
            },
            "head_limit" if value == 0 => {}
            "end_line" if value == -1 && !lacks(&name) => {}
            "view_range"
                if let (false, Some([first, last])) =
                    (lacks("start_line"), value.as_array().map(Vec::as_slice)) =>
            {
                translated.push(("start_line".to_owned(), first.clone()));
                translated.extend((*last != -1).then(|| ("end_line".to_owned(), last.clone())));
            }
            "command"
                if value.as_array().is_some_and(|words| words.len() > 1) && !lacks("argv") =>
            {
                translated.push(("argv".to_owned(), value))
            }
            "timeout_ms" if !lacks("timeout") => {
                translated.extend(
                    number(&name, &value)?
                        .map(|ms| ("timeout".to_owned(), format!("{ms}ms").into())),
                );
            }
            "start_line" if lacks(&name) && !lacks("lines") => start = number(&name, &value)?,
            "end_line" if lacks(&name) && !lacks("lines") => end = number(&name, &value)?,
            _ => translated.push((name, value)),
        }
    }
    switch_on.retain(|switch| translated.iter().all(|(name, _)| name != switch));
    translated.extend(
        switch_on
            .into_iter()
            .map(|switch| (switch.to_owned(), true.into())),
    );
    match (start, end) {
        (None, None) => {}
        (Some(start), Some(end)) => {
            translated.push(("lines".to_owned(), format!("{start}-{end}").into()))
        }
        // For a change, "all the rest" is too much to assume.
        _ => return Err(Code::Usage.error("give both start_line and end_line")),
    }
    Ok(translated)
}

fn number(name: &str, value: &Value) -> Result<Option<u64>> {
    match value.as_u64().or_else(|| value.as_str()?.parse().ok()) {
        None if !value.is_null() => {
            Err(Code::Usage.error(format!("{name} must be a whole number, 0 or more")))
        }
        number => Ok(number),
    }
}

/// `filePath` and `file-path` as `file_path`. A short flag such as `-A` stays as it is.
fn snake_case(name: &str) -> String {
    if name.starts_with('-') {
        return name.to_owned();
    }
    let mut snake = String::with_capacity(name.len());
    for letter in name.chars() {
        match letter {
            '-' => snake.push('_'),
            'A'..='Z' => snake.extend(['_', letter.to_ascii_lowercase()]),
            _ => snake.push(letter),
        }
    }
    snake
}
