//! A tool's arguments by their JSON names, and the way from a JSON object to parsed arguments.

use clap::{Arg, ArgMatches, Command};
use serde_json::{Map, Value};

use super::parameter::{Parameter, ValueType};
use super::usage;
use crate::error::{Code, Result};
use crate::tools::{JsonArgs, PATH_ALIASES, ToolEntry};

/// A tool as JSON callers see it.
pub struct Signature {
    tool: &'static ToolEntry,
    pub description: String,
    parameters: Vec<Parameter>,
    parser: Command,
}

impl Signature {
    /// `add_common` adds the arguments that every call may have.
    pub fn of(tool: &'static ToolEntry, add_common: fn(Command) -> Command) -> Self {
        let own = tool.command();
        let description = own.get_about().map(ToString::to_string).unwrap_or_default();
        let command = add_common(own);

        let mut parameters = Vec::new();
        for arg in command.get_arguments() {
            if !matches!(arg.get_action(), clap::ArgAction::Help) {
                parameters.push(Parameter::of(arg));
            }
        }
        let is_path = |it: &&mut Parameter| it.is_positional && it.value_type == ValueType::Path;
        if let Some(first_path) = parameters.iter_mut().find(is_path) {
            let aliases = PATH_ALIASES.iter().map(ToString::to_string);
            first_path.aliases.extend(aliases);
        }

        let mut parser = command
            .no_binary_name(true)
            .disable_help_flag(true)
            .mut_args(as_long_option);
        parser.build();
        Self {
            tool,
            description,
            parameters,
            parser,
        }
    }

    /// The parameters that a schema shows.
    pub fn listed(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| it.is_listed)
    }

    /// Parses the arguments of a call, as the tool's command line would be.
    pub fn parse(&mut self, arguments: Map<String, Value>) -> Result<ArgMatches> {
        let mut arguments = self.under_own_names(arguments)?;
        (self.tool.rewrite_json)(&mut arguments)?;
        let mut words = Vec::new();
        for (name, value) in arguments.0 {
            let Some(parameter) = self.find(&name) else {
                return Err(usage::unknown(self.tool.name, &self.parameters, &name));
            };
            words.extend(parameter.words_for(value)?);
        }
        self.parser
            .try_get_matches_from_mut(words)
            .map_err(|error| usage::from_clap(self.tool.name, &self.parameters, &error))
    }

    /// Resolves aliases and drops the unused arguments. An unknown name stays, for the tool to see.
    fn under_own_names(&self, given: Map<String, Value>) -> Result<JsonArgs> {
        let mut arguments = Map::new();
        let mut opposites = Vec::new();
        for (name, value) in given {
            let name = snake_case(&name);
            let Some(parameter) = self.find(&name) else {
                arguments.insert(name, value);
                continue;
            };
            if value == false {
                opposites.extend(parameter.declared.opposite);
            }
            if parameter.is_unused(&value) {
                continue;
            }
            let value = match arguments.shift_remove(&parameter.name) {
                None => value,
                Some(earlier) if parameter.is_list => {
                    [parameter.items(earlier), parameter.items(value)]
                        .concat()
                        .into()
                }
                Some(_) => {
                    let twice = format!("{} is given twice, once as {name}", parameter.name);
                    return Err(Code::Usage.error(twice));
                }
            };
            arguments.insert(parameter.name.clone(), value);
        }
        for switch in opposites {
            arguments.entry(switch).or_insert(true.into());
        }
        Ok(JsonArgs(arguments))
    }

    /// The parameter that a caller means by `name`.
    fn find(&self, name: &str) -> Option<&Parameter> {
        if let Some(parameter) = self.named(name) {
            return Some(parameter);
        }
        let has_alias = |it: &&Parameter| it.aliases.iter().any(|alias| alias == name);
        if let Some(parameter) = self.parameters.iter().find(has_alias) {
            return Some(parameter);
        }
        // One value may stand for a list, and so may its name.
        self.named(&format!("{name}s")).filter(|it| it.is_list)
    }

    /// Where a positional and a flag share a name, the one that schemas show.
    fn named(&self, name: &str) -> Option<&Parameter> {
        let mut listed_first = self.listed().chain(&self.parameters);
        listed_first.find(|parameter| parameter.name == name)
    }
}

/// Makes any argument, a positional too, into the option `--id`.
fn as_long_option(arg: Arg) -> Arg {
    let id = arg.get_id().to_string();
    arg.index(None)
        .last(false)
        .trailing_var_arg(false)
        .alias(None)
        .long(id)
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
