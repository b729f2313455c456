//! Lays out Markdown. Breaks, spaces and opening marks wait until text follows them, so that empty
//! elements leave nothing behind.

use std::mem;

/// Long links and deep quotations make Markdown many times the size of its page.
pub const MAX_BYTES: usize = 96 << 20;

/// What separates the next text from the last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// What a break becomes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Lines,
    /// In a heading or a link: a space.
    OneLine,
    /// In a table's cell: `<br>`.
    Cell,
}

/// What a list item or a quotation puts ahead of its lines.
struct Margin {
    first: Option<String>,
    rest: String,
}

#[derive(Default)]
pub struct Writer {
    text: String,
    gap: Gap,
    /// Marks that were opened and have no text yet.
    openers: String,
    margins: Vec<Margin>,
    flow: Flow,
    /// Whether a table's row is being written, whatever the flow within its cell.
    in_row: bool,
    /// Whether gaps are dropped, as they are at the start of a cell.
    fresh: bool,
}

impl Writer {
    pub fn position(&self) -> usize {
        self.text.len()
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_BYTES
    }

    pub fn flow(&self) -> Flow {
        self.flow
    }

    pub fn set_flow(&mut self, flow: Flow) -> Flow {
        mem::replace(&mut self.flow, flow)
    }

    pub fn finish(mut self) -> String {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text
    }

    pub fn gap(&mut self, gap: Gap) {
        // The first block of an item follows its marker directly.
        if self
            .margins
            .last()
            .is_none_or(|margin| margin.first.is_none())
        {
            self.gap = self.gap.max(if self.flow == Flow::OneLine {
                gap.min(Gap::Space)
            } else {
                gap
            });
        }
    }

    /// Keeps the next text on the very next line, even after a paragraph.
    pub fn tighten(&mut self) {
        self.gap = self.gap.min(Gap::Line);
    }

    /// Text of the page, with its blanks collapsed.
    pub fn prose(&mut self, text: &str) {
        for (index, word) in text
            .split(|c: char| c.is_ascii_whitespace() || c == '\u{a0}')
            .enumerate()
        {
            if index > 0 {
                self.gap(Gap::Space);
            }
            if !word.is_empty() {
                let is_bare = self.openers.is_empty();
                if self.flush() && is_bare && opens_a_block(word) {
                    self.text.push('\\');
                }
                self.push(word);
            }
        }
    }

    /// Markdown that holds no line break.
    pub fn markup(&mut self, markup: &str) {
        self.flush();
        self.push(markup);
    }

    /// Opens a span, such as `**`. Pass the result to `close`.
    pub fn open(&mut self, mark: &str) -> Span {
        let span = Span {
            position: self.text.len(),
            openers: self.openers.len(),
        };
        self.openers.push_str(mark);
        span
    }

    pub fn close(&mut self, span: Span, mark: &str) {
        if self.text.len() == span.position {
            self.openers.truncate(span.openers);
        } else {
            self.push(mark);
        }
    }

    pub fn indent(&mut self, first: String, rest: String) {
        self.margins.push(Margin {
            first: Some(first),
            rest,
        });
    }

    pub fn outdent(&mut self) {
        self.margins.pop();
    }

    pub fn code_span(&mut self, code: &str) {
        let fence = "`".repeat(longest_backtick_run(code) + 1);
        let pad = if code.starts_with('`') || code.ends_with('`') {
            " "
        } else {
            ""
        };
        self.markup(&[&fence, pad, code, pad, &fence].concat());
    }

    pub fn code_block(&mut self, language: &str, code: &str) {
        let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
        self.gap(Gap::Paragraph);
        self.markup(&format!("{fence}{language}"));
        for line in code.split('\n').chain([&*fence]) {
            if self.is_full() {
                break;
            }
            self.text.push('\n');
            self.margin(line.is_empty());
            self.text.push_str(line);
        }
        self.gap(Gap::Paragraph);
    }

    pub fn start_row(&mut self) {
        self.gap(Gap::Line);
        self.markup("|");
        self.in_row = true;
    }

    pub fn start_cell(&mut self) {
        self.text.push(' ');
        self.fresh = true;
        self.flow = Flow::Cell;
    }

    pub fn end_cell(&mut self) {
        self.text.push_str(if mem::take(&mut self.fresh) {
            "|"
        } else {
            " |"
        });
        self.gap = Gap::None;
        self.flow = Flow::Lines;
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

    /// Writes what was waiting for text. True if that began a line.
    fn flush(&mut self) -> bool {
        let gap = mem::take(&mut self.gap);
        let starts_line = self.text.is_empty() || (gap >= Gap::Line && !self.in_row);
        if starts_line {
            if !self.text.is_empty() {
                self.text.push('\n');
                if gap == Gap::Paragraph {
                    self.margin(true);
                    self.text.push('\n');
                }
            }
            self.margin(false);
        } else if !mem::take(&mut self.fresh) && gap != Gap::None {
            self.text
                .push_str(if gap == Gap::Space { " " } else { "<br>" });
        }
        self.text.push_str(&self.openers);
        self.openers.clear();
        starts_line
    }

    fn margin(&mut self, of_blank_line: bool) {
        let start = self.text.len();
        for margin in &mut self.margins {
            if of_blank_line && margin.first.is_some() {
                break;
            }
            self.text
                .push_str(margin.first.take().as_ref().unwrap_or(&margin.rest));
        }
        if of_blank_line {
            self.text
                .truncate(start + self.text[start..].trim_end().len());
        }
    }
}

/// Where a span was opened.
pub struct Span {
    position: usize,
    openers: usize,
}

/// Whether a line that starts with `word` would be taken for a heading, or would swallow the
/// headings after it. Nothing else is escaped: `snake_case` and `a*b` are to be copied as they are.
fn opens_a_block(word: &str) -> bool {
    let is_run_of = |mark: u8| word.bytes().all(|byte| byte == mark);
    let starts = [
        "```",
        "~~~",
        "<!",
        "<?",
        "<pre",
        "<script",
        "<style",
        "<textarea",
    ];
    is_run_of(b'#')
        || (word.len() > 2 && (is_run_of(b'=') || is_run_of(b'-')))
        || starts.iter().any(|start| word.starts_with(start))
}

fn longest_backtick_run(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
