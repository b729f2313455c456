//! Usage errors, in the names that a JSON caller uses.

use std::error::Error as _;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::parameter::Parameter;
use crate::error::{Code, Error};

/// How alike two names must be, by Jaro-Winkler, for one to be suggested for the other.
const LIKE_ENOUGH: f64 = 0.85;

/// This many bytes of a caller's word are compared or quoted.
const LONGEST_WORD: usize = 100;

/// The error for an argument that `tool` does not have.
pub(super) fn unknown(tool: &str, parameters: &[Parameter], name: &str) -> Error {
    let mut error = Code::Usage.error(format!("{tool} has no argument {name}"));
    let mut closest = None;
    let mut best = LIKE_ENOUGH;
    for parameter in parameters {
        let likeness = strsim::jaro_winkler(&parameter.name, shortened(name));
        if likeness > best {
            best = likeness;
            closest = Some(&parameter.name);
        }
    }
    if let Some(closest) = closest {
        error = error.hint(format!("did you mean {closest}?"));
    }
    with_argument_list(error, parameters)
}

/// Clap's error as ours.
pub(super) fn from_clap(tool: &str, parameters: &[Parameter], error: &clap::Error) -> Error {
    let subject = names_in(error, ContextKind::InvalidArg, parameters);
    let value = context(error, ContextKind::InvalidValue).concat();
    let value = shortened(&value);
    let choices = context(error, ContextKind::ValidValue).join(", ");
    let message = match (error.kind(), error.source()) {
        (ErrorKind::MissingRequiredArgument, _) => {
            let missing = Code::Usage.error(format!("{tool} needs {subject}"));
            return with_argument_list(missing, parameters);
        }
        (ErrorKind::ArgumentConflict, _) => {
            let other = names_in(error, ContextKind::PriorArg, parameters);
            format!("{subject} cannot go with {other}")
        }
        (_, Some(cause)) => format!("{subject} cannot be {value:?}: {cause}"),
        (ErrorKind::InvalidValue, None) if choices.is_empty() => {
            format!("{subject} cannot be empty")
        }
        (ErrorKind::InvalidValue, None) => {
            format!("{subject} cannot be {value:?}; it is one of: {choices}")
        }
        (kind, None) => format!("{subject}: {kind}"),
    };
    Code::Usage.error(message)
}

fn context(error: &clap::Error, kind: ContextKind) -> Vec<&str> {
    match error.get(kind) {
        Some(ContextValue::String(one)) => vec![one],
        Some(ContextValue::Strings(several)) => several.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    }
}

/// The JSON names of the arguments that `error` is about. Clap gives them only as it would show
/// them: `--old <TEXT>` for an argument, and `<--a|--b <B>>` for a group.
fn names_in(error: &clap::Error, kind: ContextKind, parameters: &[Parameter]) -> String {
    let mut groups = Vec::new();
    for shown in context(error, kind) {
        let mut names = Vec::new();
        for word in shown.split([' ', '|', '<', '>', '[', ']', '=', '.']) {
            if let Some(id) = word.strip_prefix("--")
                && let Some(parameter) = parameters.iter().find(|parameter| parameter.id == id)
            {
                names.push(parameter.name.as_str());
            }
        }
        groups.push(names.join(" or "));
    }
    groups.join(" and ")
}

fn with_argument_list(error: Error, parameters: &[Parameter]) -> Error {
    let listed = parameters.iter().filter(|parameter| parameter.is_listed);
    let names: Vec<_> = listed.map(|parameter| parameter.name.as_str()).collect();
    if names.is_empty() {
        return error;
    }
    error.hint(format!("it takes: {}", names.join(", ")))
}

fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(LONGEST_WORD)]
}
