//! Writing the blocks that office files are made of.
//!
//! Text is escaped only where it would change the outline or a table, so that a search finds it as
//! it was written.

/// Marks a cell that is merged with the one to its left, and with the one above it.
pub(super) const MERGED_LEFT: &str = "←";
pub(super) const MERGED_UP: &str = "↑";

const DEEPEST_HEADING: usize = 6;
/// Word and PowerPoint have nine levels of lists.
const DEEPEST_ITEM: usize = 8;

/// A Markdown text that grows block by block. An empty block adds nothing.
#[derive(Default)]
pub(super) struct Markdown {
    text: String,
    /// Items that follow one another have no empty line between them.
    ends_with_item: bool,
}

impl Markdown {
    pub fn into_text(self) -> String {
        self.text
    }

    /// All blocks on one line, as a table's cell or a footnote needs them.
    pub fn into_line(self) -> String {
        on_one_line(&self.text)
    }

    /// `level` counts from 1.
    pub fn heading(&mut self, level: usize, text: &str) {
        let words = single_spaced(text);
        if !words.is_empty() {
            let marks = "#".repeat(level.clamp(1, DEEPEST_HEADING));
            self.block(&format!("{marks} {words}"));
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        let lines = joined(text.trim_end().lines().map(escaped_line), "\n");
        self.block(lines.trim_start_matches('\n'));
    }

    /// `depth` counts from 0, and `marker` is `-` or a number such as `2.`.
    pub fn item(&mut self, depth: usize, marker: &str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let indent = "   ".repeat(depth.min(DEEPEST_ITEM));
        if !self.ends_with_item {
            self.start_block();
        }
        let line = format!("{indent}{marker} {}\n", on_one_line(text));
        self.text.push_str(&line);
        self.ends_with_item = true;
    }

    /// Says something about the document, such as what is left out.
    pub fn remark(&mut self, text: &str) {
        self.block(&format!("[{}]", on_one_line(text)));
    }

    /// The first row becomes the head. A cell may hold several lines.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        if rows.iter().flatten().all(|cell| cell.trim().is_empty()) {
            return;
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        self.table_head(&rows[0], width);
        for row in &rows[1..] {
            self.table_row(row, row.len());
        }
        let is_merged = |cell: &String| cell == MERGED_LEFT || cell == MERGED_UP;
        if rows.iter().flatten().any(is_merged) {
            self.remark(&format!("{MERGED_LEFT} and {MERGED_UP} mark merged cells"));
        }
    }

    /// Starts a table of `width` columns.
    pub fn table_head(&mut self, cells: &[impl AsRef<str>], width: usize) {
        self.start_block();
        self.table_row(cells, width);
        self.text.push_str(&"|---".repeat(width));
        self.text.push_str("|\n");
    }

    /// Adds a row, filled up with empty cells to `width`.
    pub fn table_row(&mut self, cells: &[impl AsRef<str>], width: usize) {
        for column in 0..width {
            self.text.push_str("| ");
            let cell = cells.get(column).map_or("", |cell| cell.as_ref());
            if !cell.is_empty() {
                self.text.push_str(&on_one_line(cell).replace('|', "\\|"));
                self.text.push(' ');
            }
        }
        self.text.push_str("|\n");
    }

    pub fn append(&mut self, other: Self) {
        self.block(other.text.trim_end());
    }

    /// Adds text that is Markdown already.
    pub fn block(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.start_block();
            self.text.push_str(text);
            self.text.push('\n');
        }
    }

    fn start_block(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.ends_with_item = false;
    }
}

/// `text` as a link, unless it is the address itself.
pub(super) fn link(text: &str, address: &str) -> String {
    if text.trim().is_empty() || text.trim() == address.trim_start_matches("mailto:") {
        return text.to_owned();
    }
    format!("[{text}]({})", address.replace(' ', "%20"))
}

/// Names a thing that is left out, with the description that its author gave it.
pub(super) fn left_out(thing: &str, description: &str) -> String {
    let words = single_spaced(description);
    if words.is_empty() {
        format!("[{thing}]")
    } else {
        format!("[{thing}: {words}]")
    }
}

fn on_one_line(text: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim);
    joined(lines.filter(|line| !line.is_empty()), "<br>")
}

fn single_spaced(text: &str) -> String {
    joined(text.split_whitespace(), " ")
}

/// As `join`, but with no list of the pieces, which can be many times the size of their text.
fn joined(pieces: impl Iterator<Item = impl AsRef<str>>, separator: &str) -> String {
    let mut text = String::new();
    for (index, piece) in pieces.enumerate() {
        if index > 0 {
            text.push_str(separator);
        }
        text.push_str(piece.as_ref());
    }
    text
}

/// A line of prose that cannot be taken for a heading or for the start of code.
fn escaped_line(line: &str) -> String {
    let words = line.trim();
    let after_marks = words.trim_start_matches('#');
    let is_heading = words.starts_with('#') && after_marks.starts_with([' ', '\t']);
    let is_fence = words.starts_with("```") || words.starts_with("~~~");
    if is_heading || is_fence {
        return format!("\\{words}");
    }
    line.trim_end().to_owned()
}
