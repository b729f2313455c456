//! After a tolerant match, only the characters that differ between the old and the new text are
//! rewritten. The others stay as the file spells them.

use similar::DiffTag;

use super::characters::Characters;
use super::rung::{Blanks, Rung};
use crate::content::lines::{self, Line};

/// `new`, with each character that it shares with `old` as `found` has it.
pub(super) fn keep_in_part(found: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let units = |text| Characters::Accents.units(text).collect::<Vec<_>>();
    merge(&units(found), &units(old), &units(new))
}

/// Like [`keep_in_part`] for lines that matched on `rung`, where `new` is indented as the file is.
///
/// Each line of the result ends in LF.
pub(super) fn keep_in_lines(rung: Rung, found: &[Line], old: &[Line], new: &[Vec<u8>]) -> Vec<u8> {
    let closed = |body: &[u8]| [body, b"\n"].concat();
    let old_line = |(found, old): (&Line, &Line)| {
        if rung.is_shifted() && !old.is_blank() {
            closed(&[found.indent(), old.unindented()].concat())
        } else {
            closed(old.body)
        }
    };
    let old: Vec<u8> = found.iter().zip(old).flat_map(old_line).collect();
    let found: Vec<u8> = found.iter().flat_map(|line| closed(line.body)).collect();
    let new: Vec<u8> = new.iter().flat_map(|body| closed(body)).collect();
    if found == old {
        return new;
    }
    let units = |text| line_units(text, rung.blanks);
    merge(&units(&found), &units(&old), &units(&new))
}

/// The units of closed lines. Trailing blanks, if they were overlooked, are part of the line's ending.
fn line_units(text: &[u8], blanks: Blanks) -> Vec<&[u8]> {
    let mut units = Vec::new();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let length = match blanks {
            Blanks::Exact => Line::new(line).body.len(),
            Blanks::Trailing | Blanks::Indentation => line.trim_ascii_end().len(),
        };
        let (body, ending) = line.split_at(length);
        units.extend(Characters::Accents.units(body));
        units.push(ending);
    }
    units
}

/// `found` and `old` match unit for unit.
fn merge(found: &[&[u8]], old: &[&[u8]], new: &[&[u8]]) -> Vec<u8> {
    if found.len() != old.len() {
        return new.concat();
    }
    let mut text = Vec::new();
    for op in lines::differences(old, new) {
        let units = match op.tag() {
            DiffTag::Equal => &found[op.old_range()],
            _ => &new[op.new_range()],
        };
        text.extend(units.concat());
    }
    text
}
