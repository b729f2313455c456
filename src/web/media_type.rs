//! What a server says that it has sent.

use encoding_rs::Encoding;
use ureq::http::header::CONTENT_TYPE;

use super::message::HttpReply;
use crate::content::text::without_bom;

const XHTML: &str = "application/xhtml+xml";

/// How a page starts, for a server that gives no type.
#[rustfmt::skip]
const HTML_STARTS: &[&str] = &[
    "<!doctype html", "<html", "<head", "<body", "<title", "<meta", "<main", "<h1", "<div", "<p>",
];

/// A reply's `Content-Type`.
pub struct MediaType {
    /// Such as `text/html`, in lower case. Empty if the server gave none.
    pub name: String,
    pub charset: Option<&'static Encoding>,
}

impl MediaType {
    pub fn of(reply: &HttpReply) -> Self {
        let declared = reply
            .header(CONTENT_TYPE)
            .unwrap_or_default()
            .to_ascii_lowercase();
        let mut parts = declared.split(';').map(str::trim);
        let name = parts.next().unwrap_or_default().to_owned();
        let label = parts
            .find_map(|part| part.strip_prefix("charset="))
            .unwrap_or_default();
        Self {
            name,
            charset: Encoding::for_label_no_replacement(label.trim_matches(['"', '\'']).as_bytes()),
        }
    }

    /// Whether a `body` of this type is a page.
    pub fn is_html(&self, body: &[u8]) -> bool {
        if !self.name.is_empty() {
            return self.name == "text/html" || self.is_xhtml();
        }
        let body = without_bom(body).trim_ascii_start();
        HTML_STARTS.iter().any(|start| {
            body.get(..start.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        })
    }

    pub fn is_xhtml(&self) -> bool {
        self.name == XHTML
    }

    pub fn is_markdown(&self) -> bool {
        matches!(&*self.name, "text/markdown" | "text/x-markdown")
    }

    /// Whether this is the type of a docx, pptx or xlsx file.
    pub fn is_office(&self) -> bool {
        self.name
            .starts_with("application/vnd.openxmlformats-officedocument.")
    }

    /// Whether this type is never text. Servers give source files all sorts of others, so there the bytes decide.
    pub fn is_binary(&self) -> bool {
        match self.name.split_once('/') {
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
}
