//! `at guide`.

use crate::sandbox::{AT, Sandbox};

#[test]
fn the_examples_of_the_guide_run() {
    let sandbox = Sandbox::with(&[(
        "src/app.py",
        "retries = 3\n\ndef fetch_user():\n    pass\n\ndef main():\n    print(\"start\")\n",
    )]);
    sandbox.put("test.sh", "true");
    sandbox.put("serve.sh", "echo listening; sleep 600");
    let guide = String::from_utf8(sandbox.run(&["guide"]).stdout).unwrap();
    let examples: String = guide
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"))
        .collect();
    let script = format!("at() {{ \"$0\" \"$@\"; }}\n{examples}");
    let done = sandbox
        .program("sh", &["-ec", &script, AT])
        .output()
        .unwrap();
    assert!(done.status.success(), "{done:?}");
    assert_eq!(
        sandbox.get("src/app.py"),
        "retries = 5\n\ndef load_user():\n    pass\n\ndef main():\n    print(\"ready\")\n"
    );
    assert_eq!(sandbox.get("docs/notes.md"), "# Notes\n");
}
