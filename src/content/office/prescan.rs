//! A first pass over a workbook's parts, in constant memory.
//!
//! The library that reads the cells has no limits of its own, so it is given only parts that have
//! passed here. It would also read a whole sheet again for its links, and again for its merged cells.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::grid::{NAMED_RANGES, Position, first_position};
use super::package::Package;
use super::xml::{attribute_in, damaged_part};
use crate::content::archive::too_large;
use crate::units;

/// The longest tag or text. A cell holds at most 32,767 characters.
const MAX_TOKEN_BYTES: u64 = 1 << 20;
/// About what the library takes for an element of the styles, without its strings.
const STYLE_BYTES: usize = 300;
const MAX_STYLES_BYTES: usize = 400 << 20;
/// About what one link takes to hold, without its address.
const LINK_BYTES: usize = 64;

/// What a sheet says about its cells, after them.
#[derive(Default)]
pub(super) struct SheetRanges {
    /// The first of the merged ranges, such as `B2:C2`.
    pub merged: Vec<String>,
    pub merged_count: usize,
    /// The address that a cell links to.
    pub links: HashMap<Position, String>,
}

/// Reads the ranges of the sheet in `part`, and counts its elements against the limit.
pub(super) fn scan_sheet(package: &Package, part: &str) -> io::Result<SheetRanges> {
    let addresses = package.addresses_in(part)?;
    let mut ranges = SheetRanges::default();
    visit_tags(package, part, |tag| {
        let attribute = |name| attribute_in(tag.attributes_raw(), name, false).unwrap_or_default();
        match tag.local_name().into_inner() {
            "mergeCell" => {
                ranges.merged_count += 1;
                if ranges.merged.len() < NAMED_RANGES {
                    ranges.merged.push(attribute("ref").into_owned());
                }
            }
            "hyperlink" => {
                if let Some(address) = addresses.get(&*attribute("id"))
                    && let Some(position) = first_position(&attribute("ref"))
                {
                    package.count_text(LINK_BYTES + address.len())?;
                    ranges.links.insert(position, address.clone());
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(ranges)
}

/// The library copies a font's name and a number's format into each style that uses them.
pub(super) fn check_styles(package: &Package) -> io::Result<()> {
    for part in package.part_names() {
        // That is how the library finds the part.
        if !part.to_ascii_lowercase().ends_with("/styles.xml") {
            continue;
        }
        let mut elements: usize = 0;
        let mut longest_string = 0;
        visit_tags(package, part, |tag| {
            elements += 1;
            if matches!(tag.local_name().into_inner(), "name" | "numFmt") {
                longest_string = longest_string.max(tag.len());
            }
            if elements.saturating_mul(STYLE_BYTES + longest_string) > MAX_STYLES_BYTES {
                return Err(too_large(format!("{part} has too many styles to hold")));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Hands each start tag of `part` to `visit`.
fn visit_tags(
    package: &Package,
    part: &str,
    mut visit: impl FnMut(&BytesStart) -> io::Result<()>,
) -> io::Result<()> {
    let content = BufReader::new(package.open(part)?);
    let mut reader = Reader::from_reader(content.take(MAX_TOKEN_BYTES));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_TOKEN_BYTES);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            let limit = units::size(MAX_TOKEN_BYTES);
            return Err(too_large(format!(
                "{part} has a tag or a text above the limit of {limit}"
            )));
        }
        match event.map_err(|why| damaged_part(part, why))? {
            Event::Start(tag) | Event::Empty(tag) => {
                package.count_xml_elements(1)?;
                visit(&tag)?;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
