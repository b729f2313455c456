//! What a tool declares for JSON callers, beyond what its clap definition says.

use clap::builder::ArgExt;
use serde_json::{Map, Value};

use crate::error::{Code, Result};

/// The names under which other agent tools pass a path. Every tool's first path takes them.
pub const PATH_ALIASES: &[&str] = &[
    "path",
    "paths",
    "file_path",
    "notebook_path",
    "dir_path",
    "directory",
];

/// How JSON callers may give one argument: `#[arg(long, add = JsonArg::aliases(&["old_string"]))]`.
#[derive(Clone, Copy, Debug)]
pub struct JsonArg {
    /// Further names, in snake case, which the command line does not take.
    pub aliases: &'static [&'static str],
    /// An empty text or list, or 0, is a value. Otherwise it stands for an unused argument.
    pub keeps_blank: bool,
    /// Schemas call it required, although the command line has a way round it.
    pub required: bool,
    /// The switch that is turned on when this one is `false`.
    pub opposite: Option<&'static str>,
    /// The list may come as JSON in a string, because no item of it would ever look like that.
    pub may_be_encoded: bool,
    /// It runs a command, so schemas list it only with `--shell`.
    pub runs_command: bool,
    /// The value is a list of objects with these text fields. The tool gets it as JSON text.
    pub record_fields: &'static [&'static str],
}

impl ArgExt for JsonArg {}

impl JsonArg {
    /// An argument of which clap's definition says all.
    pub const PLAIN: Self = Self {
        aliases: &[],
        keeps_blank: false,
        required: false,
        opposite: None,
        may_be_encoded: false,
        runs_command: false,
        record_fields: &[],
    };

    pub const fn aliases(aliases: &'static [&'static str]) -> Self {
        Self {
            aliases,
            ..Self::PLAIN
        }
    }

    pub const fn keeps_blank(mut self) -> Self {
        self.keeps_blank = true;
        self
    }

    pub const fn required(mut self) -> Self {
        self.required = true;
        self
    }

    pub const fn opposite_of(mut self, switch: &'static str) -> Self {
        self.opposite = Some(switch);
        self
    }

    pub const fn may_be_encoded(mut self) -> Self {
        self.may_be_encoded = true;
        self
    }

    pub const fn runs_command(mut self) -> Self {
        self.runs_command = true;
        self
    }

    pub const fn records(mut self, fields: &'static [&'static str]) -> Self {
        self.record_fields = fields;
        self
    }
}

/// The arguments of a JSON call, as [`Tool::rewrite_json`](super::Tool::rewrite_json) gets them:
/// those that the tool has under its own names, and any others in snake case.
#[derive(Debug, Default)]
pub struct JsonArgs(pub Map<String, Value>);

impl JsonArgs {
    /// Whether `name` is given and not blank.
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| !is_blank(value))
    }

    /// Removes `name`, and returns its value unless that is blank.
    pub fn take(&mut self, name: &str) -> Option<Value> {
        self.0.shift_remove(name).filter(|value| !is_blank(value))
    }

    /// Like [`take`](Self::take) for a whole number, which may come as a string.
    pub fn take_number(&mut self, name: &str) -> Result<Option<u64>> {
        let Some(value) = self.take(name) else {
            return Ok(None);
        };
        match value.as_u64().or_else(|| value.as_str()?.parse().ok()) {
            Some(number) => Ok(Some(number)),
            None => Err(Code::Usage.error(format!("{name} must be a whole number, 0 or more"))),
        }
    }

    /// Removes `name` if it is blank.
    pub fn drop_if_blank(&mut self, name: &str) {
        if !self.has(name) {
            self.0.shift_remove(name);
        }
    }

    /// Gives `name` a value. It is an error if the caller gave it one too.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        if self.has(name) {
            return Err(Code::Usage.error(format!("{name} is given twice")));
        }
        self.0.insert(name.to_owned(), value.into());
        Ok(())
    }

    /// Rewrites `timeout_ms` as `timeout`, for the tools that have one.
    pub fn timeout_from_milliseconds(&mut self) -> Result<()> {
        match self.take_number("timeout_ms")? {
            Some(milliseconds) => self.set("timeout", format!("{milliseconds}ms")),
            None => Ok(()),
        }
    }
}

/// Whether a model in strict mode, which must send every argument, would send `value` for an unused one.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(on) => !on,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}
