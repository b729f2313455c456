//! Splicing any notebook gives a notebook with just that cell changed.
#![no_main]

use at::internals::{CellType, Notebook};

fn sources(text: &str) -> Vec<String> {
    Notebook::parse(text, "spliced")
        .unwrap()
        .cells()
        .iter()
        .map(|cell| cell.source.clone())
        .collect()
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, source) = input.split_once('\0').unwrap_or((input, "new\nlines"));
    let Ok(notebook) = Notebook::parse(text, "input") else {
        return;
    };
    let (old, new) = (sources(text), [source.to_owned()]);
    assert_eq!(
        sources(&notebook.inserting(old.len(), CellType::Code, source)),
        [&old[..], &new].concat()
    );
    for (index, cell) in notebook.cells().iter().enumerate() {
        let (before, after) = (&old[..index], &old[index + 1..]);
        assert_eq!(sources(&notebook.deleting(cell)), [before, after].concat());
        assert_eq!(
            sources(&notebook.inserting(index, CellType::Raw, source)),
            [before, &new, &old[index..]].concat()
        );
        for kind in [CellType::Code, CellType::Markdown] {
            assert_eq!(
                sources(&notebook.replacing(cell, kind, source)),
                [before, &new, after].concat()
            );
        }
        cell.outputs();
    }
});
