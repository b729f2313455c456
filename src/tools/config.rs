//! `at config`.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::context::Context;
use super::paging::Paging;
use super::tool::{RARE, Reach, Tool};
use crate::error::Result;
use crate::name::Name;
use crate::output::{DEFAULT_BUDGET, Output, Render, Text, style};
use crate::workspace::{Policy, Root};

/// Show the configuration in force, and where each value came from
#[derive(Args, Debug)]
pub struct Config {
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

impl Tool for Config {
    const NAME: &'static str = "config";
    const EXAMPLES: &'static str = "at config\nat config --json";
    const REACH: Reach = Reach::CommandLine;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let policy = cx.workspace.policy();
        let settings = values_in_force(cx, out.settings().asked_budget);
        let mut page = self.paging.open(out, "settings", "setting", usize::MAX);
        for (key, value) in settings {
            let setting = Setting {
                origins: origins(policy, key, &value),
                key,
                value,
            };
            page.offer(out, &setting);
        }
        page.close(out);
        if let Some(file) = policy.user_file().map(Name::of) {
            out.field("user_file", file);
            out.text(|text| {
                text.styled(style::FAINT, format_args!("# the user's file is {file}"));
                text.newline();
            });
        }
        Ok(())
    }
}

/// Each key of the configuration with its value.
fn values_in_force(cx: &Context, asked_budget: Option<usize>) -> [(&'static str, Value); 10] {
    let workspace = cx.workspace;
    let policy = workspace.policy();
    let mut deny = Vec::new();
    for layer in policy.layers() {
        if let Value::Array(rules) = json!(layer)["deny"].take() {
            deny.extend(rules);
        }
    }
    let path = |root: &Arc<Root>| json!(Name::of(root.path()));
    let hosts: Vec<&str> = policy.allowed_hosts().collect();
    let agents = policy.agents().map(|(name, agent)| (name, json!(agent)));
    [
        ("tools", json!(cx.permitted_tools)),
        ("read_only", policy.read_only().into()),
        ("require_read", policy.require_read().into()),
        ("approve", policy.approve().into()),
        ("deny", deny.into()),
        ("max_bytes", asked_budget.unwrap_or(DEFAULT_BUDGET).into()),
        ("roots", workspace.roots().map(path).collect()),
        (
            "read_roots",
            workspace.read_roots().iter().map(path).collect(),
        ),
        ("fetch", json!({ "allow_hosts": hosts })),
        ("agents", agents.collect()),
    ]
}

/// Where the `value` of `key` came from. Lists add up; of other values, only the winners count.
fn origins<'a>(policy: &'a Policy, key: &str, value: &Value) -> Vec<&'a str> {
    let mut origins = Vec::new();
    for layer in policy.layers() {
        let given = json!(layer)[key].take();
        if !given.is_null() && (value.is_array() || given == *value) {
            origins.push(layer.origin.as_str());
        }
    }
    if key == "max_bytes" && origins.is_empty() && *value != DEFAULT_BUDGET {
        origins.push("$AT_MAX_BYTES or the command line");
    }
    origins
}

/// One line of the reply.
#[derive(Serialize)]
struct Setting<'a> {
    key: &'a str,
    value: Value,
    origins: Vec<&'a str>,
}

impl Render for Setting<'_> {
    fn render(&self, text: &mut Text) {
        let origin = if self.origins.is_empty() {
            "default".to_owned()
        } else {
            self.origins.join(", ")
        };
        text.styled(style::STRONG, self.key)
            .plain(" = ")
            .content(self.value.to_string());
        text.styled(style::FAINT, format_args!("  # {origin}"))
            .newline();
    }
}
