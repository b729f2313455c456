//! Any input parses as a patch and is placed, or gets an error.
#![no_main]

use at::change::parse::{ParseOptions, parse};
use at::change::{Options, patch};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(sections) = parse(input, &ParseOptions::default()) {
        let _ = patch::apply(&mut agent_tools_fuzz::plan(), sections, Options::default());
    }
});
