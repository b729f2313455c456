//! Any input on the stdin of `edit` parses and is placed, or gets an error.
#![no_main]

use agent_tools_fuzz::{WORKSPACE, plan};
use at::internals::{ChangeOptions, Script, Selectors, edit_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(script) = Script::parse(input, &Selectors::default(), &|_| false) else {
        return;
    };
    for name in ["f", "g", "e"] {
        let _ = edit_file(
            &mut plan(),
            &WORKSPACE.resolve(name).unwrap(),
            &script,
            ChangeOptions {
                force: true,
                encoding: None,
            },
        );
    }
});
