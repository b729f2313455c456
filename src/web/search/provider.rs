//! What it takes to be a search provider.

use std::time::Duration;

use serde::de::DeserializeOwned;
use url::Url;

use super::query::{WebHit, WebQuery};
use crate::error::{Code, Result};
use crate::web::address;
use crate::web::deadline::Deadline;
use crate::web::message::{HttpHeader, HttpReply};

/// How to ask one service for results, and how to read its replies. It makes no request itself.
pub trait SearchProvider {
    /// The address of a page of results, counted from 0.
    fn page_url(&self, query: &WebQuery, page: usize) -> Result<Url>;

    fn headers(&self) -> &[HttpHeader] {
        &[]
    }

    /// What must not be shown, even if the server repeats it.
    fn secrets(&self) -> Vec<String>;

    /// How long a reply with status 429 asks the caller to wait.
    fn retry_after(&self, reply: &HttpReply) -> Option<Duration> {
        reply.retry_after()
    }

    /// The results in a reply, or the error that it stands for.
    fn read(&self, reply: HttpReply, query: &WebQuery, deadline: Deadline) -> Result<ResultPage>;
}

/// One page of a provider's results.
pub struct ResultPage {
    pub hits: Vec<WebHit>,
    /// Whether the provider may have more.
    pub has_more: bool,
    pub notes: Vec<String>,
}

/// The body of a reply from the provider called `name`.
pub fn parse_json<T: DeserializeOwned>(name: &str, reply: &HttpReply) -> Result<T> {
    serde_json::from_slice(&reply.body)
        .map_err(|_| Code::Http.error(format!("{name} did not answer with search results as JSON")))
}

/// The URL in a variable. It may hold a password, so no message repeats it.
pub fn server_url(variable: &str, value: &str) -> Result<Url> {
    address::parse(value)
        .map_err(|_| Code::NotConfigured.error(format!("${variable} is not an http or https URL")))
}
