//! Any input parses as a patch and is placed, or gets an error.
#![no_main]

use at::internals::{ChangeOptions, ParseOptions, apply_patch, parse_patch};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(sections) = parse_patch(input, &ParseOptions::default()) {
        let _ = apply_patch(
            &mut agent_tools_fuzz::plan(),
            sections,
            ChangeOptions::default(),
        );
    }
});
