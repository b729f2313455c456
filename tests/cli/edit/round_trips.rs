//! What must hold of an edit by name for any definition in the samples, and for any key.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::sandbox::{Sandbox, seeded};

const MANIFEST: &str = include_str!("../../../Cargo.toml");
const WORKFLOW: &str = r#"# Runs on every push.
name: Check
on:
  pull_request:
  push:
    branches: [main, "release/*"]
env: { RETRIES: 3, MODE: 'it''s fast' }

jobs:
  build:
    timeout-minutes: 45  # slow
    steps:
    - uses: checkout@v4
    - name: Test
      if: ${{ always() }}
      run: |
        make
        make check
    - run: >-
        echo
        done
"#;

/// The keys of [`WORKFLOW`] that hold no others, each with its value.
const WORKFLOW_VALUES: [(&str, &str); 12] = [
    ("on.pull_request", "null"),
    ("name", "Check"),
    ("on.push.branches[0]", "main"),
    ("on.push.branches[1]", "release/*"),
    ("env.RETRIES", "3"),
    ("env.MODE", "it's fast"),
    ("jobs.build.timeout-minutes", "45"),
    ("jobs.build.steps[0].uses", "checkout@v4"),
    ("jobs.build.steps[1].name", "Test"),
    ("jobs.build.steps[1].if", "${{ always() }}"),
    ("jobs.build.steps[1].run", "make\nmake check\n"),
    ("jobs.build.steps[2].run", "echo done"),
];

/// A definition in one of the samples, whose name is its alone.
#[derive(Clone, Debug)]
struct SampleDefinition {
    file: String,
    source: String,
    name: String,
    /// Its whole lines, flush left.
    text: String,
}

fn sample_definitions() -> Vec<SampleDefinition> {
    let sandbox = Sandbox::new();
    let mut definitions = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.file_name().unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        sandbox.put(file, &source);
        let outline = sandbox.ok(&["read", "--outline", file]);
        let symbols = outline["files"][0]["symbols"].as_array().unwrap();
        for symbol in symbols {
            let name = symbol["qualified_name"].as_str().unwrap();
            let is_namesake =
                |other: &&Value| other["name"] == name || other["qualified_name"] == name;
            if symbol["kind"] != "key" && symbols.iter().filter(is_namesake).count() == 1 {
                definitions.push(SampleDefinition {
                    file: file.to_owned(),
                    source: source.clone(),
                    name: name.to_owned(),
                    text: flush_left(&source, symbol),
                });
            }
        }
    }
    definitions.sort_by(|a, b| (&a.file, &a.name).cmp(&(&b.file, &b.name)));
    definitions
}

fn flush_left(source: &str, symbol: &Value) -> String {
    let number = |field: &str| symbol[field].as_u64().unwrap() as usize;
    let lines: Vec<&str> = source.lines().collect();
    let lines = &lines[number("start_line") - 1..number("end_line")];
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
    let moved = lines
        .iter()
        .map(|line| line.strip_prefix(indent).unwrap_or(line));
    moved.collect::<Vec<_>>().join("\n")
}

fn parse(file: &str, text: &str) -> Value {
    if file.ends_with("json") {
        serde_json::from_str(text).unwrap()
    } else {
        toml::from_str(text).unwrap()
    }
}

/// The steps to every string, number and boolean in `value`.
fn leaves(value: &Value) -> Vec<Vec<String>> {
    let members: Vec<(String, &Value)> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        Value::Array(list) => (0..)
            .map(|index: usize| index.to_string())
            .zip(list)
            .collect(),
        _ => return vec![Vec::new()],
    };
    let mut paths = Vec::new();
    for (step, member) in members {
        for rest in leaves(member) {
            paths.push([vec![step.clone()], rest].concat());
        }
    }
    paths
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_definition_takes_its_own_text_and_can_go(
        definition in select(sample_definitions()),
        ending in select(vec!["\n", "\r\n"]),
    ) {
        let SampleDefinition { file, source, name, text } = definition;
        let source = source.replace('\n', ending);
        let sandbox = Sandbox::with(&[(&file, &source)]);
        let address = format!("{file}:{name}");
        sandbox.ok_with(&["edit", &address], text);
        prop_assert_eq!(&sandbox.get(&file), &source);
        // A result that does not parse would be refused.
        sandbox.ok(&["edit", &address, "--delete"]);
        prop_assert!(sandbox.get(&file).len() < source.len());
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_key_takes_its_own_value_and_any_string_and_can_go(
        steps in select(leaves(&parse("toml", MANIFEST))),
        file in select(vec!["c.toml", "c.json"]),
        string in "x[a-c0-9 '\"\\\\#:,=\n\té]{0,8}",
    ) {
        let mut model = parse("toml", MANIFEST);
        let text = if file == "c.toml" { MANIFEST.to_owned() } else { format!("{model:#}") };
        let sandbox = Sandbox::with(&[(file, &text)]);
        let address = format!("{file}:{}", steps.join("."));
        let value = model.pointer_mut(&format!("/{}", steps.join("/"))).unwrap();
        let own = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        sandbox.ok(&["edit", &address, "--new", &own]);
        prop_assert_eq!(sandbox.get(file), text);
        if value.is_string() {
            *value = string.clone().into();
            sandbox.ok(&["edit", &address, "--new", &string]);
            prop_assert_eq!(&parse(file, &sandbox.get(file)), &model);
        }
        sandbox.ok(&["edit", &address, "--delete"]);
        prop_assert_eq!(leaves(&parse(file, &sandbox.get(file))).len(), leaves(&model).len() - 1);
    }

    #[test]
    fn a_yaml_key_takes_its_own_value_and_can_go(
        (key, value) in select(&WORKFLOW_VALUES[..]),
        ending in select(vec!["\n", "\r\n"]),
    ) {
        let text = WORKFLOW.replace('\n', ending);
        let sandbox = Sandbox::with(&[("ci.yml", &text)]);
        let address = format!("ci.yml:{key}");
        sandbox.ok(&["edit", &address, "--new", value]);
        prop_assert_eq!(&sandbox.get("ci.yml"), &text);
        sandbox.ok(&["edit", &address, "--delete"]);
        prop_assert!(sandbox.get("ci.yml").len() < text.len());
    }
}
