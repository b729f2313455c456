//! Any range parses to spans that are in order and read back the same, or gets an error.
#![no_main]

use at::tools::read::select::{Selection, Spans};

libfuzzer_sys::fuzz_target!(|input: (u64, &str)| {
    let (total, text) = input;
    if let Ok(spans) = text.parse::<Spans>() {
        assert!(spans.0.windows(2).all(|pair| pair[0].last < pair[1].first));
        assert_eq!(spans.to_string().parse(), Ok(spans));
    }
    if let Some(Ok(selection)) = Selection::from_suffix(text) {
        assert!(
            selection
                .spans(total)
                .from(total)
                .0
                .iter()
                .all(|span| (1..=span.last).contains(&span.first))
        );
    }
});
