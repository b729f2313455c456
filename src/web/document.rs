//! A reply as text to read.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use encoding_rs::Encoding;
use ureq::http::header::CONTENT_TYPE;

use super::client::Reply;
use super::deadline::Deadline;
use super::xml;
use crate::content::html::{self, Anchor, Scope};
use crate::content::pdf::{self, Pdf};
use crate::content::text::{Form, without_bom};
use crate::error::{Code, Error, Result};
use crate::output::units;
use crate::phrase;
use crate::phrase::{Phrase, arg, arg_name, flag};

const XHTML: &str = "application/xhtml+xml";
/// How many characters of a failure's body its error quotes.
const EXCERPT_LENGTH: usize = 600;

/// How a reply is to be read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// HTML stays HTML.
    pub raw: bool,
    /// Navigation is kept too.
    pub whole: bool,
    /// Overrides the declared encoding.
    pub encoding: Option<&'static Encoding>,
    /// A fragment that must be in the result, even if it lies outside the main content.
    pub fragment: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Markdown,
    /// Every anchor is a page.
    Pdf,
    /// As it was sent, under the file name that the URL gives it.
    Text(PathBuf),
}

#[derive(Debug, Default)]
pub struct Document {
    pub kind: Kind,
    pub title: String,
    pub text: String,
    pub anchors: Vec<Anchor>,
    pub notes: Vec<Phrase>,
}

impl Document {
    pub fn read(reply: Reply, reading: Reading, deadline: Deadline) -> Result<Self> {
        deadline.convert(move || Self::convert(reply, &reading, deadline.end()))
    }

    fn convert(reply: Reply, reading: &Reading, deadline: Instant) -> Result<Self> {
        if pdf::is_pdf(&reply.body) {
            return Self::from_pdf(reply, deadline);
        }
        let (media_type, charset) = content_type(&reply);
        let is_html = matches!(&*media_type, "text/html" | XHTML)
            || (media_type.is_empty() && looks_like_html(&reply.body));
        let in_page = || {
            is_html
                .then(|| html::declared_encoding(&reply.body))
                .flatten()
                .or_else(|| xml::declared_encoding(&reply.body))
        };
        let form = Form::of(&reply.body, reading.encoding.or(charset).or_else(in_page));
        let name = PathBuf::from(reply.url.path().rsplit('/').next().unwrap_or_default());
        if is_media(&media_type)
            || form.is_binary(
                if is_html {
                    Path::new("page.html")
                } else {
                    &name
                },
                &reply.body,
            )
        {
            return Err(not_text(&reply, &media_type));
        }

        let (text, is_damaged) = form
            .encoding
            .decode_without_bom_handling(&reply.body[form.bom..]);
        let mut document = if is_html && !reading.raw {
            let html = if media_type == XHTML {
                xml::as_html(&text)
            } else {
                Cow::from(&*text)
            };
            Self::from_html(&html, &reply, reading, deadline)?
        } else {
            let is_markdown =
                matches!(&*media_type, "text/markdown" | "text/x-markdown") && !reading.raw;
            let kind = if is_markdown {
                Kind::Markdown
            } else {
                Kind::Text(name)
            };
            let title = text
                .lines()
                .take(20)
                .find_map(|line| line.strip_prefix("# "))
                .filter(|_| is_markdown);
            Self {
                kind,
                title: title.unwrap_or_default().to_owned(),
                text: text.into_owned(),
                ..Self::default()
            }
        };
        if document.text.is_empty() && document.notes.is_empty() {
            document.notes.push("the reply holds no text".into());
        }
        if is_damaged {
            let encoding = form.encoding.name();
            document.notes.push(phrase![
                format!("not valid {encoding}; name its encoding with "),
                arg_name("encoding")
            ]);
        }
        Ok(document)
    }

    fn from_html(html: &str, reply: &Reply, reading: &Reading, deadline: Instant) -> Result<Self> {
        let convert = |scope| {
            html::convert(html, &reply.url, scope, deadline)
                .map_err(|error| error.hint(phrase![flag("raw"), " shows its HTML"]))
        };
        let mut page = convert(if reading.whole {
            Scope::Whole
        } else {
            Scope::Main
        })?;
        let mut notes = Vec::new();
        if let Some(target) = &page.moved_to {
            notes.push(format!("this page sends a browser on to {target}").into());
        } else if page.needs_scripts {
            notes.push(
                "this page needs JavaScript to show its content, and no scripts are run".into(),
            );
        } else if page.scope == Scope::Whole && !reading.whole {
            notes.push("too little main content was found, so this is the whole page".into());
        }
        if let Some(fragment) = reading
            .fragment
            .as_deref()
            .filter(|name| page.scope == Scope::Main && !page.has_anchor(name))
        {
            page = Some(convert(Scope::Whole)?)
                .filter(|whole| whole.has_anchor(fragment))
                .unwrap_or(page);
        }
        Ok(Self {
            kind: Kind::Markdown,
            title: page.title,
            text: page.markdown,
            anchors: page.anchors,
            notes,
        })
    }

    fn from_pdf(reply: Reply, deadline: Instant) -> Result<Self> {
        let pdf = Pdf::open(reply.body, &reply.url)?;
        let numbers: Vec<_> = (1..=pdf.page_count()).collect();
        let mut document = Self {
            kind: Kind::Pdf,
            ..Self::default()
        };
        let outcome = pdf.read_pages(&numbers, |page| {
            let start = document.text.len();
            let note = page
                .note
                .map(|note| format!("[{note}]\n"))
                .unwrap_or_default();
            // Writing to a `String` cannot fail.
            let _ = write!(
                document.text,
                "## Page {}\n\n{note}{}\n\n",
                page.number,
                page.text.trim_end()
            );
            document.anchors.push(Anchor {
                name: format!("page={}", page.number),
                range: start..document.text.len(),
            });
            if Instant::now() > deadline {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if outcome.is_break() {
            Err(Code::Timeout.error("the PDF took too long to read"))
        } else {
            Ok(document)
        }
    }
}

/// The error for a reply whose status is not success, with the start of what its body says.
pub fn status_error(reply: Reply, deadline: Deadline) -> Error {
    let status = reply.status;
    let mut message = format!(
        "{}: {} {}",
        reply.url,
        status.as_u16(),
        status.canonical_reason().unwrap_or_default()
    );
    let wait = reply
        .header("retry-after")
        .map(|wait| format!("the server says Retry-After: {wait}"));
    if let Ok(body) = Document::read(reply, Reading::default(), deadline) {
        message.push('\n');
        message.extend(body.text.trim().chars().take(EXCERPT_LENGTH));
    }
    wait.into_iter().fold(
        Code::Http
            .error(message.trim_end())
            .detail("status", status.as_u16()),
        Error::hint,
    )
}

/// The media type in lower case, and the encoding that it declares.
fn content_type(reply: &Reply) -> (String, Option<&'static Encoding>) {
    let declared = reply
        .header(CONTENT_TYPE)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let mut parts = declared.split(';').map(str::trim);
    let media_type = parts.next().unwrap_or_default().to_owned();
    let charset = parts.find_map(|part| part.strip_prefix("charset="));
    (
        media_type,
        charset.and_then(|label| {
            Encoding::for_label_no_replacement(label.trim_matches(['"', '\'']).as_bytes())
        }),
    )
}

fn looks_like_html(body: &[u8]) -> bool {
    let start = without_bom(body).trim_ascii_start();
    let begins_with = |tag: &str| {
        start
            .get(..tag.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
    };
    [
        "<!doctype html",
        "<html",
        "<head",
        "<body",
        "<title",
        "<meta",
        "<main",
        "<h1",
        "<div",
        "<p>",
    ]
    .into_iter()
    .any(begins_with)
}

/// Types that are never text. Servers give source files all sorts of others, so there the bytes decide.
fn is_media(media_type: &str) -> bool {
    match media_type.split_once('/') {
        // `.ts` files are served as MPEG streams.
        Some(("image" | "audio" | "video" | "font", format)) => {
            !matches!(format, "svg+xml" | "mp2t")
        }
        Some(("application", format)) => {
            matches!(format, "zip" | "gzip" | "x-gzip" | "x-tar" | "wasm")
        }
        _ => false,
    }
}

fn not_text(reply: &Reply, media_type: &str) -> Error {
    let kind = if media_type.is_empty() || media_type.starts_with("text/") {
        "binary data"
    } else {
        media_type
    };
    let size = units::size(reply.body.len() as u64);
    Code::Unsupported
        .error(format!("{} is {kind} ({size}), not text", reply.url))
        .hint(phrase!["save it with ", arg("output", "PATH")])
}
