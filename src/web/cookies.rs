//! The cookies that servers set along one chain of redirects. None outlives the chain.

use std::collections::HashMap;

use cookie_store::CookieStore;
use ureq::http::{HeaderMap, HeaderValue, header};
use url::Url;

/// Cookies by the port that set them, with `None` for the usual ports of http and https.
///
/// A browser would send them to every port of a host, but there each port may be someone else's server.
#[derive(Default)]
pub struct ChainCookies(HashMap<Option<u16>, CookieStore>);

impl ChainCookies {
    /// Takes the cookies that a reply from `url` sets.
    pub fn store(&mut self, url: &Url, reply_headers: &HeaderMap) {
        let store = self.0.entry(url.port()).or_default();
        for cookie in reply_headers.get_all(header::SET_COOKIE) {
            // A malformed cookie, or one for another site, is ignored, as RFC 6265 says.
            let _ = store.parse(&String::from_utf8_lossy(cookie.as_bytes()), url);
        }
    }

    /// Adds the cookies for `url` to those in a request's headers. Of two with one name, the server's is newer.
    pub fn add_to(&self, url: &Url, headers: &mut HeaderMap) {
        let Some(store) = self.0.get(&url.port()) else {
            return;
        };
        let set_by_server: Vec<_> = store.get_request_values(url).collect();
        if set_by_server.is_empty() {
            return;
        }
        let mut cookies = Vec::new();
        for own in headers.get_all(header::COOKIE) {
            for cookie in String::from_utf8_lossy(own.as_bytes()).split(';') {
                let name = cookie.split('=').next().unwrap_or_default().trim();
                if set_by_server.iter().all(|&(newer, _)| newer != name) {
                    cookies.push(cookie.trim().to_owned());
                }
            }
        }
        for (name, value) in set_by_server {
            cookies.push(format!("{name}={value}"));
        }
        // Every part came out of a header, so it is valid in one.
        if let Ok(value) = HeaderValue::from_bytes(cookies.join("; ").as_bytes()) {
            headers.insert(header::COOKIE, value);
        }
    }
}
