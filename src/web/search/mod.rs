//! Web search, through whichever provider the environment sets up.

mod brave;
mod searxng;

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::StatusCode;
use url::Url;

use self::brave::Brave;
use self::searxng::Searxng;
use super::client::{Client, Header, Reply, Request};
use super::deadline::Deadline;
use super::guard::NamedHost;
use super::{address, setting};
use crate::error::{Code, Error, Result};

/// Brave serves no more pages than this, and SearXNG's engines seldom do.
const MAX_PAGES: usize = 10;
const MAX_RETRIES: usize = 2;
/// A longer wait is for the caller to decide on.
const MAX_WAIT: Duration = Duration::from_secs(5);
/// Something shorter, such as the password `title`, would be found all over an honest reply.
const MIN_SECRET: usize = 8;

pub struct Query {
    pub text: String,
    pub days: Option<u32>,
    /// A domain, perhaps with the start of a path.
    pub site: Option<Url>,
}

impl Query {
    /// `text`, with the operator that both providers know for a site.
    fn with_site(&self, text: &str) -> String {
        match &self.site {
            Some(site) => {
                format!(
                    "{text} site:{}{}",
                    site.host_str().unwrap_or_default(),
                    site.path().trim_end_matches('/')
                )
            }
            None => text.to_owned(),
        }
    }

    /// The first day that counts, as `YYYY-MM-DD`.
    fn since(&self) -> Option<String> {
        let start =
            Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(self.days?)));
        Some(day(start.unwrap_or_default().max(Timestamp::UNIX_EPOCH)))
    }

    /// Not every engine behind a provider heeds the operator.
    fn admits(&self, hit: &Hit) -> bool {
        let Some(site) = &self.site else { return true };
        Url::parse(&hit.url).is_ok_and(|url| {
            address::is_within(&url, site.host_str().unwrap_or_default())
                && url.path().starts_with(site.path().trim_end_matches('/'))
        })
    }
}

fn day(moment: Timestamp) -> String {
    moment.strftime("%Y-%m-%d").to_string()
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
    /// `YYYY-MM-DD`
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

impl Hit {
    fn new(title: &str, url: String, snippet: &str, published: Option<&str>) -> Self {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let date = published
            .and_then(|moment| moment.get(..10))
            .filter(|day| day.parse::<jiff::civil::Date>().is_ok());
        Self {
            title: one_line(title),
            url,
            snippet: one_line(snippet),
            date: date.map(str::to_owned),
        }
    }
}

#[derive(Default)]
pub struct Found {
    pub hits: Vec<Hit>,
    /// Whether the provider may have more.
    pub has_more: bool,
    pub notes: Vec<String>,
    /// Why a later page could not be had.
    pub failure: Option<Error>,
}

trait Provider {
    /// The address of a page of results, counted from 0.
    fn page_url(&self, query: &Query, page: usize) -> Result<Url>;

    /// What must not be shown, even if the server repeats it.
    fn secrets(&self) -> Vec<String>;

    fn headers(&self) -> &[Header] {
        &[]
    }

    /// How long a reply with status 429 asks the caller to wait.
    fn wait(&self, reply: &Reply) -> Option<Duration> {
        reply.retry_after()
    }

    fn read(&self, reply: Reply, query: &Query, deadline: Deadline) -> Result<Found>;
}

/// Searches until there are `wanted` hits or no more.
pub fn search(query: &Query, wanted: usize, client: &Client) -> Result<Found> {
    let provider = configured()?;
    let mut all = Found {
        has_more: true,
        ..Found::default()
    };
    let mut seen = HashSet::new();
    let redact = |error: Error| {
        let message = redacted(&*provider, error.to_string().as_bytes());
        Error {
            message: message.to_str_lossy().as_ref().into(),
            ..error
        }
    };
    for page in 0..MAX_PAGES {
        let mut found = match ask(&*provider, query, page, client).map_err(redact) {
            Ok(found) => found,
            Err(error) if all.hits.is_empty() => return Err(error),
            Err(error) => {
                return Ok(Found {
                    failure: Some(error),
                    ..all
                });
            }
        };
        found.hits.retain(|hit| seen.insert(hit.url.clone()));
        // An engine that cannot page repeats itself.
        all.has_more = found.has_more && !found.hits.is_empty();
        let since = query.since();
        let is_recent = |hit: &Hit| hit.date.is_none() || hit.date >= since;
        all.hits.extend(
            found
                .hits
                .into_iter()
                .filter(|hit| query.admits(hit) && is_recent(hit)),
        );
        all.notes.append(&mut found.notes);
        if !all.has_more || all.hits.len() >= wanted {
            return Ok(all);
        }
    }
    all.notes.push(format!(
        "only the provider's first {MAX_PAGES} pages were read; narrow the query for others"
    ));
    Ok(Found {
        has_more: false,
        ..all
    })
}

fn configured() -> Result<Box<dyn Provider>> {
    match (setting("AT_SEARXNG_URL"), setting("BRAVE_API_KEY")) {
        (Some(address), _) => Ok(Box::new(Searxng::at(&address)?)),
        (None, Some(key)) => Ok(Box::new(Brave::with(key)?)),
        (None, None) => Err(Code::NotConfigured
            .error("no search provider is set up")
            .hint("set AT_SEARXNG_URL to a SearXNG server that has json among its search.formats")
            .hint("or set BRAVE_API_KEY to a key from https://brave.com/search/api/")),
    }
}

fn ask(provider: &dyn Provider, query: &Query, page: usize, client: &Client) -> Result<Found> {
    let url = provider.page_url(query, page)?;
    // The user chose this server, so it may be private. Where it redirects to may not.
    let (mut client, deadline) = (client.clone(), client.deadline);
    client.guard.allowed.extend(NamedHost::of(&url));
    let request = Request {
        url: &url,
        accept: "application/json",
        headers: provider.headers(),
    };
    let mut retries = 0..MAX_RETRIES;
    loop {
        let mut reply = client.get(&request, None, &mut |_, _| {})?;
        let wait = provider
            .wait(&reply)
            .filter(|_| reply.status == StatusCode::TOO_MANY_REQUESTS);
        match wait.filter(|&wait| wait <= MAX_WAIT.min(deadline.remaining())) {
            Some(wait) if retries.next().is_some() => thread::sleep(wait),
            _ => {
                reply.body = redacted(provider, &reply.body);
                return provider.read(reply, query, deadline);
            }
        }
    }
}

fn redacted(provider: &dyn Provider, text: &[u8]) -> Vec<u8> {
    let secrets = provider
        .secrets()
        .into_iter()
        .filter(|secret| secret.len() >= MIN_SECRET);
    secrets.fold(text.to_vec(), |text, secret| {
        text.replace(secret, "[secret]")
    })
}

fn parse_json<T: DeserializeOwned>(provider: &str, reply: &Reply) -> Result<T> {
    serde_json::from_slice(&reply.body).map_err(|_| {
        Code::Http.error(format!(
            "{provider} did not answer with search results as JSON"
        ))
    })
}

/// The URL in a variable. It may hold a password, so no message repeats it.
fn server(variable: &str, value: &str) -> Result<Url> {
    address::parse(value)
        .map_err(|_| Code::NotConfigured.error(format!("${variable} is not an http or https URL")))
}
