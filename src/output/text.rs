//! The text rendering of a result: colour, and escaping of what a terminal would obey.

use std::fmt::Display;
use std::io::Write;

use bstr::ByteSlice;
use owo_colors::Style;
use serde::Serialize;

use super::settings::Settings;
use crate::name::{Name, push_escaped};

/// Takes the cursor back to the start of its line, and empties that line.
pub(super) const CLEAR_LINE: &str = "\r\x1b[K";

/// A result that can be shown as text, in whole lines. `Serialize` gives its JSON.
pub trait Render {
    fn render(&self, text: &mut Text);
}

/// The palette, by meaning.
pub mod style {
    use owo_colors::Style;

    pub const PLAIN: Style = Style::new();
    pub const PATH: Style = Style::new().magenta();
    pub const FOLDER: Style = Style::new().blue().bold();
    pub const LINK: Style = Style::new().cyan();
    pub const LINE_NUMBER: Style = Style::new().green();
    pub const MATCH: Style = Style::new().red().bold();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();
    pub const KEYWORD: Style = Style::new().magenta();
    pub const STRING: Style = Style::new().yellow();
    pub const TYPE: Style = Style::new().cyan();
    pub const ADDED: Style = Style::new().green();
    pub const REMOVED: Style = Style::new().red();
    pub const NOTICE: Style = Style::new().yellow();
    pub const ERROR: Style = Style::new().red().bold();
    pub const HINT: Style = Style::new().cyan().bold();
}

impl Render for Name<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PLAIN, *self).newline();
    }
}

/// A path in a list for a pipe: on its own line, or exactly as it is and ended by NUL.
#[derive(Serialize)]
#[serde(transparent)]
pub struct PathLine<'a> {
    pub path: Name<'a>,
    #[serde(skip)]
    pub null: bool,
}

impl Render for PathLine<'_> {
    fn render(&self, text: &mut Text) {
        if self.null {
            text.raw(self.path.0).raw(b"\0");
        } else {
            self.path.render(text);
        }
    }
}

/// Where a [`Render`] writes.
pub struct Text<'a> {
    bytes: &'a mut Vec<u8>,
    settings: Settings,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a mut Vec<u8>, settings: Settings) -> Self {
        Self { bytes, settings }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Our own words, which need no escaping.
    pub fn plain(&mut self, words: impl Display) -> &mut Self {
        // Writing to a `Vec` cannot fail.
        let _ = write!(self.bytes, "{words}");
        self
    }

    /// Bytes exactly as they are.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    pub fn newline(&mut self) -> &mut Self {
        self.raw(b"\n")
    }

    /// Our own words, in `style` where there is colour.
    pub fn styled(&mut self, style: Style, words: impl Display) -> &mut Self {
        self.painted(style, |text| text.plain(words))
    }

    /// A number, without the cost of formatting machinery on every line.
    pub fn number(&mut self, style: Style, number: impl itoa::Integer) -> &mut Self {
        self.painted(style, |text| {
            text.raw(itoa::Buffer::new().format(number).as_bytes())
        })
    }

    /// A path. Bytes that are not UTF-8 stay as they are, so that a pipe gets the real name.
    pub fn name(&mut self, style: Style, name: Name) -> &mut Self {
        self.painted(style, |text| {
            push_escaped(text.bytes, name.0, char::is_control);
            text
        })
    }

    /// Text from a file, a command or a server. A terminal gets its control characters escaped.
    pub fn content(&mut self, content: impl AsRef<[u8]>) -> &mut Self {
        let content = content.as_ref().to_str_lossy();
        if !self.settings.terminal {
            return self.raw(content.as_bytes());
        }
        push_escaped(self.bytes, content.as_bytes(), steers_terminal);
        self
    }

    /// Takes a terminal's cursor back to the start of its line, and empties that line.
    pub fn clear_line(&mut self) -> &mut Self {
        self.plain(CLEAR_LINE)
    }

    /// Whatever `write` adds, in `style`.
    pub fn painted(
        &mut self,
        style: Style,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if self.settings.color && !style.is_plain() {
            self.plain(style.prefix_formatter());
            write(self).plain(style.suffix_formatter())
        } else {
            write(self)
        }
    }
}

fn steers_terminal(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
}
