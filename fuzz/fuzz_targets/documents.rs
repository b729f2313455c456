//! Any archive or office file gives texts or errors, and no member's name leads out of it.
#![no_main]

use std::io::{self, Cursor, Read, Write};
use std::ops::ControlFlow;
use std::path::{Component, Path};

use at::internals::each_text;
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

/// The product's own limit on unpacking takes seconds to reach.
const MAX_TEXT_BYTES: u64 = 1 << 20;
/// Starts a member in an input that stands for a zip file. Its name is the rest of the line.
const MEMBER_MARK: &str = "=== ";

/// A zip file of the members that `text` lists. A mutated zip file would seldom pass its checksums.
fn zipped(text: &str) -> Option<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for member in text.strip_prefix(MEMBER_MARK)?.split(MEMBER_MARK) {
        let (name, content) = member.split_once('\n')?;
        writer.start_file(name, options).ok()?;
        writer.write_all(content.as_bytes()).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let listed = str::from_utf8(input).ok().and_then(zipped);
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(listed.as_deref().unwrap_or(input)).unwrap();

    let name = Path::new("input");
    each_text(file, name, Path::new(""), &|_| true, &mut |text| {
        if let Ok(text) = text {
            assert!(text.shown.starts_with(name));
            let mut parts = text.shown.components();
            assert!(parts.all(|part| matches!(part, Component::Normal(_))));
            // A damaged member may fail at any byte.
            let _ = io::copy(&mut text.reader.take(MAX_TEXT_BYTES), &mut io::sink());
        }
        ControlFlow::Continue(())
    });
});
