//! Parses a page with html5ever, which repairs markup as browsers do, and within limits.

use std::cell::Cell;
use std::time::{Duration, Instant};

use encoding_rs::Encoding;
use html5ever::TokenizerResult;
use html5ever::interface::TreeSink;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};

use super::builder::DomBuilder;
use super::dom::{Dom, DomId};
use crate::error::{Code, Error, Result};

/// The parser's time grows with the square of the depth, and what reads the tree recurses.
pub const MAX_DEPTH: u32 = 1_000;
/// Below this depth, a tag that is open [`UNCLOSED_REPEATS`] times already is taken to be left unclosed.
const UNCLOSED_DEPTH: u32 = 256;
const UNCLOSED_REPEATS: usize = 16;
/// So many unclosed tags with no text between them are endless nesting, not a careless page.
const MAX_EMPTY_NESTING: usize = 10_000;
/// Nodes and attributes. Misnested tags are copied, so a small page can ask for any number.
const MAX_PARTS: usize = 8_000_000;
/// The time for one tag grows with the square of its attributes. Any real tag takes milliseconds.
const MAX_TAG_TIME: Duration = Duration::from_secs(2);
const LONG_TAG_BYTES: usize = 64 << 10;
/// How much is parsed between two checks of the limits.
const CHUNK_BYTES: usize = 2048;
/// How far into a page a `<meta>` may declare the encoding.
const DECLARATION_BYTES: usize = 64 << 10;

/// The tree of a page.
pub fn parse(html: &str, deadline: Instant) -> Result<Dom> {
    let mut parser = PageParser::new();
    for chunk in chunks(html) {
        parser.feed(chunk)?;
        check_deadline(deadline)?;
    }
    parser.finish()
}

/// The encoding that a page names in a `<meta>`.
pub fn declared_encoding(page: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&page[..page.len().min(DECLARATION_BYTES)]);
    let mut parser = PageParser::new();
    for chunk in chunks(&start) {
        if parser.feed(chunk).is_err() || parser.encoding.is_some() {
            break;
        }
    }
    // A label that could be read as ASCII cannot truly mean UTF-16.
    parser.encoding.map(Encoding::output_encoding)
}

pub fn check_deadline(deadline: Instant) -> Result<()> {
    if Instant::now() > deadline {
        return Err(Code::Timeout.error("the page took too long to convert"));
    }
    Ok(())
}

pub fn too_deep() -> Error {
    Code::TooLarge.error(format!(
        "the page nests its tags more than {MAX_DEPTH} deep"
    ))
}

fn chunks(mut text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(text.floor_char_boundary(CHUNK_BYTES));
        chunks.push(chunk);
        text = rest;
    }
    chunks
}

/// Takes a page piece by piece.
struct PageParser {
    tokenizer: Tokenizer<TagCloser>,
    /// The first known encoding that a `<meta>` has named.
    encoding: Option<&'static Encoding>,
    /// When the tokenizer last finished a token, and the bytes that it has had since.
    last_token: Instant,
    bytes_since_token: usize,
}

impl PageParser {
    fn new() -> Self {
        // With scripting off, what a page offers in `<noscript>` is parsed as content.
        let tree_options = TreeBuilderOpts {
            scripting_enabled: false,
            ..TreeBuilderOpts::default()
        };
        // The text has no byte order mark, and the tokenizer would look for one in every chunk.
        let token_options = TokenizerOpts {
            discard_bom: false,
            ..TokenizerOpts::default()
        };
        let closer = TagCloser {
            builder: TreeBuilder::new(DomBuilder::new(), tree_options),
            saw_token: Cell::new(false),
            closed_since_text: Cell::new(0),
        };
        Self {
            tokenizer: Tokenizer::new(closer, token_options),
            encoding: None,
            last_token: Instant::now(),
            bytes_since_token: 0,
        }
    }

    fn feed(&mut self, chunk: &str) -> Result<()> {
        let input = BufferQueue::default();
        input.push_back(chunk.into());
        loop {
            match self.tokenizer.feed(&input) {
                TokenizerResult::Done => break,
                TokenizerResult::Script(_) => {}
                TokenizerResult::EncodingIndicator(label) => {
                    self.encoding = self.encoding.or(Encoding::for_label(label.as_bytes()));
                }
            }
        }
        self.bytes_since_token += chunk.len();
        if self.tokenizer.sink.saw_token.take() {
            self.last_token = Instant::now();
            self.bytes_since_token = 0;
        }
        self.check_limits()
    }

    fn finish(self) -> Result<Dom> {
        self.tokenizer.end();
        self.check_limits()?;
        Ok(self.tokenizer.sink.builder.sink.finish())
    }

    fn check_limits(&self) -> Result<()> {
        let closer = &self.tokenizer.sink;
        let builder = &closer.builder.sink;
        if builder.deepest.get() > MAX_DEPTH || closer.closed_since_text.get() > MAX_EMPTY_NESTING {
            return Err(too_deep());
        }
        let dom = builder.dom.borrow();
        if dom.node_count() + dom.attribute_count() > MAX_PARTS {
            let message = format!("the page has more than {MAX_PARTS} tags, attributes and texts");
            return Err(Code::TooLarge.error(message));
        }
        if self.bytes_since_token > LONG_TAG_BYTES && self.last_token.elapsed() > MAX_TAG_TIME {
            return Err(Code::TooLarge.error("a tag of the page has too many attributes"));
        }
        Ok(())
    }
}

/// Stands between the tokenizer and the tree builder, and closes the tags that a page keeps opening.
///
/// A page that never closes its `<font>` or `<div>` nests deeper with every row. Browsers stop
/// nesting at some depth and show the rest all the same, and so does this.
struct TagCloser {
    builder: TreeBuilder<DomId, DomBuilder>,
    saw_token: Cell<bool>,
    closed_since_text: Cell<usize>,
}

impl TagCloser {
    /// Whether the element that `tag` has just opened is one more of a long, unclosed series.
    fn is_unclosed(&self, tag: &Tag) -> bool {
        let dom = self.builder.sink.dom.borrow();
        let latest = self.builder.sink.latest.get();
        let name: &str = &tag.name;
        if dom[latest].depth <= UNCLOSED_DEPTH || dom.node(latest).name() != name {
            return false;
        }
        let mut namesakes = dom
            .node(latest)
            .lineage()
            .filter(|node| node.name() == name);
        namesakes.nth(UNCLOSED_REPEATS).is_some()
    }
}

impl TokenSink for TagCloser {
    type Handle = DomId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<DomId> {
        let mut end_tag = None;
        match &token {
            Token::ParseError(_) => return TokenSinkResult::Continue,
            Token::CharacterTokens(text) if !text.trim_ascii().is_empty() => {
                self.closed_since_text.set(0);
            }
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => {
                end_tag = Some(Tag {
                    kind: TagKind::EndTag,
                    name: tag.name.clone(),
                    self_closing: false,
                    attrs: Vec::new(),
                    had_duplicate_attributes: false,
                });
            }
            _ => {}
        }
        self.saw_token.set(true);
        let result = self.builder.process_token(token, line);
        match end_tag {
            Some(tag) if result == TokenSinkResult::Continue && self.is_unclosed(&tag) => {
                self.closed_since_text.update(|count| count + 1);
                self.builder.process_token(Token::TagToken(tag), line)
            }
            _ => result,
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}
