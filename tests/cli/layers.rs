//! Modules import only from those below them in the table of `docs/architecture.md`.

use std::fs;
use std::path::Path;

#[test]
fn no_module_imports_from_above() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(project.join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| module"))
        .skip(2)
        .take_while(|line| !line.is_empty());
    let layers: Vec<_> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    let imports = regex::Regex::new(r"crate::(\w+)").unwrap();
    for file in ignore::Walk::new(project.join("src"))
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let path = file.path().strip_prefix(project.join("src")).unwrap();
        let module = path
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if ["lib", "main", "internals"].contains(&module) {
            continue;
        }
        let above = &layers[..layers
            .iter()
            .position(|layer| *layer == module)
            .expect("a module in the table")];
        for import in imports.captures_iter(&fs::read_to_string(file.path()).unwrap()) {
            assert!(
                !above.contains(&&import[1]),
                "{} imports from {}",
                path.display(),
                &import[1]
            );
        }
    }
}
