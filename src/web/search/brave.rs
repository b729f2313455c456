//! Brave's Web Search API: <https://api-dashboard.search.brave.com/documentation>

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use ureq::http::StatusCode;
use url::Url;

use super::provider::{ResultPage, SearchProvider, parse_json, server_url};
use super::query::{WebHit, WebQuery, day_of};
use crate::content::html;
use crate::error::{Code, Error, Result};
use crate::units;
use crate::web::deadline::Deadline;
use crate::web::environment::variable;
use crate::web::message::{HttpHeader, HttpReply};

const SERVER: &str = "https://api.search.brave.com";
const PAGE_SIZE: &str = "20";
const MAX_QUERY_CHARACTERS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;

/// Brave's service, with the key to it.
pub struct Brave {
    endpoint: Url,
    key: String,
    key_header: HttpHeader,
}

/// The JSON of a page of results.
#[derive(Deserialize)]
struct BraveAnswer {
    #[serde(default)]
    query: BraveQuery,
    /// Absent when nothing was found.
    web: Option<BraveResults>,
}

/// What Brave made of the query.
#[derive(Default, Deserialize)]
struct BraveQuery {
    /// The query as its spelling was corrected.
    altered: Option<String>,
    more_results_available: Option<bool>,
}

/// The results that are web pages.
#[derive(Default, Deserialize)]
struct BraveResults {
    results: Vec<BraveResult>,
}

/// One result. Its title and description hold HTML entities.
#[derive(Deserialize)]
struct BraveResult {
    title: String,
    url: String,
    description: Option<String>,
    page_age: Option<String>,
}

impl Brave {
    pub fn new(key: String) -> Result<Self> {
        let gateway = variable("AT_BRAVE_URL");
        let mut endpoint = server_url("AT_BRAVE_URL", gateway.as_deref().unwrap_or(SERVER))?;
        let folder = endpoint.path().trim_end_matches('/');
        endpoint.set_path(&format!("{folder}/res/v1/web/search"));
        let Ok(key_header) = format!("X-Subscription-Token: {key}").parse() else {
            return Err(
                Code::NotConfigured.error("$BRAVE_API_KEY holds characters that no key has")
            );
        };
        Ok(Self {
            endpoint,
            key,
            key_header,
        })
    }

    /// The error for a status other than success.
    fn explain(&self, reply: &HttpReply) -> Error {
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let code = body["error"]["code"].as_str().unwrap_or_default();
        let detail = body["error"]["detail"].as_str().unwrap_or_default();
        let message = format!("Brave: {} {code} {detail}", reply.status);
        let error = Code::Http
            .error(message.trim_end())
            .detail("status", reply.status.as_u16());
        if reply.status == StatusCode::TOO_MANY_REQUESTS
            && let Some(wait) = self.retry_after(reply)
        {
            error.hint(format!("the limit is lifted in {}", units::duration(wait)))
        } else if code == "SUBSCRIPTION_TOKEN_INVALID" || reply.status == StatusCode::UNAUTHORIZED {
            error.hint("check the key in $BRAVE_API_KEY")
        } else {
            error
        }
    }
}

impl SearchProvider for Brave {
    fn page_url(&self, query: &WebQuery, page: usize) -> Result<Url> {
        let text = query.with_site(&query.text);
        if text.chars().count() > MAX_QUERY_CHARACTERS
            || text.split_whitespace().count() > MAX_QUERY_WORDS
        {
            return Err(Code::InvalidInput.error(format!(
                "Brave takes a query of at most {MAX_QUERY_CHARACTERS} characters and {MAX_QUERY_WORDS} words"
            )));
        }
        let mut url = self.endpoint.clone();
        url.query_pairs_mut()
            .append_pair("q", &text)
            .append_pair("count", PAGE_SIZE)
            .append_pair("result_filter", "query,web")
            .append_pair("text_decorations", "false")
            // Its offset counts pages.
            .append_pair("offset", &page.to_string());
        if let Some(freshness) = freshness(query) {
            url.query_pairs_mut().append_pair("freshness", &freshness);
        }
        Ok(url)
    }

    fn headers(&self) -> &[HttpHeader] {
        std::slice::from_ref(&self.key_header)
    }

    fn secrets(&self) -> Vec<String> {
        vec![self.key.clone()]
    }

    /// Each header lists a number for every window, such as the second and the month. A window whose
    /// limit is 0 has none.
    fn retry_after(&self, reply: &HttpReply) -> Option<Duration> {
        let numbers_in = |name: &str| -> Vec<u64> {
            let list = reply.header(name).unwrap_or_default();
            list.split(',')
                .filter_map(|number| number.trim().parse().ok())
                .collect()
        };
        let limits = numbers_in("x-ratelimit-limit");
        let remaining = numbers_in("x-ratelimit-remaining");
        let resets = numbers_in("x-ratelimit-reset");
        let mut longest = None;
        for (window, &reset) in resets.iter().enumerate() {
            if remaining.get(window) == Some(&0) && limits.get(window) != Some(&0) {
                longest = longest.max(Some(reset));
            }
        }
        match longest.or(resets.first().copied()) {
            Some(seconds) => Some(Duration::from_secs(seconds)),
            None => reply.retry_after(),
        }
    }

    fn read(&self, reply: HttpReply, _: &WebQuery, deadline: Deadline) -> Result<ResultPage> {
        if !reply.status.is_success() {
            return Err(self.explain(&reply));
        }
        let answer: BraveAnswer = parse_json("Brave", &reply)?;
        let mut hits = Vec::new();
        for result in answer.web.unwrap_or_default().results {
            let title = plain_text(&result.title, deadline)?;
            let snippet = plain_text(&result.description.unwrap_or_default(), deadline)?;
            hits.push(WebHit::new(
                &title,
                &result.url,
                &snippet,
                result.page_age.as_deref(),
            ));
        }
        let mut notes = Vec::new();
        if let Some(altered) = answer.query.altered {
            notes.push(format!("Brave searched for: {altered}"));
        }
        Ok(ResultPage {
            hits,
            has_more: answer.query.more_results_available.unwrap_or(false),
            notes,
        })
    }
}

/// Brave's only tag is the highlight. Any other `<` is text, as in `Vec<T>`.
fn plain_text(text: &str, deadline: Deadline) -> Result<String> {
    let without_highlights = text.replace("<strong>", "").replace("</strong>", "");
    html::unescape(&without_highlights, deadline.end())
}

/// The query's age limit as Brave takes it: the past day, week, month or year, or two dates.
fn freshness(query: &WebQuery) -> Option<String> {
    Some(match query.days? {
        1 => "pd".to_owned(),
        7 => "pw".to_owned(),
        31 => "pm".to_owned(),
        365 => "py".to_owned(),
        _ => format!("{}to{}", query.since()?, day_of(Timestamp::now())),
    })
}
