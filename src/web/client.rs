//! A guarded GET. Redirects are followed here, so that every hop is checked and only the first
//! origin gets the caller's headers.

use std::net::SocketAddr;
use std::time::Duration;

use ureq::config::Config;
use ureq::http::{self, HeaderMap, HeaderValue, StatusCode, Uri, header};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body};
use url::Url;

use super::body::{BodyError, MAX_BODY_BYTES, OnProgress, read_body};
use super::cookies::ChainCookies;
use super::deadline::Deadline;
use super::guard::{AddressGuard, has_private_name};
use super::message::{HttpReply, HttpRequest};
use super::{address, proxy, tls};
use crate::error::{Code, Error, Result};

const MAX_REDIRECTS: usize = 10;
/// Where only the proxy may leave the network, a look-up may get no answer at all.
const LOOK_UP_BEHIND_PROXY: Duration = Duration::from_secs(3);

/// Makes the requests of one call.
#[derive(Clone)]
pub struct HttpClient {
    pub guard: AddressGuard,
    pub deadline: Deadline,
}

impl HttpClient {
    /// The final reply, whatever its status; or `cached`, if the server says that it still holds.
    pub fn get(
        &self,
        request: &HttpRequest<'_>,
        mut cached: Option<HttpReply>,
        on_progress: OnProgress<'_>,
    ) -> Result<HttpReply> {
        let mut url = address::without_credentials(request.url);
        let mut private_headers = request.private_headers()?;
        let mut cookies = ChainCookies::default();
        for _ in 0..=MAX_REDIRECTS {
            let mut headers = private_headers.clone();
            let accept = HeaderValue::from_static(request.accept);
            headers.entry(header::ACCEPT).or_insert(accept);
            cookies.add_to(&url, &mut headers);
            let cached_here = cached.take_if(|cached| cached.url == url);
            let condition = cached_here.as_ref().and_then(HttpReply::if_changed);
            if let Some(condition) = condition.clone() {
                headers.insert(condition.name, condition.value);
            }

            let response = self.send(&url, headers)?;
            if let Some(cached_here) = cached_here
                && condition.is_some()
                && response.status() == StatusCode::NOT_MODIFIED
            {
                return Ok(cached_here);
            }
            let Some(next) = redirect_target(&url, &response)? else {
                return self.receive(url, response, on_progress);
            };
            cookies.store(&url, response.headers());
            if next.origin() != url.origin() {
                private_headers.clear();
            }
            url = next;
        }
        let message = format!("more than {MAX_REDIRECTS} redirects; the last led to {url}");
        Err(Code::Http.error(message))
    }

    /// Makes one request, if the guard admits where it would go.
    fn send(&self, url: &Url, headers: HeaderMap) -> Result<http::Response<Body>> {
        let uri: Uri = url[..url::Position::AfterQuery]
            .parse()
            .map_err(|cause| Code::InvalidInput.error(format!("{url}: {cause}")))?;
        let agent = match proxy::for_url(url)? {
            Some(proxy) => {
                self.check_behind_proxy(url, &uri)?;
                Agent::new_with_config(self.config(url, Some(proxy)))
            }
            None => {
                let resolver = FixedResolver(self.admitted_addresses(url, &uri)?);
                Agent::with_parts(self.config(url, None), DefaultConnector::new(), resolver)
            }
        };
        let mut request = http::Request::new(());
        *request.uri_mut() = uri;
        *request.headers_mut() = headers;
        agent.run(request).map_err(|cause| self.explain(url, cause))
    }

    fn config(&self, url: &Url, proxy: Option<ureq::Proxy>) -> Config {
        let proxy_scheme = proxy.as_ref().and_then(|proxy| proxy.uri().scheme_str());
        let uses_tls = url.scheme() == "https" || proxy_scheme == Some("https");
        let mut config = Config::builder()
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(self.deadline.remaining()))
            .user_agent(concat!("at/", env!("CARGO_PKG_VERSION")));
        // Loading the authorities takes longer than a plain request.
        if uses_tls {
            config = config.tls_config(tls::system_config());
        }
        config.build()
    }

    /// The addresses of `url` that may be connected to. It is an error if there are none.
    fn admitted_addresses(&self, url: &Url, uri: &Uri) -> Result<Vec<SocketAddr>> {
        let found = look_up(url, uri, self.deadline.remaining());
        let mut addresses = found.map_err(|cause| self.explain(url, cause))?;
        if !self.guard.allows_by_name(url) {
            addresses.retain(|&peer| self.guard.admits(peer));
        }
        if addresses.is_empty() {
            return Err(self.guard.refusal(url));
        }
        Ok(addresses)
    }

    /// A proxy picks the address itself, so all must pass. It may know names that this machine does not.
    fn check_behind_proxy(&self, url: &Url, uri: &Uri) -> Result<()> {
        if self.guard.allows_by_name(url) {
            return Ok(());
        }
        let limit = self.deadline.remaining().min(LOOK_UP_BEHIND_PROXY);
        let is_admitted = match look_up(url, uri, limit) {
            Ok(addresses) => addresses.into_iter().all(|peer| self.guard.admits(peer)),
            Err(_) => !has_private_name(url),
        };
        if !is_admitted {
            return Err(self.guard.refusal(url));
        }
        Ok(())
    }

    fn receive(
        &self,
        url: Url,
        response: http::Response<Body>,
        on_progress: OnProgress<'_>,
    ) -> Result<HttpReply> {
        let status = response.status();
        let headers = response.headers().clone();
        let body = read_body(response, on_progress).map_err(|failure| match failure {
            BodyError::TooLarge => {
                Code::TooLarge.error(format!("{url} is larger than {} MiB", MAX_BODY_BYTES >> 20))
            }
            BodyError::Compressed(coding) => Code::Unsupported.error(format!(
                "{url} is compressed as {coding:?}; only gzip, deflate or Brotli can be read"
            )),
            BodyError::Io(cause) => self.explain(&url, cause.into()),
        })?;
        Ok(HttpReply {
            url,
            status,
            headers,
            body,
        })
    }

    /// The error for a request that got no whole answer.
    fn explain(&self, url: &Url, cause: ureq::Error) -> Error {
        let host = address::host_and_port(url);
        if matches!(cause, ureq::Error::Timeout(_)) || self.deadline.remaining().is_zero() {
            return self.deadline.missed(&format!("waiting for {host}"));
        }
        let is_unknown_authority = tls::is_unknown_authority(&cause);
        let error = Code::Http.error(match cause {
            ureq::Error::Io(cause) => Error::io(&host, cause).to_string(),
            other => format!("{host}: {other}"),
        });
        if is_unknown_authority {
            error
                .hint("to trust a private authority, name its certificate's file in $SSL_CERT_FILE")
        } else if matches!(proxy::for_url(url), Ok(Some(_))) {
            error.hint("the request went by way of the proxy that the environment names; $NO_PROXY exempts a host")
        } else {
            error
        }
    }
}

/// The addresses of a URL's host.
fn look_up(url: &Url, uri: &Uri, limit: Duration) -> Result<Vec<SocketAddr>, ureq::Error> {
    if let Some(addresses) = address::literal_addresses(url) {
        return Ok(addresses);
    }
    let timeout = NextTimeout {
        after: limit.into(),
        ..NextTimeout::default()
    };
    let direct = Config::builder().proxy(None).build();
    let addresses = DefaultResolver::default().resolve(uri, &direct, timeout)?;
    Ok(addresses.to_vec())
}

/// Where a reply from `url` redirects to, if it does.
fn redirect_target(url: &Url, response: &http::Response<Body>) -> Result<Option<Url>> {
    if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) {
        return Ok(None);
    }
    let Some(location) = response.headers().get(header::LOCATION) else {
        return Ok(None);
    };
    let mut next = url
        .join(&String::from_utf8_lossy(location.as_bytes()))
        .map_err(|cause| Code::Http.error(format!("{url} redirects to an invalid URL: {cause}")))?;
    if next.fragment().is_none() {
        next.set_fragment(url.fragment());
    }
    address::require_web(address::without_credentials(&next)).map(Some)
}

/// Answers with the addresses that were checked, so that no second look-up can give others.
#[derive(Debug)]
struct FixedResolver(Vec<SocketAddr>);

impl Resolver for FixedResolver {
    fn resolve(
        &self,
        _: &Uri,
        _: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        for &address in &self.0 {
            addresses.push(address);
        }
        Ok(addresses)
    }
}
