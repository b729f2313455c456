//! `at schema`, and the tool list of `at mcp`.

use serde_json::{Value, json};

use crate::client::Mcp;
use crate::sandbox::{Sandbox, snapshot};

fn schemas(flags: &[&str]) -> Vec<Value> {
    serde_json::from_slice(&Sandbox::new().run(&[&["schema"], flags].concat()).stdout).unwrap()
}

#[test]
fn the_tool_list_follows_the_policy() {
    let names = |flags| {
        schemas(flags)
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(&["--tools", "pwd,stat,run"]), ["stat", "pwd"]);
    assert_eq!(
        names(&["--tools", "stat,write,todo,run", "--shell", "--read-only"]),
        ["stat", "todo"]
    );
    assert_eq!(names(&["run"]), ["run"]);
    let sandbox = Sandbox::new();
    let mut client = Mcp::start(&sandbox, &["--shell"]);
    client.ask("tools/list", json!({}));
    assert_eq!(
        client.receive()["result"]["tools"],
        json!(schemas(&["--shell"]))
    );
}

#[test]
fn a_schema_for_mcp() {
    snapshot!(format!("{:#}", schemas(&["todo"])[0]));
}

#[test]
fn a_schema_for_openai() {
    snapshot!(format!("{:#}", schemas(&["todo", "--format", "openai"])[0]));
}

#[test]
fn a_schema_for_anthropic_has_the_same_arguments_as_for_mcp() {
    let mcp = schemas(&["todo"]).remove(0);
    let wanted = json!({"name": "todo", "description": mcp["description"], "input_schema": mcp["inputSchema"]});
    assert_eq!(schemas(&["todo", "--format", "anthropic"]), [wanted]);
}

/// Checks what OpenAI's strict mode asks of each object in `schema`.
fn assert_strict(schema: &Value) {
    if let Some(items) = schema.get("items") {
        assert_strict(items);
    }
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(schema["additionalProperties"], false, "{schema}");
        assert_eq!(schema["required"], json!(Vec::from_iter(properties.keys())));
        for property in properties.values() {
            assert_strict(property);
        }
    }
}

#[test]
fn every_schema_for_openai_is_strict() {
    for tool in schemas(&["--shell", "--format", "openai"]) {
        assert_eq!(tool["function"]["strict"], true);
        assert_strict(&tool["function"]["parameters"]);
    }
}

#[test]
fn annotations_follow_how_the_server_was_started() {
    let reads = |open_world| json!({"readOnlyHint": true, "openWorldHint": open_world});
    let writes = |open_world| json!({"readOnlyHint": false, "openWorldHint": open_world, "destructiveHint": true});
    let cases: [(&str, &[&str], Value); 5] = [
        ("a search", &["grep"], reads(false)),
        ("a change", &["rm"], writes(false)),
        ("a download that may be saved", &["fetch"], writes(true)),
        ("one that may not", &["fetch", "--read-only"], reads(true)),
        ("a command", &["run", "--shell"], writes(true)),
    ];
    for (case, flags, wanted) in cases {
        assert_eq!(schemas(flags)[0]["annotations"], wanted, "{case}");
    }
}

#[test]
fn schemas_are_described_in_json_terms() {
    for tool in schemas(&["--shell"]) {
        let properties = tool["inputSchema"]["properties"].as_object().unwrap();
        for part in properties.values().chain([&tool]) {
            let description = part["description"].as_str().unwrap();
            assert!(
                !description.is_empty()
                    && !description.contains("--")
                    && !description.contains("stdin"),
                "{tool}"
            );
        }
        assert!(
            properties
                .values()
                .all(|property| property["type"].is_string()),
            "{tool}"
        );
    }
}

#[test]
fn the_tool_list_and_the_guide_are_cheap() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let tokens = |args: &[&str]| {
        tokenizer
            .encode_ordinary(str::from_utf8(&Sandbox::new().run(args).stdout).unwrap())
            .len()
    };
    let budgets: [(&[&str], usize); 3] = [
        (&["schema"], 3500),
        (
            &["schema", "--tools=read,edit,grep,find,glob,ls,todo,fetch"],
            2200,
        ),
        (&["guide"], 700),
    ];
    for (args, budget) in budgets {
        assert!(
            (100..=budget).contains(&tokens(args)),
            "{args:?} takes {} tokens",
            tokens(args)
        );
    }
}
