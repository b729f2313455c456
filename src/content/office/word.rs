//! Word documents.

use std::collections::{HashMap, HashSet};
use std::io;

use super::graphics::add_graphic;
use super::markdown::{MERGED_LEFT, MERGED_UP, Markdown, left_out};
use super::math;
use super::numbering::{Label, ListNumbering};
use super::package::{Package, XmlPart};
use super::runs::{Marks, Runs};
use super::word_marks::{address_in_field, chosen_entry, marks_of, symbol, tick_box};
use super::word_styles::Styles;
use super::xml::Element;
use crate::phrase::counted;

/// Word's own limit.
const MAX_COLUMNS: usize = 63;

/// A kind of text that stands apart from the place which refers to it.
struct NoteKind {
    /// The element that refers to one.
    reference: &'static str,
    /// The kind of the part that holds them.
    part: &'static str,
    /// Leads the number in a mark such as `[^c1]`.
    prefix: &'static str,
}

const NOTE_KINDS: [NoteKind; 3] = [
    NoteKind {
        reference: "footnoteReference",
        part: "footnotes",
        prefix: "",
    },
    NoteKind {
        reference: "endnoteReference",
        part: "endnotes",
        prefix: "e",
    },
    NoteKind {
        reference: "commentReference",
        part: "comments",
        prefix: "c",
    },
];

pub(super) fn convert(package: &Package, main: &XmlPart) -> io::Result<Markdown> {
    let mut converter = Converter {
        package,
        styles: Styles::default(),
        numbering: ListNumbering::default(),
        note_numbers: Default::default(),
        insertions: 0,
        deletions: 0,
    };
    if let Some(styles) = package.related(main, "styles")? {
        converter.styles = Styles::new(styles.root());
    }
    if let Some(numbering) = package.related(main, "numbering")? {
        converter.numbering = ListNumbering::new(numbering.root());
    }
    let mut body = Markdown::default();
    converter.add_blocks(main, main.root(), &mut body)?;
    converter.add_margins(main, &mut body)?;
    converter.add_notes(main, &mut body)?;

    let mut out = Markdown::default();
    if converter.insertions + converter.deletions > 0 {
        out.remark(&format!(
            "tracked changes are shown as if accepted: {} kept, {} left out; \
             word/document.xml in this file has them all",
            counted(converter.insertions, "insertion"),
            counted(converter.deletions, "deletion"),
        ));
    }
    out.append(body);
    Ok(out)
}

/// What is known and counted across a whole document.
struct Converter<'a> {
    package: &'a Package,
    styles: Styles,
    numbering: ListNumbering,
    /// For each of [`NOTE_KINDS`], the notes met so far: their ids, and their numbers from 1.
    note_numbers: [HashMap<String, usize>; 3],
    insertions: usize,
    deletions: usize,
}

/// A paragraph that is being read.
#[derive(Default)]
struct Paragraph {
    runs: Runs,
    /// The text boxes and charts that are anchored in it, and so follow it.
    anchored: Markdown,
    /// The code of the field that is open, such as `HYPERLINK "https://example.org"`.
    field_code: String,
}

impl Converter<'_> {
    /// Counts a tracked change, and says whether `element` is one that removes its content.
    fn is_deletion(&mut self, element: Element) -> bool {
        let is_deletion = matches!(element.name(), "del" | "moveFrom");
        self.deletions += usize::from(is_deletion);
        self.insertions += usize::from(matches!(element.name(), "ins" | "moveTo"));
        is_deletion
    }

    /// Adds the paragraphs and tables in `parent`, however they are wrapped.
    fn add_blocks(
        &mut self,
        part: &XmlPart,
        parent: Element,
        out: &mut Markdown,
    ) -> io::Result<()> {
        for child in parent.children() {
            match child.name() {
                "p" => self.add_paragraph(part, child, out)?,
                "tbl" => self.add_table(part, child, out)?,
                "altChunk" => out.remark("embedded document"),
                "Fallback" => {}
                _ if is_properties(child) || self.is_deletion(child) => {}
                _ => self.add_blocks(part, child, out)?,
            }
        }
        Ok(())
    }

    fn blocks_on_one_line(&mut self, part: &XmlPart, parent: Element) -> io::Result<String> {
        let mut blocks = Markdown::default();
        self.add_blocks(part, parent, &mut blocks)?;
        let line = blocks.into_line();
        // It counts again, since each table round it copies and escapes it.
        self.package.count_text(line.len())?;
        Ok(line)
    }

    fn add_paragraph(
        &mut self,
        part: &XmlPart,
        element: Element,
        out: &mut Markdown,
    ) -> io::Result<()> {
        let mut paragraph = Paragraph::default();
        self.add_inline(part, element, &Marks::default(), &mut paragraph)?;
        let text = paragraph.runs.into_text();
        self.package.count_text(text.len())?;
        let properties = element.child("pPr");
        let is_deleted = properties.is_some_and(|mark| mark.descendant("del").is_some());
        if is_deleted && text.trim().is_empty() {
            return Ok(());
        }
        let role = self.styles.role(properties);
        let depth = role.list_depth.unwrap_or(0);
        let label = role
            .list
            .and_then(|list| self.numbering.next_label(list, depth));
        if let Some(Label::Number(number)) = &label {
            self.package.count_text(number.len())?;
        }
        match (role.heading_level(), label) {
            (Some(level), Some(Label::Number(number))) => {
                out.heading(level, &format!("{number} {text}"));
            }
            (Some(level), _) => out.heading(level, &text),
            (None, Some(Label::Number(number))) => out.item(depth, &number, &text),
            (None, Some(Label::Bullet)) => out.item(depth, "-", &text),
            (None, None) => out.paragraph(&text),
        }
        out.append(paragraph.anchored);
        Ok(())
    }

    /// Adds what `parent` holds to a paragraph.
    fn add_inline(
        &mut self,
        part: &XmlPart,
        parent: Element,
        marks: &Marks,
        paragraph: &mut Paragraph,
    ) -> io::Result<()> {
        for child in parent.children() {
            let runs = &mut paragraph.runs;
            match child.name() {
                "t" => runs.push(&child.text(), marks),
                "tab" | "ptab" => runs.push("\t", marks),
                "br" | "cr" => runs.push_plain("\n"),
                "noBreakHyphen" => runs.push("-", marks),
                "sym" => runs.push(&symbol(child), marks),
                "checkBox" => runs.push_plain(tick_box(child)),
                "ddList" => runs.push(&chosen_entry(child), marks),
                "oMath" => runs.push_plain(&math::linear(child)),
                "instrText" => paragraph.field_code += &child.text(),
                "fldChar" if child.attribute("fldCharType").as_deref() == Some("end") => {
                    paragraph.field_code.clear();
                }
                "r" | "hyperlink" | "fldSimple" => {
                    let mut marks = marks_of(part, child, marks);
                    let code = child.attribute("instr");
                    let code = code.as_deref().unwrap_or(&paragraph.field_code);
                    self.package.count_text(code.len())?;
                    marks.address = marks.address.or(address_in_field(code));
                    let address = marks.address.as_ref();
                    self.package.count_text(address.map_or(0, String::len))?;
                    self.add_inline(part, child, &marks, paragraph)?;
                }
                "drawing" | "pict" | "object" => self.add_drawing(part, child, marks, paragraph)?,
                // The same drawing again for older programs, and the reading of a word in small print.
                "Fallback" | "rt" => {}
                _ if is_properties(child) || self.is_deletion(child) => {}
                _ => match self.note_mark(child) {
                    Some(mark) => runs.push_plain(&mark),
                    None => self.add_inline(part, child, marks, paragraph)?,
                },
            }
        }
        Ok(())
    }

    fn add_drawing(
        &mut self,
        part: &XmlPart,
        drawing: Element,
        marks: &Marks,
        paragraph: &mut Paragraph,
    ) -> io::Result<()> {
        let has_text = self.add_text_boxes(part, drawing, &mut paragraph.anchored)?;
        if has_text || add_graphic(self.package, part, drawing, &mut paragraph.anchored)? {
            return Ok(());
        }
        let thing = if drawing.name() == "object" {
            "embedded object"
        } else if drawing.descendant("blip").is_some() || drawing.descendant("imagedata").is_some()
        {
            "image"
        } else {
            "drawing"
        };
        let description = match drawing.descendant("docPr") {
            Some(about) => about.attribute("descr").or(about.attribute("title")),
            None => drawing.child("shape").and_then(|old| old.attribute("alt")),
        };
        let label = left_out(thing, &description.unwrap_or_default());
        let mut marks = marks.clone();
        let link = drawing.descendant("hlinkClick");
        if let Some(address) = link.and_then(|link| part.address_of(link)) {
            self.package.count_text(address.len())?;
            marks.address = Some(address.to_owned());
        }
        paragraph.runs.push(&label, &marks);
        Ok(())
    }

    /// Says whether there were any.
    fn add_text_boxes(
        &mut self,
        part: &XmlPart,
        shape: Element,
        out: &mut Markdown,
    ) -> io::Result<bool> {
        let mut has_text = false;
        for child in shape.children() {
            if child.name() == "txbxContent" {
                self.add_blocks(part, child, out)?;
                has_text = true;
            } else if child.name() == "textpath"
                && let Some(watermark) = child.attribute("string")
            {
                out.paragraph(&watermark);
                has_text = true;
            } else {
                has_text |= self.add_text_boxes(part, child, out)?;
            }
        }
        Ok(has_text)
    }

    fn add_table(&mut self, part: &XmlPart, table: Element, out: &mut Markdown) -> io::Result<()> {
        let mut rows = Vec::new();
        for row in unwrapped(table, "tr") {
            let properties = row.child("trPr");
            if let Some(deletion) = properties.and_then(|row| row.child("del"))
                && self.is_deletion(deletion)
            {
                continue;
            }
            let skipped = properties.and_then(|row| row.number_of("gridBefore"));
            let mut cells = vec![String::new(); skipped.unwrap_or(0).min(MAX_COLUMNS)];
            for cell in unwrapped(row, "tc") {
                self.add_cell(part, cell, &mut cells)?;
            }
            self.package.count_text(size_of_val(cells.as_slice()))?;
            rows.push(cells);
        }
        out.table(&rows);
        Ok(())
    }

    /// Adds one string to `cells` for each column that `cell` spans.
    fn add_cell(
        &mut self,
        part: &XmlPart,
        cell: Element,
        cells: &mut Vec<String>,
    ) -> io::Result<()> {
        let properties = cell.child("tcPr");
        let continues = |name| {
            let merge = properties.and_then(|cell| cell.child(name));
            merge.is_some_and(|merge| merge.attribute("val").as_deref() != Some("restart"))
        };
        let text = self.blocks_on_one_line(part, cell)?;
        cells.push(if text.is_empty() && continues("vMerge") {
            MERGED_UP.to_owned()
        } else if text.is_empty() && continues("hMerge") {
            MERGED_LEFT.to_owned()
        } else {
            text
        });
        let span = properties.and_then(|cell| cell.number_of("gridSpan"));
        let end = cells.len().saturating_add(span.unwrap_or(1)) - 1;
        while cells.len() < end.min(MAX_COLUMNS) {
            cells.push(MERGED_LEFT.to_owned());
        }
        Ok(())
    }

    /// The mark for `element`, if it refers to a note. Notes are numbered as they are met.
    fn note_mark(&mut self, element: Element) -> Option<String> {
        let mut kinds = NOTE_KINDS.iter().zip(&mut self.note_numbers);
        let (kind, numbers) = kinds.find(|(kind, _)| kind.reference == element.name())?;
        let next = numbers.len() + 1;
        let id = element.attribute("id")?.into_owned();
        let number = numbers.entry(id).or_insert(next);
        Some(format!("[^{}{number}]", kind.prefix))
    }

    /// Adds the footnotes, endnotes and comments that the text refers to.
    fn add_notes(&mut self, main: &XmlPart, out: &mut Markdown) -> io::Result<()> {
        for (index, kind) in NOTE_KINDS.iter().enumerate() {
            let Some(part) = self.package.related(main, kind.part)? else {
                continue;
            };
            let mut notes = Vec::new();
            for note in part.root().children() {
                let id = note.attribute("id").unwrap_or_default();
                if let Some(number) = self.note_numbers[index].get(&*id) {
                    notes.push((*number, note));
                }
            }
            notes.sort_by_key(|(number, _)| *number);
            for (number, note) in notes {
                let mut text = self.blocks_on_one_line(&part, note)?;
                if let Some(author) = note.attribute("author") {
                    text = format!("comment by {author}: {text}");
                }
                out.paragraph(&format!("[^{}{number}]: {text}", kind.prefix));
            }
        }
        Ok(())
    }

    /// Adds each text that heads or foots the pages, once.
    fn add_margins(&mut self, main: &XmlPart, out: &mut Markdown) -> io::Result<()> {
        for kind in ["header", "footer"] {
            let mut shown = HashSet::new();
            for name in main.names_related(kind) {
                let part = self.package.part(name)?;
                let text = self.blocks_on_one_line(&part, part.root())?;
                if !text.is_empty() && shown.insert(text.clone()) {
                    out.remark(&format!("page {kind}: {text}"));
                }
            }
        }
        Ok(())
    }
}

/// Properties may hold a tracked change or a tab stop, neither of which is text.
fn is_properties(element: Element) -> bool {
    element.name().ends_with("Pr")
}

/// The children of this name, and those that a content control or a tracked insertion wraps.
fn unwrapped<'a>(parent: Element<'a>, name: &str) -> Vec<Element<'a>> {
    let mut found = Vec::new();
    for child in parent.children() {
        match child.name() {
            "sdt" | "sdtContent" | "customXml" | "ins" => found.extend(unwrapped(child, name)),
            other if other == name => found.push(child),
            _ => {}
        }
    }
    found
}
