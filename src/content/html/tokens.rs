//! Feeds html5gum's tokens to html5ever's tree builder.
//!
//! html5ever's own tokenizer holds a table of 9,854 pointers. The loader would relocate it at the start
//! of every call, whatever the tool, and that is a tenth of a small call's time.

use bstr::ByteSlice;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::{Attribute, LocalName, QualName, ns};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Readable, Span, State, StringReader, Tokenizer};

pub struct Tokens<'a>(Option<Tokenizer<StringReader<'a>, CallbackEmitter<Assembler, Token>>>);

impl<'a> Tokens<'a> {
    pub fn of(html: &'a str) -> Self {
        let assembler = Assembler { open_tag: None };
        Self(Some(Tokenizer::new_with_emitter(
            html.to_reader(),
            CallbackEmitter::new(assembler),
        )))
    }

    /// Gives `builder` the next token, and returns its answer; `None` once the end has been given.
    pub fn feed<B: TokenSink>(&mut self, builder: &B) -> Option<TokenSinkResult<B::Handle>> {
        let tokenizer = self.0.as_mut()?;
        let Some(Ok(token)) = tokenizer.next() else {
            self.0 = None;
            return Some(builder.process_token(Token::EOFToken, 0));
        };
        let answer = builder.process_token(token, 0);
        // Only the tree tells whether a tag such as `<title>` or `<script>` is followed by markup.
        match answer {
            TokenSinkResult::Plaintext => tokenizer.set_state(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => tokenizer.set_state(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => tokenizer.set_state(State::RawText),
            TokenSinkResult::RawData(_) => tokenizer.set_state(State::ScriptData),
            _ => {}
        }
        Some(answer)
    }
}

/// Joins the parts of a start tag, and leaves out what has no bearing on a page's text.
struct Assembler {
    open_tag: Option<Tag>,
}

impl Callback<Token, ()> for Assembler {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Token> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.open_tag = Some(tag(TagKind::StartTag, name))
            }
            CallbackEvent::AttributeName { name } => {
                let name = QualName::new(None, ns!(), local_name(name));
                self.open_tag.as_mut()?.attrs.push(Attribute {
                    name,
                    value: StrTendril::new(),
                });
            }
            CallbackEvent::AttributeValue { value } => {
                self.open_tag.as_mut()?.attrs.last_mut()?.value = text(value)
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                return Some(Token::TagToken(Tag {
                    self_closing,
                    ..self.open_tag.take()?
                }));
            }
            CallbackEvent::EndTag { name } => {
                return Some(Token::TagToken(tag(TagKind::EndTag, name)));
            }
            CallbackEvent::String { value } => return Some(Token::CharacterTokens(text(value))),
            CallbackEvent::Doctype {
                name, force_quirks, ..
            } => {
                return Some(Token::DoctypeToken(Doctype {
                    name: Some(text(name)),
                    force_quirks,
                    ..Doctype::default()
                }));
            }
            _ => {}
        }
        None
    }
}

fn tag(kind: TagKind, name: &[u8]) -> Tag {
    Tag {
        kind,
        name: local_name(name),
        self_closing: false,
        attrs: Vec::new(),
        had_duplicate_attributes: false,
    }
}

fn local_name(bytes: &[u8]) -> LocalName {
    bytes.to_str_lossy().as_ref().into()
}

/// Browsers drop a NUL.
fn text(bytes: &[u8]) -> StrTendril {
    let text = bytes.to_str_lossy();
    if text.contains('\0') {
        text.replace('\0', "").into()
    } else {
        text.as_ref().into()
    }
}
