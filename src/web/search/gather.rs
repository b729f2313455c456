//! Asks the provider for page after page, until there are enough results.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use ureq::http::StatusCode;

use super::brave::Brave;
use super::provider::{ResultPage, SearchProvider};
use super::query::{WebHit, WebQuery};
use super::searxng::Searxng;
use crate::error::{Code, Error, Result};
use crate::web::client::HttpClient;
use crate::web::environment::variable;
use crate::web::guard::NamedHost;
use crate::web::message::{HttpReply, HttpRequest};

/// Brave serves no more pages than this, and SearXNG's engines seldom do.
const MAX_PAGES: usize = 10;
const MAX_RETRIES: usize = 2;
/// A longer wait is for the caller to decide on.
const MAX_WAIT: Duration = Duration::from_secs(5);
/// Something shorter, such as the password `title`, would be found all over an honest reply.
const SHORTEST_SECRET: usize = 8;

/// The results of all the pages that were read.
#[derive(Default)]
pub struct WebResults {
    pub hits: Vec<WebHit>,
    /// Whether there may be more to get.
    pub has_more: bool,
    pub notes: Vec<String>,
    /// Why a later page could not be had.
    pub failure: Option<Error>,
}

/// Searches until there are `wanted` hits or no more.
pub fn search(query: &WebQuery, wanted: usize, client: &HttpClient) -> Result<WebResults> {
    let provider = configured_provider()?;
    let provider = provider.as_ref();
    let mut outcome = WebResults::default();
    let mut seen_urls = HashSet::new();
    for number in 0..MAX_PAGES {
        let page = match read_page(provider, query, number, client) {
            Ok(page) => page,
            Err(error) if outcome.hits.is_empty() => return Err(redact_error(provider, error)),
            Err(error) => {
                outcome.failure = Some(redact_error(provider, error));
                return Ok(outcome);
            }
        };
        let seen_before = seen_urls.len();
        for hit in page.hits {
            let is_new = seen_urls.insert(hit.url.clone());
            if is_new && query.admits(&hit) {
                outcome.hits.push(hit);
            }
        }
        outcome.notes.extend(page.notes);
        // An engine that cannot page repeats itself.
        outcome.has_more = page.has_more && seen_urls.len() > seen_before;
        if !outcome.has_more || outcome.hits.len() >= wanted {
            return Ok(outcome);
        }
    }
    outcome.has_more = false;
    outcome.notes.push(format!(
        "only the provider's first {MAX_PAGES} pages were read; narrow the query for others"
    ));
    Ok(outcome)
}

fn configured_provider() -> Result<Box<dyn SearchProvider>> {
    if let Some(address) = variable("AT_SEARXNG_URL") {
        return Ok(Box::new(Searxng::new(&address)?));
    }
    if let Some(key) = variable("BRAVE_API_KEY") {
        return Ok(Box::new(Brave::new(key)?));
    }
    Err(Code::NotConfigured
        .error("no search provider is set up")
        .hint("set AT_SEARXNG_URL to a SearXNG server that has json among its search.formats")
        .hint("or set BRAVE_API_KEY to a key from https://brave.com/search/api/"))
}

fn read_page(
    provider: &dyn SearchProvider,
    query: &WebQuery,
    number: usize,
    client: &HttpClient,
) -> Result<ResultPage> {
    let url = provider.page_url(query, number)?;
    // The user chose this server, so it may be private. Where it redirects to may not.
    let mut client = client.clone();
    client.guard.allowed.extend(NamedHost::of(&url));
    let request = HttpRequest {
        url: &url,
        accept: "application/json",
        headers: provider.headers(),
    };
    let mut reply = get_patiently(provider, &request, &client)?;
    reply.body = redact(provider, reply.body);
    provider.read(reply, query, client.deadline)
}

/// Makes a request, and again after a rate limit that lifts soon.
fn get_patiently(
    provider: &dyn SearchProvider,
    request: &HttpRequest<'_>,
    client: &HttpClient,
) -> Result<HttpReply> {
    let get = || client.get(request, None, &mut |_, _| {});
    for _ in 0..MAX_RETRIES {
        let reply = get()?;
        let is_limited = reply.status == StatusCode::TOO_MANY_REQUESTS;
        let patience = MAX_WAIT.min(client.deadline.remaining());
        match provider.retry_after(&reply) {
            Some(wait) if is_limited && wait <= patience => thread::sleep(wait),
            _ => return Ok(reply),
        }
    }
    get()
}

fn redact(provider: &dyn SearchProvider, mut text: Vec<u8>) -> Vec<u8> {
    for secret in provider.secrets() {
        if secret.len() >= SHORTEST_SECRET {
            text = text.replace(secret, "[secret]");
        }
    }
    text
}

fn redact_error(provider: &dyn SearchProvider, mut error: Error) -> Error {
    let message = redact(provider, error.to_string().into_bytes());
    error.message = message.to_str_lossy().as_ref().into();
    error
}
