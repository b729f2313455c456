//! An item of a list whose text is too long to hold, and so follows piece by piece.
//! This is for output without a budget.

use serde::Serialize;

use super::json;
use super::reply::Output;
use super::text::{Render, Text};

impl Output<'_> {
    /// Starts an item of the open list with the fields of `head`, and then the string field `name`.
    pub fn begin_long_item(&mut self, head: &(impl Serialize + Render), name: &str) {
        let earlier = self.list_length.unwrap_or(0);
        self.list_length = Some(earlier + 1);
        if !self.is_json() {
            self.text(|text| head.render(text));
            return;
        }
        self.append(|body| {
            if earlier > 0 {
                body.push(b',');
            }
            body.push(b'{');
            json::write_members(body, head);
            json::write_name(body, name);
            body.push(b'"');
        });
    }

    /// Adds a piece to the long item: `content` as JSON, and what `render` writes as text.
    pub fn extend_long_item(&mut self, content: &str, render: impl FnOnce(&mut Text)) {
        if self.is_json() {
            self.append(|body| json::write_string_part(body, content));
        } else {
            self.text(render);
        }
    }

    /// Ends the long item with one more field.
    pub fn end_long_item(&mut self, name: &str, value: impl Serialize) {
        if self.is_json() {
            self.append(|body| {
                body.extend(b"\",");
                json::write_name(body, name);
                json::write_value(body, &value);
                body.push(b'}');
            });
        }
    }
}
