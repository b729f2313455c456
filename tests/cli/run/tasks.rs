//! `task`.

use serde_json::json;

use crate::sandbox::{AT, Sandbox};

#[test]
fn a_task_gets_its_prompt_as_data() {
    let mut sandbox = Sandbox::new();
    sandbox.fails("not_configured", &["task", "verifier", "check"]);
    sandbox.configure(
        r#"agents.default.command = ["sh", "-c", "cat; echo \"|$AT_READ_ONLY|$AT_AGENT\""]"#,
    );
    let answer = |kind, prompt| {
        sandbox.ok(&["task", kind, prompt])["output"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(answer("default", "`a` $(b)").starts_with("`a` $(b)||task-"));
    assert!(answer("verifier", "the parser").contains("check:\nthe parser\n|1|task-"));
    assert_ne!(
        answer("default", "x"),
        answer("default", "x"),
        "each task has its own label"
    );
    assert!(answer("default", &"long\n".repeat(20_000)).len() < 24_000);
    assert!(
        sandbox.fails("not_configured", &["task", "other", "x"])["hints"][0]
            .to_string()
            .contains("default")
    );
}

#[test]
fn tasks_nest_only_so_deep() {
    let mut sandbox = Sandbox::new();
    sandbox.configure(&format!(
        "agents.default.command = {}",
        json!([AT, "task", "default", "again"])
    ));
    let reply = sandbox.ok(&["task", "default", "go"]);
    assert!(
        reply["exit_code"] == 3 && reply["output"].as_str().unwrap().contains("nested 3 deep"),
        "{reply}"
    );
}
