//! Usage errors, in the names that a JSON caller uses.

use std::error::Error as _;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::Signature;
use crate::error::{Code, Error};

pub(super) fn unknown(signature: &Signature, name: &str) -> Error {
    let error = Code::Usage.error(format!("{} has no argument {name}", signature.tool.name));
    let likeness =
        |known: &&str| strsim::jaro_winkler(known, &name[..name.floor_char_boundary(64)]);
    let known = signature
        .parameters
        .iter()
        .map(|parameter| parameter.name.as_str());
    match known
        .filter(|known| likeness(known) > 0.85)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(closest) => with_arguments(signature, error.hint(format!("did you mean {closest}?"))),
        None => with_arguments(signature, error),
    }
}

/// The ids of the arguments that `error` asks for, each by itself and not as one of a group.
pub(super) fn missing(error: &clap::Error) -> Vec<String> {
    let Some(ContextValue::Strings(usages)) = error.get(ContextKind::InvalidArg) else {
        return Vec::new();
    };
    usages
        .iter()
        .filter_map(|usage| Some(usage.strip_prefix("--")?.split(' ').next()?.to_owned()))
        .collect()
}

pub(super) fn respell(signature: &Signature, error: &clap::Error) -> Error {
    let context = |kind| match error.get(kind) {
        Some(ContextValue::String(one)) => vec![one.as_str()],
        Some(ContextValue::Strings(several)) => several.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    };
    let names = |kind| {
        context(kind)
            .into_iter()
            .map(|usage| names_in(signature, usage))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let (subject, value) = (
        names(ContextKind::InvalidArg),
        context(ContextKind::InvalidValue).concat(),
    );
    let value = &value[..value.floor_char_boundary(100)];
    let message = match (
        error.kind(),
        error.source(),
        context(ContextKind::ValidValue).join(", "),
    ) {
        (ErrorKind::MissingRequiredArgument, ..) => {
            return with_arguments(
                signature,
                Code::Usage.error(format!("{} needs {subject}", signature.tool.name)),
            );
        }
        (ErrorKind::ArgumentConflict, ..) => {
            format!("{subject} cannot go with {}", names(ContextKind::PriorArg))
        }
        (_, Some(cause), _) => format!("{subject} cannot be {value:?}: {cause}"),
        (ErrorKind::InvalidValue, _, valid) if valid.is_empty() => {
            format!("{subject} cannot be empty")
        }
        (ErrorKind::InvalidValue, _, valid) => {
            format!("{subject} cannot be {value:?}; it is one of: {valid}")
        }
        (kind, ..) => format!("{subject}: {kind}"),
    };
    Code::Usage.error(message)
}

/// The JSON names in what clap shows for an argument or a group: `--old <TEXT>`, `<--a|--b <B>>`.
fn names_in(signature: &Signature, usage: &str) -> String {
    let ids = usage
        .split([' ', '|', '<', '>', '[', ']', '=', '.'])
        .filter_map(|word| word.strip_prefix("--"));
    let parameters = ids.filter_map(|id| {
        signature
            .parameters
            .iter()
            .find(|parameter| parameter.id == id)
    });
    parameters
        .map(|parameter| parameter.name.as_str())
        .collect::<Vec<_>>()
        .join(" or ")
}

fn with_arguments(signature: &Signature, error: Error) -> Error {
    let names: Vec<_> = signature
        .listed()
        .map(|parameter| parameter.name.as_str())
        .collect();
    if names.is_empty() {
        error
    } else {
        error.hint(format!("it takes: {}", names.join(", ")))
    }
}
