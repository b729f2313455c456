//! Why `find` may have found nothing.

use std::path::PathBuf;

use super::args::Find;
use crate::glob::split_at_commas;
use crate::phrase;
use crate::phrase::{Phrase, arg, flag, shell_word};
use crate::tools::context::Context;
use crate::workspace::Kind;

/// The notice of an empty result, with the likeliest slip.
pub fn why_nothing(find: &Find, cx: &Context) -> Phrase {
    let workspace = cx.workspace;
    let name = find.name.first().map_or("", String::as_str);
    if cx.is_command_line() && find.paths.is_empty() && workspace.leads_to(name, Kind::Dir) {
        let folder = shell_word(&format!("{name}/"));
        return format!(
            "nothing found by the name {name}; to look inside that folder, write {folder}"
        )
        .into();
    }
    let is_file = |path: &PathBuf| workspace.leads_to(path, Kind::File);
    if workspace.leads_to(name, Kind::File) && find.paths.last().is_some_and(is_file) {
        return "nothing found; quote the pattern, or else the shell expands it".into();
    }
    if let Some(slip) = slip_in_name(name) {
        return phrase!["nothing found; ", slip];
    }
    if find.case_sensitive {
        return phrase![
            "nothing found; ",
            flag("case_sensitive"),
            " leaves out other letter cases"
        ];
    }
    match slip_in_expression(find) {
        Some(slip) => phrase!["nothing found; ", slip],
        None => "nothing found".into(),
    }
}

/// A list or a regex given as a glob, or a glob given as a regex.
fn slip_in_name(name: &str) -> Option<String> {
    let Some(regex) = name.strip_prefix("re:") else {
        if name.contains('*') && split_at_commas(name).len() > 1 {
            let either = shell_word(&format!("{{{name}}}"));
            return Some(format!("for either pattern, use {either}"));
        }
        let is_like_regex =
            name.contains(['^', '$', '|', '\\']) || (name.contains(".*") && !name.ends_with(".*"));
        if !is_like_regex {
            return None;
        }
        return Some(format!(
            "for a regex, use {}",
            shell_word(&format!("re:{name}"))
        ));
    };
    if regex.contains(r"\|") {
        Some(r"in a regex, | means 'or' and \| is the character".to_owned())
    } else if regex.starts_with('*') {
        Some(format!("a glob needs no re: so try {}", shell_word(regex)))
    } else {
        None
    }
}

/// A word of GNU's that is stricter than people expect.
fn slip_in_expression(find: &Find) -> Option<Phrase> {
    for [word, value] in find.gnu.array_windows() {
        // A comma that does not split the glob stands in braces.
        let has_choices = value.contains(',') && split_at_commas(value).len() == 1;
        match word.as_str() {
            "-name" | "-iname" if has_choices => {
                return Some(phrase![
                    format!("{word} has no {{a,b}}, so use "),
                    arg("name", value)
                ]);
            }
            "-name" | "-iname" if value.contains('/') => {
                let path = shell_word(&format!("*/{}", value.trim_start_matches("./")));
                return Some(format!("a name has no slash, so try -path {path}").into());
            }
            "-path" | "-ipath" if !value.starts_with(['*', '.', '/']) && starts_at_dot(find) => {
                let path = shell_word(&format!("./{value}"));
                return Some(format!("{word} matches from the ./ on, so try {word} {path}").into());
            }
            _ => {}
        }
    }
    if find.gnu.iter().any(|word| word == "-name") {
        return Some("-name takes the whole name in its exact case, and -iname any case".into());
    }
    None
}

fn starts_at_dot(find: &Find) -> bool {
    find.paths.first().is_none_or(|path| path.starts_with("."))
}
