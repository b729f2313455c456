//! Writing a JSON object a piece at a time, so that a long reply never has to be held whole.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Map, Serializer, Value};

/// Writes `value`, or `null` if it has no JSON form.
pub(super) fn write_value(target: &mut Vec<u8>, value: &impl Serialize) {
    let start = target.len();
    if serde_json::to_writer(&mut *target, value).is_err() {
        target.truncate(start);
        target.extend(b"null");
    }
}

/// Writes `"name":`.
pub(super) fn write_name(target: &mut Vec<u8>, name: &str) {
    write_value(target, &name);
    target.push(b':');
}

/// Writes `"name":value,`. Every object that is written in pieces has a last member of its own.
pub(super) fn write_member(target: &mut Vec<u8>, name: &str, value: &impl Serialize) {
    write_name(target, name);
    write_value(target, value);
    target.push(b',');
}

/// Writes each field of `object` as a member.
pub(super) fn write_members(target: &mut Vec<u8>, object: &impl Serialize) {
    for (name, value) in &fields_of(object) {
        write_member(target, name, value);
    }
}

/// The fields of a struct; none for any other value.
fn fields_of(object: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(object) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// Writes `text` as a part of a string, escaped but not quoted.
pub(super) fn write_string_part(target: &mut Vec<u8>, text: &str) {
    // Writing to a `Vec` cannot fail.
    let _ = text.serialize(&mut Serializer::with_formatter(target, NoQuotes));
}

/// The bytes that `value` takes.
pub(super) fn length(value: &impl Serialize) -> usize {
    let mut bytes = Vec::new();
    write_value(&mut bytes, value);
    bytes.len()
}

/// Leaves out the quotes round a string.
struct NoQuotes;

impl Formatter for NoQuotes {
    fn begin_string<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        Ok(())
    }

    fn end_string<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        Ok(())
    }
}
