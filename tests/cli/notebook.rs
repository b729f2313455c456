//! Reading, changing and searching Jupyter notebooks.

use at::internals::{CellType, Notebook};
use proptest::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, seeded, snapshot};

/// JSON as Jupyter writes it.
fn saved(book: &Value) -> String {
    let mut bytes = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b" ");
    book.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, formatter,
    ))
    .unwrap();
    String::from_utf8(bytes).unwrap() + "\n"
}

fn study() -> Value {
    let log: Vec<_> = (1..=30).map(|n| format!("10%\repoch {n}\n")).collect();
    let outputs = json!([
        {"name": "stdout", "output_type": "stream", "text": log},
        {"data": {"image/png": "A".repeat(5000), "text/plain": ["<Figure>"]}, "metadata": {}, "output_type": "display_data"},
        {"ename": "KeyError", "evalue": "'x'", "output_type": "error", "traceback": ["\u{1b}[31mline 2\u{1b}[0m"]},
    ]);
    let cells = json!([
        {"cell_type": "markdown", "id": "intro", "metadata": {}, "source": ["# Café\n", "notes"]},
        {"cell_type": "code", "execution_count": 1, "id": "fit", "metadata": {"tags": ["slow"]}, "outputs": outputs,
            "source": ["x = \"a\"\n", "plot(x)"]},
    ]);
    json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
}

fn workspace() -> Sandbox {
    Sandbox::with(&[("n.ipynb", &saved(&study()))])
}

#[test]
fn cells_are_read_with_their_outputs_summarised() {
    snapshot!(workspace().session(&[
        "read n.ipynb",
        "read n.ipynb --limit 1",
        "read n.ipynb:9",
        "read n.ipynb:1-3",
        "read n.ipynb --cells 3",
        "grep plot|notes n.ipynb",
    ]));
}

#[test]
fn the_numbers_that_only_python_writes_are_read_and_kept() {
    let mut book = study();
    book["metadata"]["best"] = json!("<Infinity>");
    book["cells"][1]["outputs"][1]["data"]["application/json"] = json!(["<NaN>", "<-Infinity>"]);
    book["cells"][0]["source"] = json!(["say \"NaN\" \\", "notes"]);
    let text = saved(&book)
        .replace("\"<", "")
        .replace(">\"", "")
        .replace("Figure", "\"Figure\"");
    let ws = Sandbox::with(&[("n.ipynb", &text)]);

    let cells = &ws.ok(&["read", "n.ipynb"])["files"][0]["cells"];
    assert_eq!(cells[0]["source"], "say \"NaN\" \\notes");
    assert_eq!(cells[1]["outputs"][1]["text"], "Figure");
    ws.ok(&[
        "notebook", "n.ipynb", "insert", "--type", "raw", "--source", "x",
    ]);
    ws.ok(&["notebook", "n.ipynb", "delete", "--cell", "3"]);
    assert_eq!(ws.get("n.ipynb"), text);
}

#[test]
fn a_hit_carries_its_cell() {
    assert_eq!(workspace().ok(&["grep", "plot"])["matches"][0]["cell"], 2);
}

#[test]
fn replacing_code_clears_only_its_own_outputs() {
    let ws = workspace();
    ws.ok_with(
        &["notebook", "n.ipynb", "replace", "--cell", "fit"],
        "y = 1\r\nplot(y)\r\n",
    );
    let mut expected = study();
    let cell = &mut expected["cells"][1];
    cell["source"] = json!(["y = 1\n", "plot(y)"]);
    cell["outputs"] = json!([]);
    cell["execution_count"] = Value::Null;
    assert_eq!(ws.get("n.ipynb"), saved(&expected));
}

#[test]
fn a_cell_that_changes_type_keeps_its_id_and_metadata() {
    let ws = workspace();
    ws.ok(&[
        "notebook", "n.ipynb", "replace", "--cell", "2", "--type", "raw", "--source", "",
    ]);
    let mut expected = study();
    expected["cells"][1] =
        json!({"cell_type": "raw", "id": "fit", "metadata": {"tags": ["slow"]}, "source": []});
    assert_eq!(ws.get("n.ipynb"), saved(&expected));
}

#[test]
fn ids_exist_only_from_format_4_5() {
    for (minor, has_id) in [(4, false), (5, true)] {
        let empty = json!({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": minor});
        let ws = Sandbox::with(&[("n.ipynb", &saved(&empty))]);
        ws.ok(&["notebook", "n.ipynb", "insert", "--source", "pass"]);
        assert_eq!(
            ws.ok(&["read", "n.ipynb"])["files"][0]["cells"][0]["id"].is_string(),
            has_id
        );
    }
}

#[test]
fn a_change_that_cannot_be_made_changes_nothing() {
    let ws = workspace();
    ws.put("cut.ipynb", &saved(&study())[..90]);
    ws.put("old.ipynb", r#"{"nbformat": 3, "worksheets": []}"#);
    ws.put("a.txt", "words");
    ws.fails(
        "out_of_range",
        &["notebook", "n.ipynb", "delete", "--cell", "0"],
    );
    ws.fails(
        "not_found",
        &["notebook", "n.ipynb", "delete", "--cell", "fti"],
    );
    ws.fails("usage", &["notebook", "n.ipynb", "delete"]);
    ws.fails("usage", &["notebook", "n.ipynb", "replace", "--cell", "1"]);
    ws.fails(
        "invalid_input",
        &["notebook", "cut.ipynb", "delete", "--cell", "1"],
    );
    ws.fails(
        "invalid_input",
        &["notebook", "a.txt", "delete", "--cell", "1"],
    );
    ws.fails("invalid_input", &["read", "cut.ipynb"]);
    ws.fails("unsupported", &["read", "old.ipynb"]);
}

#[test]
fn several_notebooks_go_on_by_cell() {
    let ws = workspace();
    ws.put("m.ipynb", saved(&study()));
    let reply = ws.ok(&["read", "n.ipynb", "m.ipynb", "--limit", "1"]);
    assert_eq!(
        reply["next"]["paths"],
        json!(["n.ipynb:cells=2-", "m.ipynb:cells=2-"])
    );
    assert_eq!(
        ws.ok(&["read", "n.ipynb:cells=2-"])["files"][0]["cells"][0]["id"],
        "fit"
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn inserting_and_deleting_a_cell_restores_every_byte(source in "(?s).{0,30}", index in 0..3_usize, layout in 0..4_usize) {
        let jupyter = saved(&study());
        let layouts = [jupyter.replace('\n', "\r\n"), jupyter.replace('é', "\\u00e9"), study().to_string(), jupyter];
        let before = &layouts[layout];
        let grown = Notebook::parse(before, "n").unwrap().inserting(index, CellType::Code, &source);
        let notebook = Notebook::parse(&grown, "n").unwrap();
        prop_assert_eq!(&notebook.cells()[index].source, &source);
        prop_assert_eq!(&notebook.deleting(&notebook.cells()[index]), before);
    }
}

#[test]
fn a_cell_above_the_budget_comes_in_parts() {
    let source = "é = 1\n".repeat(900);
    let cell = json!({"cell_type": "code", "source": source, "outputs": []});
    let ws = Sandbox::with(&[("n.ipynb", &saved(&json!({"cells": [cell, cell]})))]);
    assert_eq!(
        ws.pages_joined(
            &["read", "n.ipynb", "--max-bytes", "2000"],
            "cells",
            "source"
        ),
        source.repeat(2)
    );
}

#[test]
fn a_rich_output_stands_in_for_the_name_of_its_class() {
    let data =
        json!({"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": "**42**"});
    let cell = json!({"cell_type": "code", "source": "", "outputs": [{"output_type": "display_data", "data": data}]});
    let ws = Sandbox::new();
    let wide = format!("\u{feff}{}", json!({"cells": [cell]}));
    ws.put(
        "n.ipynb",
        wide.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        ws.ok(&["read", "n.ipynb"])["files"][0]["cells"][0]["outputs"][0]["text"],
        "**42**"
    );
}
