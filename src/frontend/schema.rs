//! `at schema`: tool definitions for MCP and the model APIs, made from the tools' clap definitions.

use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use super::bridge::{Parameter, Signature, ValueType};
use super::service::{Offer, signature};
use crate::error::Result;
use crate::tools::{Effects, Entry, TOOLS};
use crate::workspace::Policy;

#[derive(Args, Debug)]
pub struct Schema {
    /// Only this tool
    tool: Option<String>,
    /// Whose shape the definitions have
    #[arg(long, value_enum, default_value = "mcp")]
    format: Format,
    #[command(flatten)]
    offer: Offer,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Mcp,
    Anthropic,
    Openai,
}

impl Schema {
    /// A JSON list.
    pub fn definitions(&self, policy: &Policy) -> Result<Value> {
        let tools = match &self.tool {
            Some(name) => vec![&TOOLS[Offer { shell: true }.find(name, policy)?]],
            None => self.offer.listed(policy).collect(),
        };
        Ok(tools
            .into_iter()
            .map(|tool| definition(tool, self.format))
            .collect())
    }
}

pub fn definition(tool: &'static Entry, format: Format) -> Value {
    let signature = signature(tool);
    let (name, description, input) = (tool.name, &signature.description, input_schema(&signature));
    match format {
        Format::Mcp => {
            json!({"name": name, "description": description, "inputSchema": input, "annotations": hints(tool.effects)})
        }
        Format::Anthropic => {
            json!({"name": name, "description": description, "input_schema": input})
        }
        Format::Openai => {
            json!({"type": "function", "function": {"name": name, "description": description, "parameters": input}})
        }
    }
}

fn hints(effects: Effects) -> Value {
    if effects.writes || effects.remembers {
        json!({"readOnlyHint": false, "destructiveHint": effects.writes})
    } else {
        json!({"readOnlyHint": true})
    }
}

fn input_schema(signature: &Signature) -> Value {
    let properties: Map<_, _> = signature
        .listed()
        .map(|parameter| (parameter.name.clone(), property(parameter)))
        .collect();
    let required: Vec<_> = signature
        .listed()
        .filter(|parameter| parameter.is_required)
        .map(|parameter| &parameter.name)
        .collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn property(parameter: &Parameter) -> Value {
    let mut schema = match parameter.value_type {
        ValueType::Switch => json!({"type": "boolean"}),
        ValueType::Integer => json!({"type": "integer"}),
        ValueType::Path | ValueType::Text | ValueType::Duration if parameter.choices.is_empty() => {
            json!({"type": "string"})
        }
        ValueType::Path | ValueType::Text | ValueType::Duration => {
            json!({"type": "string", "enum": parameter.choices})
        }
        ValueType::Records => {
            json!({"type": "object", "properties": text_fields(parameter.declared.record_fields)})
        }
    };
    if parameter.is_list || parameter.value_type == ValueType::Records {
        schema = json!({"type": "array", "items": schema});
    }
    schema["description"] = parameter.description.as_str().into();
    schema
}

fn text_fields(names: &[&str]) -> Map<String, Value> {
    names
        .iter()
        .map(|name| (name.to_string(), json!({"type": "string"})))
        .collect()
}
