//! `at schema`: tool definitions for MCP and the model APIs, made from the tools' clap definitions.

use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use super::bridge::{Parameter, ValueType};
use super::serve_options::ServeOptions;
use super::service::signature;
use crate::error::Result;
use crate::tools::{Effects, ToolEntry};
use crate::workspace::Policy;

/// The flags of `at schema`.
#[derive(Args, Debug)]
pub struct Schema {
    /// Only this tool
    tool: Option<String>,
    /// Whose shape the definitions have
    #[arg(long, value_enum, default_value = "mcp")]
    format: Api,
    #[command(flatten)]
    options: ServeOptions,
}

/// An interface that takes tool definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Api {
    Mcp,
    Anthropic,
    Openai,
}

impl Schema {
    /// The definitions that were asked for, as a JSON list.
    pub fn definitions(&self, policy: &Policy) -> Result<Value> {
        let Some(name) = &self.tool else {
            return Ok(listed_definitions(self.format, self.options, policy));
        };
        // To name a tool is enough, with or without `--shell`.
        let tool = ServeOptions { shell: true }.find(name, policy)?;
        Ok(json!([definition(tool, self.format, self.options, policy)]))
    }
}

/// The definition of each listed tool, as a JSON list.
pub fn listed_definitions(api: Api, options: ServeOptions, policy: &Policy) -> Value {
    let tools = options.listed(policy).into_iter();
    tools
        .map(|tool| definition(tool, api, options, policy))
        .collect()
}

fn definition(tool: &'static ToolEntry, api: Api, options: ServeOptions, policy: &Policy) -> Value {
    let signature = signature(tool);
    let mut effects = tool.effects;
    let mut properties = Vec::new();
    for parameter in signature.listed() {
        if parameter.declared.runs_command {
            if !options.shell {
                continue;
            }
            effects = Effects::RUNS;
        }
        properties.push(Property::of(parameter, api));
    }
    let name = tool.name;
    let description = &signature.description;
    let input = object_schema(properties, api);
    match api {
        Api::Mcp => json!({
            "name": name,
            "description": description,
            "inputSchema": input,
            "annotations": annotations(effects, policy),
        }),
        Api::Anthropic => json!({"name": name, "description": description, "input_schema": input}),
        Api::Openai => json!({
            "type": "function",
            "function": {"name": name, "description": description, "parameters": input, "strict": true},
        }),
    }
}

/// MCP's hints on what a tool with these `effects` may do under `policy`.
fn annotations(effects: Effects, policy: &Policy) -> Value {
    let writes = effects.writes && !policy.read_only();
    let read_only = !writes && !effects.remembers;
    let mut hints = json!({"readOnlyHint": read_only, "openWorldHint": effects.network});
    // The protocol gives this hint no meaning for a tool that only reads.
    if !read_only {
        hints["destructiveHint"] = writes.into();
    }
    hints
}

/// One field of an object in a schema.
struct Property<'a> {
    name: &'a str,
    schema: Value,
    is_required: bool,
}

impl<'a> Property<'a> {
    fn of(parameter: &'a Parameter, api: Api) -> Self {
        let mut schema = match parameter.value_type {
            ValueType::Switch => json!({"type": "boolean"}),
            ValueType::Integer => json!({"type": "integer"}),
            ValueType::Path | ValueType::Text | ValueType::Duration => json!({"type": "string"}),
            ValueType::Records => {
                let fields = parameter.declared.record_fields.iter();
                object_schema(fields.map(|name| Self::optional_text(name)).collect(), api)
            }
        };
        if parameter.value_type == ValueType::Text && !parameter.choices.is_empty() {
            schema["enum"] = json!(parameter.choices);
        }
        if parameter.is_list || parameter.value_type == ValueType::Records {
            schema = json!({"type": "array", "items": schema});
        }
        schema["description"] = json!(parameter.description);
        Self {
            name: &parameter.name,
            schema,
            is_required: parameter.is_required,
        }
    }

    fn optional_text(name: &'a str) -> Self {
        Self {
            name,
            schema: json!({"type": "string"}),
            is_required: false,
        }
    }

    fn allow_null(&mut self) {
        self.schema["type"] = json!([self.schema["type"], "null"]);
        if let Some(Value::Array(choices)) = self.schema.get_mut("enum") {
            choices.push(Value::Null);
        }
    }
}

/// OpenAI's strict mode wants every field required and no others allowed, so there an optional
/// field is one that may be null.
fn object_schema(properties: Vec<Property>, api: Api) -> Value {
    let is_strict = api == Api::Openai;
    let mut fields = Map::new();
    let mut required = Vec::new();
    for mut property in properties {
        if is_strict && !property.is_required {
            property.allow_null();
        }
        if is_strict || property.is_required {
            required.push(property.name);
        }
        fields.insert(property.name.to_owned(), property.schema);
    }
    let mut schema = json!({"type": "object", "properties": fields});
    if is_strict || !required.is_empty() {
        schema["required"] = json!(required);
    }
    if is_strict {
        schema["additionalProperties"] = false.into();
    }
    schema
}
