//! URLs as people type them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use base64::prelude::{BASE64_STANDARD, Engine};
use url::{Host, Url};

use crate::error::{Code, Result};

/// Reads a URL. One without a scheme gets https, or http if it is on this machine.
pub fn parse(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let invalid = |cause| Code::InvalidInput.error(format!("not a valid URL: {cause}"));
    if has_scheme(typed) {
        return require_web(Url::parse(typed).map_err(invalid)?);
    }
    let bare = typed.strip_prefix("//").unwrap_or(typed);
    if bare.starts_with(['/', '.', '~']) {
        return Err(Code::InvalidInput
            .error(format!("{typed} is a path, not a URL"))
            .hint("use `read` for files"));
    }
    let plain = Url::parse(&format!("http://{bare}")).map_err(invalid)?;
    if is_loopback(&plain) {
        Ok(plain)
    } else {
        Url::parse(&format!("https://{bare}")).map_err(invalid)
    }
}

/// To a URL parser, the `localhost` of `localhost:3000` is a scheme.
fn has_scheme(typed: &str) -> bool {
    let Some((scheme, rest)) = typed.split_once(':') else {
        return false;
    };
    let port = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let fits_a_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    !is_port && scheme.bytes().all(fits_a_scheme)
}

/// The URL, if it is http or https.
pub fn require_web(url: Url) -> Result<Url> {
    let refusal = |scheme: &str| {
        Code::Unsupported.error(format!("only http and https can be fetched, not {scheme}:"))
    };
    match url.scheme() {
        "http" | "https" => Ok(url),
        "file" => Err(refusal("file").hint("use `read` for files")),
        scheme => Err(refusal(scheme)),
    }
}

/// Whether the URL itself says that it is on this machine.
pub fn is_loopback(url: &Url) -> bool {
    let is_local = |peer: &SocketAddr| peer.ip().to_canonical().is_loopback();
    literal_addresses(url).is_some_and(|peers| peers.iter().all(is_local))
}

/// The addresses of a URL that needs no look-up. No name server has a say on `localhost`.
pub fn literal_addresses(url: &Url) -> Option<Vec<SocketAddr>> {
    let addresses: Vec<IpAddr> = match url.host()? {
        Host::Ipv4(address) => vec![address.into()],
        Host::Ipv6(address) => vec![address.into()],
        Host::Domain(_) if is_within(url, "localhost") => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Host::Domain(_) => return None,
    };
    let with_port = |address| SocketAddr::new(address, port(url));
    Some(addresses.into_iter().map(with_port).collect())
}

/// Whether the URL's host is `domain` or a subdomain of it.
pub fn is_within(url: &Url, domain: &str) -> bool {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    host.strip_suffix(domain.trim_end_matches('.'))
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `HOST:PORT`, with the scheme's port where the URL gives none.
pub fn host_and_port(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), port(url))
}

/// The URL's port, or else its scheme's.
pub fn port(url: &Url) -> u16 {
    url.port_or_known_default().unwrap_or_default()
}

/// The URL without its user name and password, fit to be shown and stored.
pub fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only for a URL that cannot have credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url
}

/// The URL's user name and password as HTTP's Basic scheme sends them.
pub fn basic_credentials(url: &Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    Some(BASE64_STANDARD.encode(percent_decoded(&pair)))
}

/// The file itself, for a link to GitHub's page about a file.
pub fn github_raw_file(url: &Url) -> Option<Url> {
    if !matches!(url.host_str(), Some("github.com" | "www.github.com")) || url.port().is_some() {
        return None;
    }
    let parts: Vec<_> = url.path_segments()?.collect();
    let [owner, repository, "blob", branch, file @ ..] = &parts[..] else {
        return None;
    };
    if file.is_empty() {
        return None;
    }
    let file = file.join("/");
    let raw = format!("https://raw.githubusercontent.com/{owner}/{repository}/{branch}/{file}");
    let mut raw = Url::parse(&raw).ok()?;
    raw.set_fragment(url.fragment());
    Some(raw)
}

/// `text` with `%20` and the like decoded.
pub fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_supplied() {
        #[rustfmt::skip]
        let cases = [
            ("a colon in the query", "example.org/a?b=c:d", "https://example.org/a?b=c:d"),
            ("a port", "example.org:8443", "https://example.org:8443/"),
            ("the port of http", "example.org:80/x", "https://example.org:80/x"),
            ("two slashes", "//example.org", "https://example.org/"),
            ("localhost", "localhost:3000/x", "http://localhost:3000/x"),
            ("a name under localhost", "app.localhost", "http://app.localhost/"),
            ("IPv4 loopback", "127.0.0.1:81", "http://127.0.0.1:81/"),
            ("IPv6 loopback", "[::1]:81", "http://[::1]:81/"),
            ("capitals and blanks", " HTTP://Example.org ", "http://example.org/"),
        ];
        for (name, typed, meant) in cases {
            assert_eq!(parse(typed).unwrap().as_str(), meant, "{name}");
        }
    }

    #[test]
    fn other_schemes_are_refused() {
        for typed in [
            "file:///etc/hosts",
            "ftp://example.org",
            "data:text/plain,hi",
            "mailto:a@example.org",
        ] {
            assert_eq!(parse(typed).unwrap_err().code, Code::Unsupported, "{typed}");
        }
    }

    #[test]
    fn only_file_pages_on_github_are_rewritten() {
        let raw = |url| github_raw_file(&parse(url).unwrap()).map(String::from);
        assert_eq!(
            raw("github.com/o/r/blob/main/src/a%20b.rs?plain=1#L3").unwrap(),
            "https://raw.githubusercontent.com/o/r/main/src/a%20b.rs#L3"
        );
        for other in [
            "github.com/o/r",
            "github.com/o/r/tree/main/src",
            "github.com.example/o/r/blob/main/a",
        ] {
            assert_eq!(raw(other), None);
        }
    }
}
