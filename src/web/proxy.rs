//! The proxy variables, read as curl reads them. ureq's own reading sends both schemes to one proxy,
//! and its `NO_PROXY` knows neither subdomains nor networks.

use ureq::{Proxy, ProxyProtocol};
use url::{Host, Url};

use super::address;
use super::guard::{NamedHost, ip_of, is_in_network};
use crate::error::{Code, Result};

/// The proxy that the environment names for `url`.
pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let Some((name, value)) =
        variable(&format!("{}_proxy", url.scheme())).or_else(|| variable("all_proxy"))
    else {
        return Ok(None);
    };
    if variable("no_proxy")
        .is_some_and(|(_, list)| list.split([',', ' ']).any(|entry| exempts(entry, url)))
    {
        return Ok(None);
    }
    // The value may hold a password, so no message repeats it.
    let proxy = Proxy::new(&value)
        .map_err(|_| Code::InvalidInput.error(format!("${name} is not a proxy's URL")))?;
    match proxy.protocol() {
        ProxyProtocol::Http | ProxyProtocol::Https => Ok(Some(proxy)),
        _ => Err(Code::Unsupported.error(format!(
            "${name} names a SOCKS proxy; only HTTP proxies are supported"
        ))),
    }
}

fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()]
        .into_iter()
        .find_map(|name| super::setting(&name).map(|value| (name, value)))
}

fn exempts(entry: &str, url: &Url) -> bool {
    let target = url.host().as_ref().and_then(ip_of);
    if let Some((network, bits)) = entry.split_once('/') {
        return matches!((target, network.parse(), bits.parse()), (Some(ip), Ok(network), Ok(bits)) if is_in_network(ip, network, bits));
    }
    let Ok(named) = entry.trim_start_matches(['*', '.']).parse::<NamedHost>() else {
        return entry == "*";
    };
    let has_host = match &named.host {
        Host::Domain(domain) => address::is_within(url, domain),
        address => ip_of(address) == target,
    };
    has_host && named.has_port(address::port(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_entries() {
        let url = |text: &str| Url::parse(text).unwrap();
        for entry in [
            "*",
            "example.org",
            ".example.org",
            "*.example.org",
            "DOCS.example.org:443",
        ] {
            assert!(exempts(entry, &url("https://docs.example.org")), "{entry}");
        }
        for entry in ["", "ample.org", "example.org:80", "10.0.0.0/8", "10.0.0.1"] {
            assert!(!exempts(entry, &url("https://docs.example.org")), "{entry}");
        }
        assert!(
            exempts("10.0.0.0/8", &url("http://10.2.3.4"))
                && exempts("::1", &url("http://[::1]:3000"))
        );
    }
}
