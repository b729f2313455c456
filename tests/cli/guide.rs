//! `at guide`.

use crate::sandbox::{AT, Sandbox};

const APP: &str =
    "retries = 3\n\ndef fetch_user():\n    pass\n\ndef main():\n    print(\"start\")\n";
const PACKAGE: &str = r#"{"version": "1.0.0", "scripts": {"test": "sh test.sh"}}"#;

#[test]
fn the_examples_of_the_guide_run() {
    let sandbox = Sandbox::with(&[
        ("src/app.py", APP),
        ("src/report.py", "def report(task):\n    fetch_user()\n"),
        ("package.json", PACKAGE),
        ("test.sh", "touch tested"),
    ]);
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
        "retries = 5\n\ndef load_user():\n    return None\n\ndef main():\n    print(\"ready\")\n"
    );
    assert_eq!(
        sandbox.get("package.json"),
        PACKAGE.replace("1.0.0", "2.6.0")
    );
    assert_eq!(sandbox.get("NOTES.md"), "# Notes\n");
    assert_eq!(sandbox.get("tested"), "");
}

#[test]
fn the_schemas_list_the_flags_of_the_guide() {
    let sandbox = Sandbox::new();
    let guide = String::from_utf8(sandbox.run(&["guide"]).stdout).unwrap();
    let schemas = String::from_utf8(sandbox.run(&["schema", "--shell"]).stdout).unwrap();
    for word in guide.split(|c: char| !c.is_alphabetic() && c != '-') {
        let name = match word {
            "-" | "--help" => continue,
            "-i" => "ignore_case",
            "-q" => "quiet",
            "-w" => "word",
            _ if word.starts_with('-') => word.trim_start_matches('-'),
            _ => continue,
        };
        assert!(schemas.contains(&format!(r#""{name}":{{"#)), "{word}");
    }
}
