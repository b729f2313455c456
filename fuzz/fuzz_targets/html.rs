//! Any page gives Markdown or an error, and every link target is a part of that Markdown.
#![no_main]

use std::time::{Duration, Instant};

use at::internals::{PageScope, convert_html};

libfuzzer_sys::fuzz_target!(|html: &str| {
    let address = "https://example.org/a/b".parse().unwrap();
    let deadline = Instant::now() + Duration::from_secs(10);
    for scope in [PageScope::Main, PageScope::Whole] {
        let Ok(page) = convert_html(html, &address, scope, deadline) else {
            continue;
        };
        for target in page.targets {
            assert!(page.markdown.get(target.range).is_some());
        }
    }
});
