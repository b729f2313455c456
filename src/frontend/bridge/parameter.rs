//! One argument of a tool: its JSON name and type, and the words that give it a JSON value.

use std::any::TypeId;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use serde_json::Value;

use crate::error::{Code, Error, Result};
use crate::tools::{JsonArg, RARE, is_blank};

/// An error quotes this many bytes of a wrong value.
const QUOTED_BYTES: usize = 60;

/// What an argument takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Switch,
    Integer,
    /// A number of seconds, or a text such as `5m`.
    Duration,
    Path,
    Text,
    /// A list of objects, which the command line takes as JSON text.
    Records,
}

/// An argument as JSON callers see it.
#[derive(Debug)]
pub struct Parameter {
    /// What clap calls it.
    pub(super) id: String,
    /// Its long flag in snake case, or else its id.
    pub name: String,
    /// Its other names, and its short flag with the dash.
    pub(super) aliases: Vec<String>,
    pub value_type: ValueType,
    pub is_list: bool,
    pub is_required: bool,
    pub(super) is_positional: bool,
    /// Schemas show it.
    pub(super) is_listed: bool,
    pub description: String,
    /// The only values that it takes, if there is such a list.
    pub choices: Vec<String>,
    pub declared: JsonArg,
}

impl Parameter {
    pub(super) fn of(arg: &Arg) -> Self {
        let declared = arg.get::<JsonArg>().copied().unwrap_or(JsonArg::PLAIN);
        let mut aliases = Vec::new();
        for alias in arg.get_all_aliases().unwrap_or_default() {
            aliases.push(alias.replace('-', "_"));
        }
        if let Some(short) = arg.get_short() {
            aliases.push(format!("-{short}"));
        }
        aliases.extend(declared.aliases.iter().map(ToString::to_string));
        let mut choices = Vec::new();
        for choice in arg.get_possible_values() {
            if !choice.is_hide_set() {
                choices.push(choice.get_name().to_owned());
            }
        }
        let id = arg.get_id().to_string();
        Self {
            name: arg.get_long().unwrap_or(&id).replace('-', "_"),
            id,
            aliases,
            value_type: value_type_of(arg, declared),
            is_list: matches!(arg.get_action(), ArgAction::Append),
            is_required: arg.is_required_set() || declared.required,
            is_positional: arg.is_positional(),
            is_listed: !arg.is_hide_set() && arg.get_help_heading() != Some(RARE),
            description: arg.get_help().map(ToString::to_string).unwrap_or_default(),
            choices,
            declared,
        }
    }

    /// Whether `value` only fills the place of an argument that the caller does not want.
    pub(super) fn is_unused(&self, value: &Value) -> bool {
        value.is_null() || (is_blank(value) && !self.declared.keeps_blank)
    }

    /// The words that give this parameter `value`.
    pub(super) fn words_for(&self, value: Value) -> Result<Vec<String>> {
        let id = &self.id;
        match self.value_type {
            ValueType::Switch => Ok(vec![format!("--{id}"); self.times(&value)?]),
            ValueType::Records => Ok(vec![format!("--{id}={}", self.records_text(value)?)]),
            _ => {
                let mut words = Vec::new();
                for item in self.items(value) {
                    words.push(format!("--{id}={}", self.scalar_text(item)?));
                }
                Ok(words)
            }
        }
    }

    /// The single values in `value`. One value may stand for a list, and a list of one for a value.
    pub(super) fn items(&self, value: Value) -> Vec<Value> {
        if let Some(text) = value.as_str()
            && let Some(items) = self.decode_list(text)
        {
            return items;
        }
        match value {
            Value::Array(items) if self.is_list || items.len() == 1 => items,
            one => vec![one],
        }
    }

    /// A list that was sent as JSON in a string. Free text is never taken for one: `["a"]` is a regex.
    fn decode_list(&self, text: &str) -> Option<Vec<Value>> {
        let is_free_text = self.value_type == ValueType::Text
            && self.choices.is_empty()
            && !self.declared.may_be_encoded;
        if !self.is_list || is_free_text {
            return None;
        }
        let items: Vec<Value> = serde_json::from_str(text).ok()?;
        // Where no numbers are wanted, `[12]` is a file name or a glob.
        if self.value_type == ValueType::Integer || items.iter().all(Value::is_string) {
            Some(items)
        } else {
            None
        }
    }

    /// How often a switch is given. Some count, as `-uu` does.
    fn times(&self, value: &Value) -> Result<usize> {
        let word = match value {
            Value::String(text) => text.to_lowercase(),
            other => other.to_string(),
        };
        match word.as_str() {
            "false" | "0" => Ok(0),
            "true" | "1" => Ok(1),
            "2" => Ok(2),
            "3" => Ok(3),
            _ => Err(self.wrong_type(value)),
        }
    }

    fn records_text(&self, value: Value) -> Result<String> {
        match value {
            Value::String(json) => Ok(json),
            Value::Array(_) => Ok(value.to_string()),
            Value::Object(_) => Ok(format!("[{value}]")),
            other => Err(self.wrong_type(&other)),
        }
    }

    fn scalar_text(&self, value: Value) -> Result<String> {
        match (self.value_type, value) {
            (ValueType::Path, Value::String(path)) if path == "-" => Err(Code::Usage
                .error("`-` means stdin, which a JSON call does not have")
                .hint("a file of that name is ./-")),
            (_, Value::String(text)) => Ok(text),
            (ValueType::Integer | ValueType::Duration, Value::Number(number)) => {
                Ok(number.to_string().trim_end_matches(".0").to_owned())
            }
            // The digits of a fraction may not be those that were sent: 1.10 arrives as 1.1.
            (ValueType::Text, Value::Number(number)) if !number.is_f64() => Ok(number.to_string()),
            (_, other) => Err(self.wrong_type(&other)),
        }
    }

    fn wrong_type(&self, value: &Value) -> Error {
        let expected = match self.value_type {
            ValueType::Switch => "true or false",
            ValueType::Records => "a list of objects",
            ValueType::Integer if self.is_list => "a list of whole numbers",
            ValueType::Integer => "a whole number",
            _ if self.is_list => "a list of strings",
            _ => "a string",
        };
        let found = value.to_string();
        let found = &found[..found.floor_char_boundary(QUOTED_BYTES)];
        Code::Usage.error(format!("{} must be {expected}, not {found}", self.name))
    }
}

fn value_type_of(arg: &Arg, declared: JsonArg) -> ValueType {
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
        ValueType::Switch
    } else if !declared.record_fields.is_empty() {
        ValueType::Records
    } else if integers.iter().any(|integer| parsed == *integer) {
        ValueType::Integer
    } else if parsed == TypeId::of::<Duration>() {
        ValueType::Duration
    } else if parsed == TypeId::of::<PathBuf>() || arg.get_value_hint() == ValueHint::AnyPath {
        ValueType::Path
    } else {
        ValueType::Text
    }
}
