//! A guarded GET. Redirects are followed here, so that every hop is vetted and only the first
//! origin gets the caller's headers.

use std::io::{self, Read};
use std::net::SocketAddr;
use std::str::FromStr;
use std::sync::OnceLock;
use std::time::Duration;

use ureq::config::Config;
use ureq::http::header::{self, AsHeaderName};
use ureq::http::{self, HeaderMap, HeaderName, HeaderValue, StatusCode, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body};
use url::Url;

use super::deadline::Deadline;
use super::guard::{Guard, has_private_name};
use super::{address, proxy};
use crate::error::{Code, Error, Result};

const MAX_REDIRECTS: usize = 10;
/// After decompression.
const MAX_BODY_BYTES: u64 = 20 << 20;
/// Of a failure's body only the start is shown.
const MAX_FAILURE_BYTES: u64 = 256 << 10;
/// Where only the proxy may leave the network, a look-up may get no answer at all.
const LOOK_UP_BEHIND_PROXY: Duration = Duration::from_secs(3);

/// `Name: value`. The value may be a secret, so it is never shown.
#[derive(Clone, Debug, Hash)]
pub struct Header(HeaderName, HeaderValue);

impl Header {
    pub fn is_host(&self) -> bool {
        self.0 == header::HOST
    }
}

impl FromStr for Header {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let invalid =
            || Code::InvalidInput.error("a header must be one line of the form 'Name: value'");
        let (name, value) = line.split_once(':').ok_or_else(invalid)?;
        let mut value = HeaderValue::from_bytes(value.trim().as_bytes()).map_err(|_| invalid())?;
        value.set_sensitive(true);
        Ok(Self(name.trim().parse().map_err(|_| invalid())?, value))
    }
}

#[derive(Hash)]
pub struct Request<'a> {
    pub url: &'a Url,
    pub accept: &'static str,
    pub headers: &'a [Header],
}

pub struct Reply {
    /// After redirects, without credentials.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long the server asks to be left alone, if it says so in seconds.
    pub fn retry_after(&self) -> Option<Duration> {
        self.header(header::RETRY_AFTER)?
            .trim()
            .parse()
            .ok()
            .map(Duration::from_secs)
    }

    /// The header that asks the server to send the body only if it differs from this one.
    fn condition(&self) -> Option<(HeaderName, HeaderValue)> {
        let tag = self
            .headers
            .get(header::ETAG)
            .map(|tag| (header::IF_NONE_MATCH, tag.clone()));
        // A date cannot tell apart two versions from the same second.
        let date = self
            .headers
            .get(header::LAST_MODIFIED)
            .filter(|&date| self.headers.get(header::DATE) != Some(date));
        tag.or(date.map(|date| (header::IF_MODIFIED_SINCE, date.clone())))
    }
}

/// Told the bytes received so far, and the total if the server gave one.
pub type Progress<'a> = &'a mut dyn FnMut(u64, Option<u64>);

#[derive(Clone)]
pub struct Client {
    pub guard: Guard,
    pub deadline: Deadline,
}

impl Client {
    /// The final reply, whatever its status; or `earlier`, if the server says that it still holds.
    pub fn get(
        &self,
        request: &Request<'_>,
        mut earlier: Option<Reply>,
        progress: Progress<'_>,
    ) -> Result<Reply> {
        let mut url = address::without_credentials(request.url);
        let mut own_headers = own_headers(request)?;
        for _ in 0..=MAX_REDIRECTS {
            let condition = earlier
                .as_ref()
                .filter(|earlier| earlier.url == url)
                .and_then(Reply::condition);
            let mut headers = own_headers.clone();
            headers
                .entry(header::ACCEPT)
                .or_insert(HeaderValue::from_static(request.accept));
            headers.extend(condition.clone());

            let (head, body) = self.send(&url, headers)?.into_parts();
            if let Some(earlier) =
                earlier.take_if(|_| condition.is_some() && head.status == StatusCode::NOT_MODIFIED)
            {
                return Ok(earlier);
            }
            let Some(next) = redirection(&url, &head)? else {
                let body = self.read(&url, &head, body, progress)?;
                return Ok(Reply {
                    url,
                    status: head.status,
                    headers: head.headers,
                    body,
                });
            };
            if next.origin() != url.origin() {
                own_headers.clear();
            }
            url = next;
        }
        Err(Code::Http.error(format!(
            "more than {MAX_REDIRECTS} redirects; the last led to {url}"
        )))
    }

    fn send(&self, url: &Url, headers: HeaderMap) -> Result<http::Response<Body>> {
        let mut request = http::Request::new(());
        let target = &url[..url::Position::AfterQuery];
        *request.uri_mut() = target
            .parse()
            .map_err(|cause| Code::InvalidInput.error(format!("{url}: {cause}")))?;
        *request.headers_mut() = headers;

        let proxy = proxy::for_url(url)?;
        let uses_tls = url.scheme() == "https"
            || proxy
                .as_ref()
                .is_some_and(|proxy| proxy.uri().scheme_str() == Some("https"));
        let vetted = match proxy {
            Some(_) => self.vet_for_proxy(url, request.uri()).map(|()| None)?,
            None => Some(self.vet(url, request.uri())?),
        };
        let config = Config::builder()
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(self.deadline.remaining()))
            .user_agent(concat!("at/", env!("CARGO_PKG_VERSION")))
            .tls_config(if uses_tls {
                system_trust()
            } else {
                TlsConfig::default()
            })
            .build();
        let agent = match vetted {
            Some(addresses) => {
                Agent::with_parts(config, DefaultConnector::new(), Vetted(addresses))
            }
            None => Agent::new_with_config(config),
        };
        agent.run(request).map_err(|cause| self.failure(url, cause))
    }

    /// The addresses of `url` that may be connected to.
    fn vet(&self, url: &Url, uri: &Uri) -> Result<Vec<SocketAddr>> {
        let mut addresses = look_up(url, uri, self.deadline.remaining())
            .map_err(|cause| self.failure(url, cause))?;
        addresses.retain(|&peer| self.guard.names(url) || self.guard.admits(peer));
        if addresses.is_empty() {
            Err(self.guard.refusal(url))
        } else {
            Ok(addresses)
        }
    }

    /// A proxy picks the address itself, so all must pass. It may know names that this machine does not.
    fn vet_for_proxy(&self, url: &Url, uri: &Uri) -> Result<()> {
        let is_public = || match look_up(
            url,
            uri,
            self.deadline.remaining().min(LOOK_UP_BEHIND_PROXY),
        ) {
            Ok(addresses) => addresses.into_iter().all(|peer| self.guard.admits(peer)),
            Err(_) => !has_private_name(url),
        };
        if self.guard.names(url) || is_public() {
            Ok(())
        } else {
            Err(self.guard.refusal(url))
        }
    }

    fn read(
        &self,
        url: &Url,
        head: &http::response::Parts,
        body: Body,
        progress: Progress<'_>,
    ) -> Result<Vec<u8>> {
        let total = body.content_length();
        let mut reader = Metered {
            inner: body.into_reader(),
            received: 0,
            total,
            progress,
        };
        let mut bytes = Vec::new();
        if !head.status.is_success() {
            // The status is the news; a body that breaks off must not replace it.
            let _ = reader.take(MAX_FAILURE_BYTES).read_to_end(&mut bytes);
            return Ok(bytes);
        }
        // ureq takes this header away when it has undone the compression.
        if let Some(coding) = head
            .headers
            .get(header::CONTENT_ENCODING)
            .filter(|&coding| is_compression(coding))
        {
            return Err(Code::Unsupported.error(format!(
                "{url} is compressed as {coding:?}; only gzip can be read"
            )));
        }
        if total.is_none_or(|total| total <= MAX_BODY_BYTES) {
            let mut limited = reader.by_ref().take(MAX_BODY_BYTES + 1);
            limited
                .read_to_end(&mut bytes)
                .map_err(|cause| self.failure(url, cause.into()))?;
        }
        if reader.received.max(total.unwrap_or(0)) > MAX_BODY_BYTES {
            return Err(
                Code::TooLarge.error(format!("{url} is larger than {} MiB", MAX_BODY_BYTES >> 20))
            );
        }
        Ok(bytes)
    }

    fn failure(&self, url: &Url, cause: ureq::Error) -> Error {
        let host = address::host_and_port(url);
        if matches!(cause, ureq::Error::Timeout(_)) || self.deadline.remaining().is_zero() {
            return self.deadline.missed(&format!("waiting for {host}"));
        }
        let reason = match cause {
            ureq::Error::Io(cause) => Error::io(&host, cause).to_string(),
            other => format!("{host}: {other}"),
        };
        let error = Code::Http.error(reason.as_str());
        if reason.contains("UnknownIssuer") {
            error
                .hint("to trust a private authority, name its certificate's file in $SSL_CERT_FILE")
        } else if matches!(proxy::for_url(url), Ok(Some(_))) {
            error.hint("the request went by way of the proxy that the environment names; $NO_PROXY exempts a host")
        } else {
            error
        }
    }
}

fn look_up(url: &Url, uri: &Uri, limit: Duration) -> Result<Vec<SocketAddr>, ureq::Error> {
    if let Some(addresses) = address::literal_addresses(url) {
        return Ok(addresses);
    }
    let timeout = NextTimeout {
        after: limit.into(),
        ..NextTimeout::default()
    };
    Ok(DefaultResolver::default()
        .resolve(uri, &Config::builder().proxy(None).build(), timeout)?
        .to_vec())
}

/// The caller's headers, and the URL's credentials as one more.
fn own_headers(request: &Request<'_>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for Header(name, value) in request.headers.iter().cloned() {
        headers
            .try_append(name, value)
            .map_err(|_| Code::TooLarge.error("too many headers"))?;
    }
    if let Some(credentials) = address::basic_credentials(request.url) {
        let Header(name, value) = format!("Authorization: Basic {credentials}").parse()?;
        headers.entry(name).or_insert(value);
    }
    Ok(headers)
}

fn redirection(from: &Url, head: &http::response::Parts) -> Result<Option<Url>> {
    let is_redirect = matches!(head.status.as_u16(), 301..=303 | 307 | 308);
    let Some(location) = head.headers.get(header::LOCATION).filter(|_| is_redirect) else {
        return Ok(None);
    };
    let mut next = from
        .join(&String::from_utf8_lossy(location.as_bytes()))
        .map_err(|cause| {
            Code::Http.error(format!("{from} redirects to an invalid URL: {cause}"))
        })?;
    if next.fragment().is_none() {
        next.set_fragment(from.fragment());
    }
    address::require_web(address::without_credentials(&next)).map(Some)
}

fn is_compression(coding: &HeaderValue) -> bool {
    ["br", "compress", "deflate", "zstd"]
        .iter()
        .any(|name| coding.as_bytes().eq_ignore_ascii_case(name.as_bytes()))
}

/// The system's authorities, or Mozilla's on a system that has none.
fn system_trust() -> TlsConfig {
    static TRUST: OnceLock<TlsConfig> = OnceLock::new();
    let load = || {
        let found = rustls_native_certs::load_native_certs();
        let certificates: Vec<_> = found
            .certs
            .iter()
            .map(|der| Certificate::from_der(der).to_owned())
            .collect();
        let has_none = certificates.is_empty() && found.errors.is_empty();
        let roots = if has_none {
            RootCerts::WebPki
        } else {
            RootCerts::new_with_certs(&certificates)
        };
        TlsConfig::builder().root_certs(roots).build()
    };
    TRUST.get_or_init(load).clone()
}

/// Answers with the addresses that were vetted, so that no second look-up can give others.
#[derive(Debug)]
struct Vetted(Vec<SocketAddr>);

impl Resolver for Vetted {
    fn resolve(
        &self,
        _: &Uri,
        _: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        self.0.iter().for_each(|&address| addresses.push(address));
        Ok(addresses)
    }
}

struct Metered<'a, R> {
    inner: R,
    received: u64,
    total: Option<u64>,
    progress: Progress<'a>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.received += count as u64;
        (self.progress)(self.received, self.total);
        Ok(count)
    }
}
