//! Lays out Markdown. Breaks, spaces and opening marks wait until text follows them, so that empty
//! elements leave nothing behind.

use std::mem;

use crate::error::{Code, Result};

/// Long links and deep quotations make Markdown many times the size of its page.
const MAX_BYTES: usize = 96 << 20;

/// What separates the next text from the last. Of several, the largest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// What a line break becomes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LineFlow {
    #[default]
    Lines,
    /// In a heading or a link: a space.
    OneLine,
    /// In a table's cell: `<br>`.
    Cell,
}

/// What a list item or a quotation puts ahead of its lines.
struct Indent {
    /// For the first line, until that is written.
    first: Option<String>,
    rest: String,
}

/// An opening mark, such as `**`, that has yet to be closed.
pub struct OpenMark {
    /// The length of the text, and of the marks that were waiting, when it was opened.
    position: usize,
    waiting_marks: usize,
}

/// Markdown in the making.
#[derive(Default)]
pub struct MarkdownWriter {
    text: String,
    spacing: Spacing,
    /// Marks that were opened and have no text yet.
    waiting_marks: String,
    indents: Vec<Indent>,
    flow: LineFlow,
    /// Whether a table's row is being written, whatever the flow within its cell.
    in_row: bool,
    /// Whether a cell has been started and has no text yet.
    in_empty_cell: bool,
}

impl MarkdownWriter {
    /// The length of the text so far.
    pub fn position(&self) -> usize {
        self.text.len()
    }

    /// Whether the text is past its limit, so that writing more is wasted.
    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_BYTES
    }

    pub fn flow(&self) -> LineFlow {
        self.flow
    }

    /// Changes the flow, and returns the one before.
    pub fn set_flow(&mut self, flow: LineFlow) -> LineFlow {
        mem::replace(&mut self.flow, flow)
    }

    /// The Markdown, unless it is past its limit.
    pub fn finish(mut self) -> Result<String> {
        if self.is_full() {
            let message = format!("the page makes over {} MiB of Markdown", MAX_BYTES >> 20);
            return Err(Code::TooLarge.error(message));
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        Ok(self.text)
    }

    /// Asks for at least this much space before the next text.
    pub fn space(&mut self, spacing: Spacing) {
        // The first block of an item follows its marker directly.
        if self
            .indents
            .last()
            .is_some_and(|indent| indent.first.is_some())
        {
            return;
        }
        let most = match self.flow {
            LineFlow::OneLine => Spacing::Space,
            LineFlow::Lines | LineFlow::Cell => Spacing::Paragraph,
        };
        self.spacing = self.spacing.max(spacing.min(most));
    }

    /// Keeps the next text on the very next line, even after a paragraph.
    pub fn tighten(&mut self) {
        self.spacing = self.spacing.min(Spacing::Line);
    }

    /// Text of the page, with its blanks collapsed.
    pub fn prose(&mut self, text: &str) {
        let words = text.split(|c: char| c.is_ascii_whitespace() || c == '\u{a0}');
        for (index, word) in words.enumerate() {
            if index > 0 {
                self.space(Spacing::Space);
            }
            if word.is_empty() {
                continue;
            }
            let has_no_marks = self.waiting_marks.is_empty();
            let starts_line = self.write_waiting();
            if starts_line && has_no_marks && opens_a_block(word) {
                self.text.push('\\');
            }
            self.push(word);
        }
    }

    /// Text of the page whose line breaks are meant.
    pub fn lines(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 && self.spacing >= Spacing::Line {
                self.space(Spacing::Paragraph);
            } else if index > 0 {
                self.space(Spacing::Line);
            }
            self.prose(line);
        }
    }

    /// Markdown that holds no line break.
    pub fn markup(&mut self, markup: &str) {
        self.write_waiting();
        self.push(markup);
    }

    /// Opens a span, such as `**`. Pass the result to [`close`](Self::close).
    pub fn open(&mut self, mark: &str) -> OpenMark {
        let opened = OpenMark {
            position: self.text.len(),
            waiting_marks: self.waiting_marks.len(),
        };
        self.waiting_marks.push_str(mark);
        opened
    }

    /// Closes a span with `mark`, or drops it if it got no text.
    pub fn close(&mut self, opened: OpenMark, mark: &str) {
        if self.text.len() == opened.position {
            self.waiting_marks.truncate(opened.waiting_marks);
        } else {
            self.push(mark);
        }
    }

    /// Puts `first` ahead of the next line and `rest` ahead of the others, until [`outdent`](Self::outdent).
    pub fn indent(&mut self, first: String, rest: String) {
        self.indents.push(Indent {
            first: Some(first),
            rest,
        });
    }

    pub fn outdent(&mut self) {
        self.indents.pop();
    }

    pub fn code_span(&mut self, code: &str) {
        let fence = "`".repeat(longest_backtick_run(code) + 1);
        let needs_padding = code.starts_with('`') || code.ends_with('`');
        let padding = if needs_padding { " " } else { "" };
        self.markup(&[&fence, padding, code, padding, &fence].concat());
    }

    pub fn code_block(&mut self, language: &str, code: &str) {
        let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
        self.space(Spacing::Paragraph);
        self.markup(&format!("{fence}{language}"));
        for line in code.split('\n').chain([&*fence]) {
            if self.is_full() {
                break;
            }
            self.text.push('\n');
            if line.is_empty() {
                self.indent_blank_line();
            } else {
                self.indent_line();
            }
            self.text.push_str(line);
        }
        self.space(Spacing::Paragraph);
    }

    pub fn start_row(&mut self) {
        self.space(Spacing::Line);
        self.markup("|");
        self.in_row = true;
    }

    pub fn start_cell(&mut self) {
        self.text.push(' ');
        self.in_empty_cell = true;
        self.flow = LineFlow::Cell;
    }

    pub fn end_cell(&mut self) {
        self.text
            .push_str(if self.in_empty_cell { "|" } else { " |" });
        self.in_empty_cell = false;
        self.spacing = Spacing::None;
        self.flow = LineFlow::Lines;
    }

    pub fn end_row(&mut self) {
        self.in_row = false;
    }

    fn push(&mut self, text: &str) {
        if self.in_row && text.contains('|') {
            self.text.push_str(&text.replace('|', r"\|"));
        } else {
            self.text.push_str(text);
        }
    }

    /// Writes the spacing and the marks that were waiting for text. Says whether that began a line.
    fn write_waiting(&mut self) -> bool {
        let spacing = mem::take(&mut self.spacing);
        let starts_line = self.text.is_empty() || (spacing >= Spacing::Line && !self.in_row);
        if starts_line {
            self.start_line(spacing);
        } else if !self.in_empty_cell {
            self.text.push_str(match spacing {
                Spacing::None => "",
                Spacing::Space => " ",
                Spacing::Line | Spacing::Paragraph => "<br>",
            });
        }
        self.in_empty_cell = false;
        self.text.push_str(&self.waiting_marks);
        self.waiting_marks.clear();
        starts_line
    }

    fn start_line(&mut self, spacing: Spacing) {
        if !self.text.is_empty() {
            self.text.push('\n');
            if spacing == Spacing::Paragraph {
                self.indent_blank_line();
                self.text.push('\n');
            }
        }
        self.indent_line();
    }

    fn indent_line(&mut self) {
        for indent in &mut self.indents {
            match indent.first.take() {
                Some(first) => self.text.push_str(&first),
                None => self.text.push_str(&indent.rest),
            }
        }
    }

    /// A blank line belongs only to the items and quotations that have begun.
    fn indent_blank_line(&mut self) {
        let begun = self
            .indents
            .iter()
            .take_while(|indent| indent.first.is_none());
        let indentation: String = begun.map(|indent| &*indent.rest).collect();
        self.text.push_str(indentation.trim_end());
    }
}

/// Whether a line that starts with `word` would be taken for a heading, or would swallow the
/// headings after it. Nothing else is escaped: `snake_case` and `a*b` are to be copied as they are.
fn opens_a_block(word: &str) -> bool {
    const STARTS: [&str; 8] = [
        "```",
        "~~~",
        "<!",
        "<?",
        "<pre",
        "<script",
        "<style",
        "<textarea",
    ];
    let is_run_of = |mark: u8| word.bytes().all(|byte| byte == mark);
    let is_underline = word.len() > 2 && (is_run_of(b'=') || is_run_of(b'-'));
    is_run_of(b'#') || is_underline || STARTS.iter().any(|start| word.starts_with(start))
}

fn longest_backtick_run(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
