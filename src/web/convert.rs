//! Makes a document of a reply, according to what the reply is.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use encoding_rs::Encoding;
use ureq::http::header::RETRY_AFTER;
use url::{Position, Url};

use super::deadline::Deadline;
use super::document::{TextForm, WebDocument};
use super::media_type::MediaType;
use super::message::HttpReply;
use super::xml;
use crate::content::document::{Format, office_markdown};
use crate::content::html::{self, ConvertedPage, LinkTarget, PageScope};
use crate::content::pdf::Pdf;
use crate::content::text::Form;
use crate::error::{Code, Error, Result};
use crate::phrase::{arg, arg_name, flag};
use crate::{phrase, units};

/// How many characters of a failure's body its error quotes.
const EXCERPT_LENGTH: usize = 600;
/// How far down a Markdown file its title is looked for.
const TITLE_LINES: usize = 20;
/// The most text that is taken from a PDF. Its pages can all draw one long stream.
const MAX_PDF_TEXT: usize = 96 << 20;

/// How a reply is to be read.
#[derive(Clone, Debug, Default)]
pub struct ConvertOptions {
    /// HTML stays HTML.
    pub raw: bool,
    /// Navigation is kept too.
    pub whole: bool,
    /// Overrides the declared encoding.
    pub encoding: Option<&'static Encoding>,
    /// A fragment that must be in the result, even if it lies outside the main content.
    pub fragment: Option<String>,
}

/// The document in a reply.
pub fn to_document(
    reply: HttpReply,
    options: ConvertOptions,
    deadline: Deadline,
) -> Result<WebDocument> {
    deadline.run(move || {
        let mut document = match Format::of(&file_name(&reply.url), &reply.body) {
            Some(Format::Pdf) => from_pdf(reply, deadline.end())?,
            Some(format @ (Format::Office | Format::Zip)) => from_office(reply, format)?,
            Some(Format::Gzip | Format::Tar) => return Err(not_text(&reply)),
            _ => from_text(&reply, &options, deadline.end())?,
        };
        if document.text.is_empty() && document.notes.is_empty() {
            document.notes.push("the reply holds no text".into());
        }
        Ok(document)
    })
}

/// The error for a reply whose status is not success, with the start of what its body says.
pub fn status_error(reply: HttpReply, deadline: Deadline) -> Error {
    let status = reply.status.as_u16();
    let reason = reply.status.canonical_reason().unwrap_or_default();
    let mut message = format!("{}: {status} {reason}", reply.url);
    let retry_after = reply.header(RETRY_AFTER).map(str::to_owned);
    if let Ok(body) = to_document(reply, ConvertOptions::default(), deadline) {
        message.push('\n');
        message.extend(body.text.trim().chars().take(EXCERPT_LENGTH));
    }
    let error = Code::Http
        .error(message.trim_end())
        .detail("status", status);
    match retry_after {
        Some(wait) => error.hint(format!("the server says Retry-After: {wait}")),
        None => error,
    }
}

fn from_text(
    reply: &HttpReply,
    options: &ConvertOptions,
    deadline: Instant,
) -> Result<WebDocument> {
    let media_type = MediaType::of(reply);
    let is_html = media_type.is_html(&reply.body);
    let mut encoding = options.encoding.or(media_type.charset);
    if encoding.is_none() && is_html {
        encoding = html::declared_encoding(&reply.body);
    }
    let form = Form::of(
        &reply.body,
        encoding.or_else(|| xml::declared_encoding(&reply.body)),
    );
    let name = file_name(&reply.url);
    let judged_as = if is_html {
        Path::new("page.html")
    } else {
        &name
    };
    if media_type.is_binary() || form.is_binary(judged_as, &reply.body) {
        return Err(not_text(reply));
    }

    let (text, is_damaged) = form
        .encoding
        .decode_without_bom_handling(&reply.body[form.bom..]);
    let mut document = if options.raw {
        WebDocument::new(TextForm::AsSent(name), text.into_owned())
    } else if media_type.is_xhtml() {
        from_html(&xml::as_html(&text), &reply.url, options, deadline)?
    } else if is_html {
        from_html(&text, &reply.url, options, deadline)?
    } else if media_type.is_markdown() {
        from_markdown(text.into_owned())
    } else {
        WebDocument::new(TextForm::AsSent(name), text.into_owned())
    };
    if is_damaged {
        let problem = format!(
            "not valid {}; name its encoding with ",
            form.encoding.name()
        );
        document.notes.push(phrase![problem, arg_name("encoding")]);
    }
    Ok(document)
}

/// The last part of a URL's path.
fn file_name(url: &Url) -> PathBuf {
    url.path().rsplit('/').next().unwrap_or_default().into()
}

fn from_markdown(text: String) -> WebDocument {
    let mut first_lines = text.lines().take(TITLE_LINES);
    let title = first_lines.find_map(|line| line.strip_prefix("# "));
    WebDocument {
        title: title.unwrap_or_default().to_owned(),
        ..WebDocument::new(TextForm::Markdown, text)
    }
}

fn from_html(
    html: &str,
    url: &Url,
    options: &ConvertOptions,
    deadline: Instant,
) -> Result<WebDocument> {
    let convert = |scope| {
        html::convert(html, url, scope, deadline)
            .map_err(|error| error.hint(phrase![flag("raw"), " shows its HTML"]))
    };
    let wanted = if options.whole {
        PageScope::Whole
    } else {
        PageScope::Main
    };
    let mut page = convert(wanted)?;
    let note = note_on(&page, wanted);
    if let Some(fragment) = &options.fragment
        && page.scope == PageScope::Main
        && !page.has_target(fragment)
    {
        let whole = convert(PageScope::Whole)?;
        if whole.has_target(fragment) {
            page = whole;
        }
    }
    Ok(WebDocument {
        form: TextForm::Markdown,
        title: page.title,
        text: page.markdown,
        targets: page.targets,
        notes: note.into_iter().map(Into::into).collect(),
    })
}

/// Why the page's Markdown is not what the reader would expect, if it is not.
fn note_on(page: &ConvertedPage, wanted: PageScope) -> Option<String> {
    if let Some(target) = &page.moved_to {
        Some(format!("this page sends a browser on to {target}"))
    } else if page.needs_scripts {
        Some("this page needs JavaScript to show its content, and no scripts are run".to_owned())
    } else if page.scope != wanted {
        Some("too little main content was found, so this is the whole page".to_owned())
    } else {
        None
    }
}

fn from_pdf(reply: HttpReply, deadline: Instant) -> Result<WebDocument> {
    let pdf = Pdf::open(reply.body, &reply.url)?;
    let numbers: Vec<_> = (1..=pdf.page_count()).collect();
    let mut document = WebDocument::new(TextForm::Pages, String::new());
    let mut oversized_page = None;
    let outcome = pdf.read_pages(&numbers, |page| {
        if page.failure == Some(Code::TooLarge) {
            oversized_page = Some(page);
            return ControlFlow::Break(());
        }
        let text = &mut document.text;
        let start = text.len();
        text.push_str(&format!("## Page {}\n\n", page.number));
        if let Some(note) = page.note {
            text.push_str(&format!("[{note}]\n"));
        }
        text.extend([page.text.trim_end(), "\n\n"]);
        document.targets.push(LinkTarget {
            name: format!("page={}", page.number),
            range: start..text.len(),
        });
        if text.len() > MAX_PDF_TEXT || Instant::now() > deadline {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    if let Some(page) = oversized_page {
        let note = page.note.unwrap_or_default();
        return Err(Code::TooLarge.error(format!("{} page {}: {note}", reply.url, page.number)));
    }
    if document.text.len() > MAX_PDF_TEXT {
        let message = format!("{} has over {} MiB of text", reply.url, MAX_PDF_TEXT >> 20);
        return Err(Code::TooLarge.error(message));
    }
    if outcome.is_break() {
        return Err(Code::Timeout.error("the PDF took too long to read"));
    }
    Ok(document)
}

/// An office file as Markdown. It is a zip file, and a URL need not say that it is more.
fn from_office(reply: HttpReply, format: Format) -> Result<WebDocument> {
    let for_an_archive = not_text(&reply);
    let is_declared = format == Format::Office || MediaType::of(&reply).is_office();
    match office_markdown(reply.body, &reply.url[..Position::AfterPath]) {
        Ok(Some(markdown)) => Ok(from_markdown(markdown)),
        Err(error) if is_declared => Err(error),
        Ok(None) | Err(_) => Err(for_an_archive),
    }
}

fn not_text(reply: &HttpReply) -> Error {
    let media_type = MediaType::of(reply);
    let kind = match &*media_type.name {
        name if name.is_empty() || name.starts_with("text/") => "binary data",
        name => name,
    };
    let size = units::size(reply.body.len() as u64);
    Code::Unsupported
        .error(format!("{} is {kind} ({size}), not text", reply.url))
        .hint(phrase!["save it with ", arg("output", "PATH")])
}
