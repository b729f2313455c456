//! In any source file, every definition and use lies within the text. The first line names the file.
#![no_main]

use std::path::Path;

use at::internals::{Syntax, check};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (name, source) = input.split_once('\n').unwrap_or(("a.c", input));
    let path = Path::new(name);
    check(path, "", source);
    let Ok(syntax) = Syntax::parse(path, source) else {
        return;
    };
    for symbol in syntax.outline().all() {
        let extent = symbol.extent;
        assert!(source.get(extent.comment_start..extent.end).is_some());
        assert!(source.get(extent.decorators_start..extent.start).is_some());
        assert!(source.get(extent.start..extent.end).is_some());
        assert!(symbol.start_line <= symbol.end_line);
    }
    for symbol in syntax.outline().all().iter().take(3) {
        let _ = syntax.outline().find_loosely(&symbol.qualified_name, name);
        for found in syntax.uses(&symbol.name) {
            assert_eq!(source[found.bytes], symbol.name);
        }
    }
});
