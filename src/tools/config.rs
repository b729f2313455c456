//! `at config`.

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Context, Paging, RARE, Reach, TOOLS, Tool};
use crate::error::Result;
use crate::output::{DEFAULT_BUDGET, Name, Output, Render, Text, style};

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
        let (workspace, policy) = (cx.workspace, cx.workspace.policy());
        let layers: Vec<_> = policy
            .layers()
            .iter()
            .map(|layer| (layer.origin.as_str(), json!(layer)))
            .collect();
        let given = |key: &'static str| {
            layers
                .iter()
                .filter(move |(_, values)| !values[key].is_null())
        };
        let listed = |key| {
            given(key)
                .flat_map(|(_, values)| values[key].as_array())
                .flatten()
                .collect::<Vec<_>>()
        };
        let tools = TOOLS.iter().filter(|tool| {
            tool.reach != Reach::CommandLine && tool.check_permitted(policy).is_ok()
        });
        let in_force = [
            ("tools", tools.map(|tool| tool.name).collect()),
            ("read_only", policy.read_only().into()),
            ("require_read", policy.require_read().into()),
            ("approve", policy.approve().into()),
            ("deny", json!(listed("deny"))),
            ("max_bytes", out.settings().budget.into()),
            (
                "roots",
                workspace
                    .roots()
                    .map(|root| json!(Name::of(root.path())))
                    .collect(),
            ),
            (
                "fetch",
                json!({ "allow_hosts": policy.allowed_hosts().collect::<Vec<_>>() }),
            ),
            (
                "agents",
                policy
                    .agents()
                    .map(|(name, agent)| (name, json!(agent)))
                    .collect(),
            ),
        ];
        let mut page = self.paging.open(out, "settings", "setting", usize::MAX);
        for (key, value) in in_force {
            // Lists add up across layers; of other values, only the layers that won count.
            let decided = given(key).filter(|(_, values)| value.is_array() || values[key] == value);
            let mut origins: Vec<_> = decided.map(|(origin, _)| *origin).collect();
            if key == "max_bytes" && origins.is_empty() && value != DEFAULT_BUDGET {
                origins.push("$AT_MAX_BYTES or the command line");
            }
            page.offer(
                out,
                &Setting {
                    key,
                    value,
                    origins,
                },
            );
        }
        page.close(out);
        if let Some(file) = policy.user_file().map(Name::of) {
            out.field("user_file", file);
            out.text(|text| {
                _ = text
                    .styled(style::FAINT, format_args!("# the user's file is {file}"))
                    .newline()
            });
        }
        Ok(())
    }
}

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
