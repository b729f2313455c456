//! One argument of a tool: its JSON name and type, and the words that give it a JSON value.

use std::any::TypeId;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use serde_json::Value;

use crate::error::{Code, Error, Result};
use crate::tools::RARE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Switch,
    Integer,
    Path,
    Text,
    /// A list of objects, which the command line takes as JSON text. Its value name is `JSON`.
    Records,
}

#[derive(Debug)]
pub struct Parameter {
    pub(super) id: String,
    pub name: String,
    /// Its other long flags, and its short one with the dash.
    pub(super) aliases: Vec<String>,
    pub kind: Kind,
    pub is_list: bool,
    pub(super) is_listed: bool,
    pub description: String,
    pub choices: Vec<String>,
}

impl Parameter {
    pub(super) fn of(arg: &Arg) -> Self {
        let kind = kind_of(arg);
        let longs = arg
            .get_all_aliases()
            .unwrap_or_default()
            .into_iter()
            .map(|alias| alias.replace('-', "_"));
        let choices = arg
            .get_possible_values()
            .into_iter()
            .filter(|choice| !choice.is_hide_set());
        Self {
            id: arg.get_id().to_string(),
            name: arg
                .get_long()
                .unwrap_or(arg.get_id().as_str())
                .replace('-', "_"),
            aliases: longs
                .chain(arg.get_short().map(|short| format!("-{short}")))
                .collect(),
            kind,
            is_list: matches!(arg.get_action(), ArgAction::Append),
            is_listed: !arg.is_hide_set() && arg.get_help_heading() != Some(RARE),
            description: arg.get_help().map(ToString::to_string).unwrap_or_default(),
            choices: choices.map(|choice| choice.get_name().to_owned()).collect(),
        }
    }

    /// Strict modes make a model send every argument, and null or nothing for those that it does not want.
    pub(super) fn is_left_blank(&self, value: &Value) -> bool {
        const MAY_BE_EMPTY: [&str; 8] = [
            "old", "new", "content", "source", "pattern", "regexp", "patch", "todos",
        ];
        let is_empty = value == "" || value.as_array().is_some_and(Vec::is_empty);
        value.is_null() || (is_empty && !MAY_BE_EMPTY.contains(&self.name.as_str()))
    }

    /// Adds the words that give this parameter `value`.
    pub(super) fn spell(&self, value: Value, words: &mut Vec<String>) -> Result<()> {
        let id = &self.id;
        match (self.kind, self.decode(value)) {
            (Kind::Switch, value) => {
                words.extend(std::iter::repeat_n(format!("--{id}"), self.times(&value)?))
            }
            (Kind::Records, Value::String(json)) => words.push(format!("--{id}={json}")),
            (Kind::Records, list @ Value::Array(_)) => words.push(format!("--{id}={list}")),
            (Kind::Records, one @ Value::Object(_)) => words.push(format!("--{id}=[{one}]")),
            (Kind::Text, Value::Object(fields)) if self.name == "header" => {
                for (name, value) in fields {
                    words.push(format!("--{id}={name}: {}", self.scalar(value)?));
                }
            }
            (_, Value::Array(items)) if self.is_list || items.len() == 1 => {
                for item in items {
                    words.push(format!("--{id}={}", self.scalar(item)?));
                }
            }
            (_, one) => words.push(format!("--{id}={}", self.scalar(one)?)),
        }
        Ok(())
    }

    /// Unwraps a list that was sent as a string. `[12]` stays text where it could be a name or a regex.
    fn decode(&self, value: Value) -> Value {
        let Some(text) = value
            .as_str()
            .filter(|text| self.is_list && text.starts_with('['))
        else {
            return value;
        };
        let takes_numbers = self.kind == Kind::Integer || self.name == "ids";
        match serde_json::from_str::<Vec<Value>>(text) {
            Ok(items) if takes_numbers || items.iter().all(Value::is_string) => items.into(),
            _ => value,
        }
    }

    /// How often a switch is given. Some count, as `-uu` does.
    fn times(&self, value: &Value) -> Result<usize> {
        match value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_lowercase)
            .as_str()
        {
            "false" | "0" => Ok(0),
            "true" | "1" => Ok(1),
            "2" => Ok(2),
            "3" => Ok(3),
            _ => Err(self.wrong_type(value)),
        }
    }

    fn scalar(&self, value: Value) -> Result<String> {
        match (self.kind, value) {
            (Kind::Path, Value::String(path)) if path == "-" => Err(Code::Usage
                .error("`-` means stdin, which a JSON call does not have")
                .hint("a file of that name is ./-")),
            (_, Value::String(text)) => Ok(text),
            (Kind::Integer, Value::Number(number)) => {
                Ok(number.to_string().trim_end_matches(".0").to_owned())
            }
            // The digits of any other number may not be those that were sent: 1.10 is 1.1.
            (Kind::Text, Value::Number(number)) if !number.is_f64() || self.name == "timeout" => {
                Ok(number.to_string())
            }
            (_, other) => Err(self.wrong_type(&other)),
        }
    }

    fn wrong_type(&self, value: &Value) -> Error {
        let expected = match (self.kind, self.is_list) {
            (Kind::Switch, _) => "true or false",
            (Kind::Records, _) => "a list of objects",
            (Kind::Integer, false) => "a whole number",
            (Kind::Integer, true) => "a list of whole numbers",
            (Kind::Path | Kind::Text, false) => "a string",
            (Kind::Path | Kind::Text, true) => "a list of strings",
        };
        let found = value.to_string();
        Code::Usage.error(format!(
            "{} must be {expected}, not {}",
            self.name,
            &found[..found.floor_char_boundary(60)]
        ))
    }
}

fn kind_of(arg: &Arg) -> Kind {
    let parsed = ValueParser::type_id(arg.get_value_parser());
    let integers = [
        TypeId::of::<usize>(),
        TypeId::of::<u64>(),
        TypeId::of::<u32>(),
        TypeId::of::<u16>(),
        TypeId::of::<u8>(),
        TypeId::of::<i64>(),
        TypeId::of::<NonZeroUsize>(),
        TypeId::of::<NonZeroU64>(),
        TypeId::of::<NonZeroU32>(),
    ];
    if !arg.get_action().takes_values() {
        Kind::Switch
    } else if arg
        .get_value_names()
        .is_some_and(|names| names.iter().any(|name| name == "JSON"))
    {
        Kind::Records
    } else if integers.iter().any(|integer| parsed == *integer) {
        Kind::Integer
    } else if parsed == TypeId::of::<PathBuf>() || arg.get_value_hint() == ValueHint::AnyPath {
        Kind::Path
    } else {
        Kind::Text
    }
}
