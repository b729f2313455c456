//! `--raw`: a file's bytes as they are stored.

use std::io::{self, BufRead};

use bstr::ByteSlice;

use super::cursor::{Decoding, LineCursor, PIECE_BYTES};
use super::select::LineSelection;
use super::text_file::TextFile;
use super::view::{Unshown, View};
use super::window::ColumnWindow;
use crate::content::source::Source;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::Output;

/// Copies a whole file, without regard for lines.
pub fn copy(source: &Source, out: &mut Output) -> io::Result<()> {
    let mut bytes = source.bytes_from(0);
    loop {
        let chunk = bytes.fill_buf()?;
        if chunk.is_empty() || out.is_closed() {
            return Ok(());
        }
        // The start of a pipe comes as one large chunk, of which the reply would hold a copy.
        let length = chunk.len().min(PIECE_BYTES as usize);
        write(&chunk[..length], out);
        bytes.consume(length);
    }
}

/// Writes the selected lines. Under a budget, only whole lines are written.
pub fn write_lines(
    path: Name,
    file: &TextFile,
    selection: &LineSelection,
    view: View,
    out: &mut Output,
) -> Result<Option<Unshown>> {
    let form = file.source.form;
    // The lines of UTF-16 cannot be told by single bytes, so they are decoded and encoded again.
    let is_decoded = form.is_utf16() || view.columns.is_some();
    let decoding = if is_decoded {
        Decoding::Utf8
    } else {
        Decoding::AsStored
    };
    let mut cursor = LineCursor::new(path, file, selection, view, decoding)?;
    let mut pending = Vec::new();
    let mut window = None;
    let mut has_written = false;
    for span in cursor.spans.clone().iter() {
        cursor.seek(span)?;
        if form.is_utf16() && span.first == 1 && !cursor.is_from_end() {
            write(&file.source.start()[..form.bom], out);
        }
        while !out.is_closed()
            && let Some(piece) = cursor.next_piece(span)?
        {
            if piece.starts_line {
                window = view
                    .columns
                    .map(|columns| ColumnWindow::new(columns, u64::MAX));
            }
            if is_decoded {
                let text = piece.bytes.to_str_lossy();
                let text = window.as_mut().map_or(&*text, |window| window.clip(&text));
                if form.is_utf16() {
                    pending.extend(form.to_utf16(text));
                } else {
                    pending.extend_from_slice(text.as_bytes());
                }
            } else {
                pending.extend_from_slice(piece.bytes);
            }
            if pending.len() > out.room() {
                if !has_written {
                    return Err(
                        Code::TooLarge.error(format!("{path}: the line does not fit the budget"))
                    );
                }
                let position = piece.position;
                return Ok(Some(cursor.unshown_from(position)));
            }
            if piece.ends_line || out.settings().budget.is_none() {
                write(&pending, out);
                pending.clear();
                has_written = true;
            }
        }
        if let Some(unshown) = cursor.unread(span)? {
            return Ok(Some(unshown));
        }
    }
    Ok(None)
}

fn write(bytes: &[u8], out: &mut Output) {
    out.text(|text| {
        text.raw(bytes);
    });
}
