//! Lets JSON callers use a tool's clap definition.
//!
//! Each argument becomes a long option named by its id, and a JSON object becomes `--id=value`
//! words. Clap then applies the same defaults, conflicts and ranges as on the command line.

mod names;
mod parameter;
mod usage;

use std::sync::{Mutex, PoisonError};

use clap::{ArgMatches, Command};
use serde_json::{Map, Value};

pub use self::parameter::{Kind, Parameter};
use crate::error::{Code, Result};
use crate::tools::Entry;

/// A tool as JSON callers see it.
pub struct Signature {
    pub tool: &'static Entry,
    pub description: String,
    pub parameters: Vec<Parameter>,
    /// Parsing needs it mutable, and taking turns is quicker than copying it.
    parser: Mutex<Command>,
}

impl Signature {
    /// `common` adds the arguments that every call may have.
    pub fn of(tool: &'static Entry, common: fn(Command) -> Command) -> Self {
        let own = tool.command();
        let description = own.get_about().map(ToString::to_string).unwrap_or_default();
        let command = common(own);
        let parameters = command
            .get_arguments()
            .filter(|arg| arg.get_id() != "help")
            .map(Parameter::of)
            .collect();
        let mut parser = command
            .no_binary_name(true)
            .disable_help_flag(true)
            .mut_args(|arg| {
                let id = arg.get_id().to_string();
                arg.index(None)
                    .last(false)
                    .trailing_var_arg(false)
                    .alias(None)
                    .long(id)
            });
        parser.build();
        Self {
            tool,
            description,
            parameters,
            parser: Mutex::new(parser),
        }
    }

    pub fn parse(&self, arguments: Map<String, Value>) -> Result<ArgMatches> {
        let mut words = Vec::new();
        let mut given: Vec<&Parameter> = Vec::new();
        for (name, value) in names::translate(self, arguments)? {
            let parameter = self
                .find(&name)
                .ok_or_else(|| usage::unknown(self, &name))?;
            if !parameter.is_list && given.iter().any(|earlier| earlier.id == parameter.id) {
                return Err(
                    Code::Usage.error(format!("{} is given twice, once as {name}", parameter.name))
                );
            }
            given.push(parameter);
            parameter.spell(value, &mut words)?;
        }
        self.matches(words)
            .map_err(|error| usage::respell(self, &error))
    }

    fn matches(&self, words: Vec<String>) -> Result<ArgMatches, clap::Error> {
        self.parser
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .try_get_matches_from_mut(words)
    }

    /// The listed parameters that a call cannot do without, as clap itself finds them.
    pub fn required(&self) -> impl Iterator<Item = &Parameter> {
        let refusal = self.matches(Vec::new()).err();
        let missing = refusal.as_ref().map(usage::missing).unwrap_or_default();
        self.listed()
            .filter(move |parameter| missing.contains(&parameter.id))
    }

    /// The parameters that a schema shows.
    pub fn listed(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.is_listed)
    }
}
