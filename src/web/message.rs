//! What is sent to a server, and what comes back.

use std::str::FromStr;
use std::time::Duration;

use ureq::http::header::{self, AsHeaderName};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use url::Url;

use super::address;
use crate::error::{Code, Error, Result};

/// `Name: value`. The value may be a secret, so it is never shown.
#[derive(Clone, Debug, Hash)]
pub struct HttpHeader {
    pub(super) name: HeaderName,
    pub(super) value: HeaderValue,
}

impl HttpHeader {
    pub fn is_host(&self) -> bool {
        self.name == header::HOST
    }
}

impl FromStr for HttpHeader {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let invalid =
            || Code::InvalidInput.error("a header must be one line of the form 'Name: value'");
        let (name, value) = line.split_once(':').ok_or_else(invalid)?;
        let name = name.trim().parse().map_err(|_| invalid())?;
        let mut value = HeaderValue::from_bytes(value.trim().as_bytes()).map_err(|_| invalid())?;
        value.set_sensitive(true);
        Ok(Self { name, value })
    }
}

/// A GET request.
#[derive(Hash)]
pub struct HttpRequest<'a> {
    pub url: &'a Url,
    /// The `Accept` header, unless `headers` has one.
    pub accept: &'static str,
    /// The caller's headers, which only the URL's own origin gets.
    pub headers: &'a [HttpHeader],
}

impl HttpRequest<'_> {
    /// The caller's headers, and the URL's credentials as one more.
    pub(super) fn private_headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for header in self.headers {
            headers
                .try_append(header.name.clone(), header.value.clone())
                .map_err(|_| Code::TooLarge.error("too many headers"))?;
        }
        if let Some(credentials) = address::basic_credentials(self.url) {
            let header: HttpHeader = format!("Authorization: Basic {credentials}").parse()?;
            headers.entry(header.name).or_insert(header.value);
        }
        Ok(headers)
    }
}

/// A server's final answer, with its body decompressed.
pub struct HttpReply {
    /// After redirects, without credentials.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl HttpReply {
    /// A header's first value, if that is text.
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long the server asks to be left alone, if it says so in seconds.
    pub fn retry_after(&self) -> Option<Duration> {
        let seconds = self.header(header::RETRY_AFTER)?.trim().parse().ok()?;
        Some(Duration::from_secs(seconds))
    }

    /// The header that asks the server to send the body only if it differs from this one.
    pub(super) fn if_changed(&self) -> Option<HttpHeader> {
        if let Some(tag) = self.headers.get(header::ETAG) {
            return Some(HttpHeader {
                name: header::IF_NONE_MATCH,
                value: tag.clone(),
            });
        }
        let modified = self.headers.get(header::LAST_MODIFIED)?;
        // A date cannot tell apart two versions from the same second.
        if self.headers.get(header::DATE) == Some(modified) {
            return None;
        }
        Some(HttpHeader {
            name: header::IF_MODIFIED_SINCE,
            value: modified.clone(),
        })
    }
}
