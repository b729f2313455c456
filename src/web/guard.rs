//! Which addresses may be connected to: public ones, and those that the user has named.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use url::{Host, Url};

use super::address;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg;
use crate::workspace::Policy;

/// From IANA's special-purpose registry, with multicast and the reserved block.
const NOT_PUBLIC_V4: [(Ipv4Addr, u32); 14] = [
    (Ipv4Addr::new(0, 0, 0, 0), 8),
    (Ipv4Addr::new(10, 0, 0, 0), 8),
    (Ipv4Addr::new(100, 64, 0, 0), 10),
    (Ipv4Addr::new(127, 0, 0, 0), 8),
    (Ipv4Addr::new(169, 254, 0, 0), 16),
    (Ipv4Addr::new(172, 16, 0, 0), 12),
    (Ipv4Addr::new(192, 0, 0, 0), 24),
    (Ipv4Addr::new(192, 0, 2, 0), 24),
    (Ipv4Addr::new(192, 88, 99, 0), 24),
    (Ipv4Addr::new(192, 168, 0, 0), 16),
    (Ipv4Addr::new(198, 18, 0, 0), 15),
    (Ipv4Addr::new(198, 51, 100, 0), 24),
    (Ipv4Addr::new(203, 0, 113, 0), 24),
    (Ipv4Addr::new(224, 0, 0, 0), 3),
];

/// Whether an address can be reached over the internet.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !NOT_PUBLIC_V4
            .iter()
            .any(|&(network, bits)| is_in_network(address.into(), network.into(), bits)),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let carries_public = |high: u16, low: u16| {
        is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
    };
    match address.segments() {
        // NAT64 and 6to4 lead to the IPv4 address that they carry.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            carries_public(high, low)
        }
        // Protocol assignments, Teredo among them, and the documentation blocks.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// Whether the URL's host has a name that the public DNS cannot hold.
pub fn has_private_name(url: &Url) -> bool {
    const PRIVATE_ZONES: [&str; 5] = ["internal", "local", "localdomain", "lan", "home.arpa"];
    let is_one_label = url
        .domain()
        .is_some_and(|name| !name.trim_end_matches('.').contains('.'));
    is_one_label
        || PRIVATE_ZONES
            .iter()
            .any(|zone| address::is_within(url, zone))
}

/// Whether `address` shares its first `prefix_bits` with `network`.
pub fn is_in_network(address: IpAddr, network: IpAddr, prefix_bits: u32) -> bool {
    match (address, network) {
        (IpAddr::V4(a), IpAddr::V4(b)) => {
            (a.to_bits() ^ b.to_bits()).leading_zeros() >= prefix_bits
        }
        (IpAddr::V6(a), IpAddr::V6(b)) => {
            (a.to_bits() ^ b.to_bits()).leading_zeros() >= prefix_bits
        }
        _ => false,
    }
}

/// The address that a host is, unless it is a name.
pub fn ip_of<S>(host: &Host<S>) -> Option<IpAddr> {
    match *host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

/// `HOST[:PORT]`. Without a port it stands for every port.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedHost {
    pub host: Host,
    pub port: Option<u16>,
}

impl NamedHost {
    /// The host of `url`, at its port alone.
    pub fn of(url: &Url) -> Option<Self> {
        Some(Self {
            host: url.host()?.to_owned(),
            port: Some(address::port(url)),
        })
    }

    pub fn has_port(&self, port: u16) -> bool {
        self.port.is_none_or(|own| own == port)
    }
}

impl FromStr for NamedHost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = || Code::InvalidInput.error(format!("{text} is not HOST or HOST:PORT"));
        if text.contains("://") {
            return Self::of(&address::parse(text)?).ok_or_else(invalid);
        }
        if let Ok(address) = text.parse() {
            return Ok(Self {
                host: Host::Ipv6(address),
                port: None,
            });
        }
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => {
                (host, Some(port.parse().map_err(|_| invalid())?))
            }
            _ => (text, None),
        };
        Ok(Self {
            host: Host::parse(host).map_err(|_| invalid())?,
            port,
        })
    }
}

/// Decides where the requests of one call may go.
#[derive(Clone, Debug)]
pub struct AddressGuard {
    /// The hosts that may be reached though they are not public.
    pub allowed: Vec<NamedHost>,
    /// Whether the caller may name further hosts, which decides the advice in a refusal.
    pub can_widen: bool,
}

impl AddressGuard {
    /// Allows the hosts in the user's configuration.
    pub fn configured(policy: &Policy) -> Result<Self> {
        let allowed = policy
            .allowed_hosts()
            .map(str::parse)
            .collect::<Result<_>>()?;
        Ok(Self {
            allowed,
            can_widen: false,
        })
    }

    /// Whether the URL's host is allowed by its name, wherever that leads.
    pub fn allows_by_name(&self, url: &Url) -> bool {
        let host = url.host().map(|host| host.to_owned());
        self.allowed
            .iter()
            .any(|named| Some(&named.host) == host.as_ref() && named.has_port(address::port(url)))
    }

    /// Whether an address is public, or allowed as that very address.
    pub fn admits(&self, peer: SocketAddr) -> bool {
        let address = peer.ip().to_canonical();
        is_public(address)
            || self
                .allowed
                .iter()
                .any(|named| ip_of(&named.host) == Some(address) && named.has_port(peer.port()))
    }

    /// The error for a URL that may not be reached, with the way to allow it.
    pub fn refusal(&self, url: &Url) -> Error {
        let host = address::host_and_port(url);
        let error = Code::Denied.error(format!("{host} is not a public address"));
        if self.can_widen {
            error.hint(phrase!["if it is meant, add ", arg("allow_host", host)])
        } else {
            error.hint(format!(
                "the user can add \"{host}\" to allow_hosts under [fetch] in their configuration"
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn special_addresses_are_not_public() {
        let special = "0.0.0.0 10.1.2.3 100.100.100.200 127.9.9.9 169.254.169.254 172.31.255.255 192.168.0.1 \
                       198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fe80::1 fd00:ec2::254 ff02::1 \
                       2001:db8::1 2001::1 64:ff9b:1::1";
        for address in special.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in [
            "1.1.1.1",
            "100.128.0.1",
            "172.32.0.1",
            "223.255.255.255",
            "2606:4700::1",
            "2001:4860::1",
        ] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn some_names_cannot_be_public() {
        let cases = [
            ("one word", "wiki", true),
            ("one word and the root", "wiki.", true),
            ("a private zone", "db.corp.internal", true),
            ("a private zone and the root", "printer.local.", true),
            ("a public name", "example.org", false),
            ("a private word at the start", "internal.example.org", false),
            ("a private word inside a label", "example.milan", false),
        ];
        for (name, host, is_private) in cases {
            assert_eq!(
                has_private_name(&address::parse(host).unwrap()),
                is_private,
                "{name}"
            );
        }
    }

    #[test]
    fn a_named_host_allows_only_itself() {
        let allowed = ["10.0.0.5:8080", "Wiki.example", "::1"]
            .map(|host| host.parse().unwrap())
            .into();
        let guard = AddressGuard {
            allowed,
            can_widen: true,
        };
        let admits = |peer: &str| guard.admits(peer.parse().unwrap());
        let names = |url: &str| guard.allows_by_name(&url.parse().unwrap());
        assert!(admits("10.0.0.5:8080") && admits("[::ffff:10.0.0.5]:8080") && admits("[::1]:9"));
        assert!(!admits("10.0.0.5:8081") && !admits("10.0.0.6:8080"));
        assert!(names("https://wiki.example:444/") && names("http://0xa.0.0.5:8080/"));
        assert!(!names("https://a.wiki.example/") && !names("https://wiki.example@10.0.0.6/"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_ipv4_address_is_judged_alike_inside_ipv6(bits: u32) {
            let address = Ipv4Addr::from(bits);
            let bits = u128::from(bits);
            for carrier in [0xffff << 32 | bits, 0x0064_ff9b << 96 | bits, 0x2002 << 112 | bits << 80] {
                prop_assert_eq!(is_public(Ipv6Addr::from(carrier).into()), is_public(address.into()));
            }
        }
    }
}
