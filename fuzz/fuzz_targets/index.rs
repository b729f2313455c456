//! Any bytes read as a catalog and as its segments, or are found damaged.
#![no_main]

use at::internals::{Catalog, EntryState, FileBlocks, GramQuery, Segment};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(catalog) = Catalog::read(input) else {
        return;
    };
    for folder in 0..catalog.folders() {
        if let Some(summary) = catalog.summary(folder) {
            catalog.folder_attachment(&summary);
        }
        for record in catalog.records(folder).unwrap_or_default() {
            assert!(!record.name.contains(&b'/') && *record.name != *b"..");
            if let EntryState::Folder(inner) = record.state {
                assert!(folder < inner && inner < catalog.folders());
            }
            if let Some(blocks) = record.state.attachment().and_then(FileBlocks::decode) {
                blocks.sizes().count();
            }
        }
    }
    let both = GramQuery::All(vec![GramQuery::Row(1), GramQuery::Row(2)]);
    let query = GramQuery::Any(vec![GramQuery::Row(0), both]);
    for segment in Segment::decode_list(catalog.attachment()) {
        segment.select(input, 0, &query);
        segment.select(input, segment.slabs().saturating_sub(1), &query);
    }
});
