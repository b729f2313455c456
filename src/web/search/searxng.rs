//! SearXNG, and searx before it: <https://docs.searxng.org/dev/search_api.html>

use serde::Deserialize;
use serde_json::Value;
use ureq::http::StatusCode;
use url::Url;

use super::{Found, Hit, Provider, Query, parse_json, server};
use crate::error::{Code, Error, Result};
use crate::phrase::counted;
use crate::web::address;
use crate::web::client::Reply;
use crate::web::deadline::Deadline;
use crate::web::document::status_error;

/// The only ages that it can filter by, in days.
const TIME_RANGES: [(u32, &str); 4] = [(1, "day"), (7, "week"), (31, "month"), (366, "year")];

pub struct Searxng {
    endpoint: Url,
}

#[derive(Deserialize)]
struct Answer {
    /// Each engine fills these in its own way.
    results: Vec<Value>,
    /// Each is an engine's name and what went wrong.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

impl Searxng {
    pub fn at(address: &str) -> Result<Self> {
        let mut endpoint = server("AT_SEARXNG_URL", address)?;
        let folder = endpoint.path().trim_end_matches('/');
        endpoint.set_path(&format!(
            "{}/search",
            folder.strip_suffix("/search").unwrap_or(folder)
        ));
        Ok(Self { endpoint })
    }
}

impl Provider for Searxng {
    fn page_url(&self, query: &Query, page: usize) -> Result<Url> {
        let mut url = self.endpoint.clone();
        let words: Vec<_> = query.text.split_whitespace().map(as_plain_word).collect();
        url.query_pairs_mut()
            .append_pair("q", &query.with_site(&words.join(" ")))
            .append_pair("format", "json")
            .append_pair("pageno", &(page + 1).to_string())
            .extend_pairs(
                query
                    .days
                    .and_then(time_range)
                    .map(|(_, name)| ("time_range", name)),
            );
        Ok(url)
    }

    fn secrets(&self) -> Vec<String> {
        let password = self
            .endpoint
            .password()
            .into_iter()
            .flat_map(|typed| [typed.to_owned(), address::percent_decoded(typed)]);
        address::basic_credentials(&self.endpoint)
            .into_iter()
            .chain(password)
            .collect()
    }

    fn read(&self, mut reply: Reply, query: &Query, deadline: Deadline) -> Result<Found> {
        if !reply.status.is_success() {
            let advice = match reply.status {
                StatusCode::FORBIDDEN => {
                    Some("add json to search.formats in the server's settings.yml")
                }
                StatusCode::TOO_MANY_REQUESTS => Some(
                    "the server's limiter blocks programs; see server.limiter in its settings.yml",
                ),
                _ => None,
            };
            // The configured address may carry a token.
            reply.url.set_query(None);
            return Err(advice
                .into_iter()
                .fold(status_error(reply, deadline), Error::hint));
        }
        let answer: Answer = parse_json("SearXNG", &reply)?;
        let failed: Vec<_> = answer
            .unresponsive_engines
            .iter()
            .map(|engine| engine.join(": "))
            .collect();
        let failed = (!failed.is_empty())
            .then(|| format!("SearXNG got no answer from {}", failed.join("; ")));
        if let Some(failed) = failed.as_deref().filter(|_| answer.results.is_empty()) {
            return Err(Code::Http.error(failed));
        }
        let hits = answer.results.into_iter().filter_map(|entry| {
            let [url, title, snippet, published, published_by_searx] =
                ["url", "title", "content", "publishedDate", "published_date"]
                    .map(|name| entry[name].as_str());
            Some(Hit::new(
                title.unwrap_or_default(),
                url?.to_owned(),
                snippet.unwrap_or_default(),
                published.or(published_by_searx),
            ))
        });
        let notes = failed
            .into_iter()
            .chain(query.days.and_then(rounding_note))
            .collect();
        Ok(Found {
            hits: hits.collect(),
            has_more: true,
            notes,
            failure: None,
        })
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

fn time_range(days: u32) -> Option<(u32, &'static str)> {
    TIME_RANGES.into_iter().find(|&(length, _)| days <= length)
}

fn rounding_note(days: u32) -> Option<String> {
    let range = match time_range(days) {
        _ if matches!(days, 1 | 7 | 30 | 31 | 365 | 366) => return None,
        Some((_, name)) => format!("the past {name}"),
        None => "any time".to_owned(),
    };
    Some(format!(
        "SearXNG cannot filter by {}: results without a date are from {range}",
        counted(days, "day")
    ))
}
