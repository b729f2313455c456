//! The proxy variables, read as curl reads them. ureq's own reading sends both schemes to one proxy,
//! and its `NO_PROXY` knows neither subdomains nor networks.

use ureq::{Proxy, ProxyProtocol};
use url::{Host, Url};

use super::guard::{NamedHost, ip_of, is_in_network};
use super::{address, environment};
use crate::error::{Code, Result};

/// The proxy that the environment names for `url`.
pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let for_scheme = in_either_case(&format!("{}_proxy", url.scheme()));
    let Some((name, value)) = for_scheme.or_else(|| in_either_case("all_proxy")) else {
        return Ok(None);
    };
    let (_, exemptions) = in_either_case("no_proxy").unwrap_or_default();
    if exemptions
        .split([',', ' '])
        .any(|entry| exempts(entry, url))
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

/// The name under which a variable is set, and its value. Lower case wins.
fn in_either_case(name: &str) -> Option<(String, String)> {
    for name in [name.to_owned(), name.to_uppercase()] {
        if let Some(value) = environment::variable(&name) {
            return Some((name, value));
        }
    }
    None
}

/// Whether an entry of `no_proxy` covers `url`: a domain, an address or a network, perhaps with a port.
fn exempts(entry: &str, url: &Url) -> bool {
    let target = url.host().as_ref().and_then(ip_of);
    if let Some((network, bits)) = entry.split_once('/') {
        let (Some(target), Ok(network), Ok(bits)) = (target, network.parse(), bits.parse()) else {
            return false;
        };
        return is_in_network(target, network, bits);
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
    fn no_proxy_knows_domains_networks_and_ports() {
        let docs = "https://docs.example.org";
        let cases = [
            ("everything", "*", docs, true),
            ("the domain", "example.org", docs, true),
            ("a leading dot", ".example.org", docs, true),
            ("a leading star", "*.example.org", docs, true),
            ("capitals and the port", "DOCS.example.org:443", docs, true),
            ("a network", "10.0.0.0/8", "http://10.2.3.4", true),
            ("an IPv6 address", "::1", "http://[::1]:3000", true),
            ("nothing", "", docs, false),
            ("a part of a label", "ample.org", docs, false),
            ("another port", "example.org:80", docs, false),
            ("a network for a name", "10.0.0.0/8", docs, false),
            ("an address for a name", "10.0.0.1", docs, false),
        ];
        for (name, entry, url, is_exempt) in cases {
            assert_eq!(
                exempts(entry, &Url::parse(url).unwrap()),
                is_exempt,
                "{name}"
            );
        }
    }
}
