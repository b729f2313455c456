//! Any input parses as a patch and is placed, or gets an error.
#![no_main]

use at::change::{Options, patch};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(mut sections) = patch::parse(input) {
        let _ = patch::apply(
            &mut agent_tools_fuzz::plan(),
            &mut sections,
            Options::default(),
        );
    }
});
