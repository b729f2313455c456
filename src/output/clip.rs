//! The last resort for what is too large: cutting its texts short.

use bstr::ByteSlice;
use serde::Serialize;
use serde_json::Value;

use super::json;

/// However small the budget, this much of one item is shown.
pub(super) const SMALLEST_ITEM: usize = 150;

/// No text is cut shorter than this, which leaves ids and tags whole.
const SHORTEST_TEXT: usize = 24;

/// A list counts as a text with this many bytes for each item.
const BYTES_PER_ITEM: usize = 16;

const ELLIPSIS: &str = "…";

/// Divides `total` so that no want is overfilled and the rest get equal parts.
pub fn fair_shares(wants: &[usize], total: usize) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..wants.len()).collect();
    smallest_first.sort_by_key(|&index| wants[index]);
    let mut shares = vec![0; wants.len()];
    let mut left = total;
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = wants[index].min(left / (wants.len() - served));
        left -= shares[index];
    }
    shares
}

/// Ever smaller lengths to try with [`shorten`], starting from `room`. So the longest texts are
/// cut first, and a short one such as a path only if nothing else helps.
pub(super) fn lengths_to_try(room: usize) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut length = room;
    while length > SHORTEST_TEXT {
        lengths.push(length);
        length -= length / 8;
    }
    lengths.push(SHORTEST_TEXT);
    lengths
}

/// Shortens every string in `value` to `length` bytes, and every list in proportion.
pub(super) fn shorten(value: &mut Value, length: usize) {
    match value {
        Value::String(text) => shorten_text(text, length),
        Value::Array(items) => {
            shorten_list(items, length);
            for item in items {
                shorten(item, length);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten(field, length);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Drops the items that go beyond a text of `length` bytes.
pub(super) fn shorten_list<T>(items: &mut Vec<T>, length: usize) {
    items.truncate((length / BYTES_PER_ITEM).max(1));
}

/// Shortens `text` to `length` bytes, with an ellipsis.
pub(super) fn shorten_text(text: &mut String, length: usize) {
    if text.len() > length {
        text.truncate(text.floor_char_boundary(length.saturating_sub(ELLIPSIS.len())));
        text.push_str(ELLIPSIS);
    }
}

/// `item` as JSON that is shortened until it takes at most `room` bytes.
pub(super) fn json_within(item: &impl Serialize, room: usize) -> Value {
    let mut value = serde_json::to_value(item).unwrap_or_default();
    for length in lengths_to_try(room) {
        shorten(&mut value, length);
        if json::length(&value) <= room {
            break;
        }
    }
    value
}

/// The start of `text`, with an ellipsis and a newline, in at most `room` bytes.
pub(super) fn text_within(text: &[u8], room: usize) -> Vec<u8> {
    let mark = format!("{ELLIPSIS}\n");
    let mut kept = 0;
    for (_, end, _) in text.char_indices() {
        if end + mark.len() > room {
            break;
        }
        kept = end;
    }
    [&text[..kept], mark.as_bytes()].concat()
}
