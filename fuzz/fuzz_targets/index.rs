//! Any bytes read as a catalog and as its segments, or are found damaged.
#![no_main]

use at::search::index::{Catalog, Query, Standing};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(catalog) = Catalog::read(input) else {
        return;
    };
    for folder in 0..catalog.folders() {
        catalog
            .summary(folder)
            .map(|summary| summary.columns().count());
        for record in catalog.records(folder).into_iter().flatten() {
            assert!(!record.name.contains(&b'/') && *record.name != *b"..");
            if let Standing::Folder(inner) = record.standing {
                assert!(folder < inner && inner < catalog.folders());
            }
        }
    }
    let query = Query::Any(vec![
        Query::Row(0),
        Query::All(vec![Query::Row(1), Query::Row(2)]),
    ]);
    for segment in &catalog.segments {
        segment.select(input, 0, &query);
        segment.select(input, segment.slabs().saturating_sub(1), &query);
    }
});
