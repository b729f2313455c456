//! SearXNG, and searx before it: <https://docs.searxng.org/dev/search_api.html>

use serde::Deserialize;
use serde_json::Value;
use ureq::http::StatusCode;
use url::Url;

use super::provider::{ResultPage, SearchProvider, parse_json, server_url};
use super::query::{WebHit, WebQuery};
use crate::error::{Error, Result};
use crate::phrase::counted;
use crate::web::address;
use crate::web::convert::status_error;
use crate::web::deadline::Deadline;
use crate::web::message::HttpReply;

/// The only ages that it can filter by, in days.
const TIME_RANGES: [(u32, &str); 4] = [(1, "day"), (7, "week"), (31, "month"), (366, "year")];

/// A server that passes a query on to several search engines.
pub struct Searxng {
    endpoint: Url,
}

/// The JSON of a page of results.
#[derive(Deserialize)]
struct SearxngAnswer {
    /// Each engine fills these in its own way.
    results: Vec<Value>,
    /// Each is an engine's name and what went wrong.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

impl Searxng {
    /// `address` is that of the server, or of its `/search`.
    pub fn new(address: &str) -> Result<Self> {
        let mut endpoint = server_url("AT_SEARXNG_URL", address)?;
        let path = endpoint.path().trim_end_matches('/');
        let folder = path.strip_suffix("/search").unwrap_or(path);
        endpoint.set_path(&format!("{folder}/search"));
        Ok(Self { endpoint })
    }
}

impl SearchProvider for Searxng {
    fn page_url(&self, query: &WebQuery, page: usize) -> Result<Url> {
        let words: Vec<_> = query.text.split_whitespace().map(as_plain_word).collect();
        let mut url = self.endpoint.clone();
        url.query_pairs_mut()
            .append_pair("q", &query.with_site(&words.join(" ")))
            .append_pair("format", "json")
            .append_pair("pageno", &(page + 1).to_string());
        if let Some(range) = query.days.and_then(time_range) {
            url.query_pairs_mut().append_pair("time_range", range);
        }
        Ok(url)
    }

    fn secrets(&self) -> Vec<String> {
        let mut secrets = Vec::from_iter(address::basic_credentials(&self.endpoint));
        if let Some(password) = self.endpoint.password() {
            secrets.push(password.to_owned());
            secrets.push(address::percent_decoded(password));
        }
        secrets
    }

    fn read(&self, reply: HttpReply, query: &WebQuery, deadline: Deadline) -> Result<ResultPage> {
        if !reply.status.is_success() {
            return Err(explain(reply, deadline));
        }
        let answer: SearxngAnswer = parse_json("SearXNG", &reply)?;
        let mut notes = Vec::new();
        // The answer does not tell whether other engines were asked, so this is never an error.
        if !answer.unresponsive_engines.is_empty() {
            let engines = answer.unresponsive_engines.iter();
            let failures: Vec<_> = engines.map(|engine| engine.join(": ")).collect();
            notes.push(format!(
                "results may be missing: SearXNG got no answer from {}",
                failures.join("; ")
            ));
        }
        notes.extend(query.days.and_then(rounding_note));
        Ok(ResultPage {
            hits: answer.results.iter().filter_map(hit_in).collect(),
            has_more: true,
            notes,
        })
    }
}

fn hit_in(result: &Value) -> Option<WebHit> {
    let text = |name: &str| result[name].as_str();
    // The second is searx's name for it.
    let published = text("publishedDate").or(text("published_date"));
    let title = text("title").unwrap_or_default();
    let snippet = text("content").unwrap_or_default();
    Some(WebHit::new(title, text("url")?, snippet, published))
}

/// The error for a status other than success, with the setting that causes it.
fn explain(mut reply: HttpReply, deadline: Deadline) -> Error {
    let status = reply.status;
    // The configured address may carry a token.
    reply.url.set_query(None);
    let error = status_error(reply, deadline);
    match status {
        StatusCode::FORBIDDEN => {
            error.hint("add json to search.formats in the server's settings.yml")
        }
        StatusCode::TOO_MANY_REQUESTS => error
            .hint("the server's limiter blocks programs; see server.limiter in its settings.yml"),
        _ => error,
    }
}

/// Bare, such a word would pick an engine, a language or a timeout, or redirect to another site.
fn as_plain_word(word: &str) -> String {
    if word.starts_with(['!', '?', ':', '<']) {
        format!("\"{word}\"")
    } else {
        word.to_owned()
    }
}

/// The shortest range that covers so many days.
fn time_range(days: u32) -> Option<&'static str> {
    let (_, name) = TIME_RANGES
        .into_iter()
        .find(|&(length, _)| days <= length)?;
    Some(name)
}

/// Says so if the range that is sent is longer than the one that was asked for.
fn rounding_note(days: u32) -> Option<String> {
    if matches!(days, 1 | 7 | 30 | 31 | 365 | 366) {
        return None;
    }
    let range = match time_range(days) {
        Some(name) => format!("the past {name}"),
        None => "any time".to_owned(),
    };
    let asked = counted(days, "day");
    Some(format!(
        "SearXNG cannot filter by {asked}: results without a date are from {range}"
    ))
}
