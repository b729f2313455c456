//! Any range parses to spans that are in order and read back the same, or gets an error.
#![no_main]

use at::internals::{Part, Spans};

libfuzzer_sys::fuzz_target!(|input: (u64, &str)| {
    let (total, text) = input;
    if let Ok(spans) = text.parse::<Spans>() {
        let mut neighbours = spans.iter().zip(spans.iter().skip(1));
        assert!(neighbours.all(|(earlier, later)| earlier.last < later.first));
        drop(neighbours);
        assert_eq!(spans.to_string().parse(), Ok(spans));
    }
    if let Some(spans) = Part::parse(text).ok().and_then(|part| part.spans(total)) {
        for span in spans.from(total).iter() {
            assert!((1..=span.last).contains(&span.first));
        }
    }
});
