//! Making what is too large fit.

use bstr::ByteSlice;
use serde::Serialize;
use serde_json::Value;

/// However small the budget, this much of one item is shown.
pub(super) const SMALLEST_ITEM: usize = 150;

/// `\u001b`
pub(super) const WIDEST_ESCAPE: usize = 6;

/// Fields that are useless unless whole.
const KEPT_WHOLE: [&str; 5] = ["path", "tag", "code", "id", "log"];

/// Divides `total` so that no want is overfilled and the rest get equal parts.
pub fn fair_shares(wants: &[usize], total: usize) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..wants.len()).collect();
    smallest_first.sort_by_key(|&index| wants[index]);
    let (mut shares, mut left) = (vec![0; wants.len()], total);
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = wants[index].min(left / (wants.len() - served));
        left -= shares[index];
    }
    shares
}

pub(super) fn json_width(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        ..0x20 => WIDEST_ESCAPE,
        _ => 1,
    }
}

pub(super) fn write_json(body: &mut Vec<u8>, value: &impl Serialize) {
    let start = body.len();
    if serde_json::to_writer(&mut *body, value).is_err() {
        body.truncate(start);
        body.extend(b"null");
    }
}

pub(super) fn json_len(value: &Value) -> usize {
    value.to_string().len()
}

/// Ever tighter caps for [`shorten`], starting from `room`.
pub(super) fn caps(room: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(room.max(16)), |cap| (*cap > 16).then(|| cap - cap / 8))
}

/// Shortens every string to about `cap` bytes, and every list in proportion.
pub(super) fn shorten(value: &mut Value, cap: usize) {
    match value {
        Value::String(text) => shorten_text(text, cap),
        Value::Array(items) => {
            items.truncate((cap / 16).max(1));
            items.iter_mut().for_each(|item| shorten(item, cap));
        }
        Value::Object(fields) => {
            let clippable = fields
                .iter_mut()
                .filter(|(name, _)| !KEPT_WHOLE.contains(&name.as_str()));
            clippable.for_each(|(_, field)| shorten(field, cap));
        }
        _ => {}
    }
}

pub(super) fn shorten_text(text: &mut String, cap: usize) {
    if text.len() > cap {
        text.truncate(text.floor_char_boundary(cap.saturating_sub('…'.len_utf8())));
        text.push('…');
    }
}

pub(super) fn json_to_fit(body: &mut Vec<u8>, whole: &[u8], room: usize) {
    let mut value = serde_json::from_slice(whole).unwrap_or_default();
    for cap in caps(room) {
        shorten(&mut value, cap);
        if json_len(&value) <= room {
            break;
        }
    }
    write_json(body, &value);
}

pub(super) fn text_to_fit(body: &mut Vec<u8>, whole: &[u8], room: usize) {
    const MARK: &[u8] = "…\n".as_bytes();
    let ends = whole.char_indices().map(|(_, end, _)| end);
    let end = ends
        .take_while(|end| end + MARK.len() <= room)
        .last()
        .unwrap_or(0);
    body.extend([&whole[..end], MARK].concat());
}
