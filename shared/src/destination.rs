//! Which URLs a caller may send a browser to. Pure: no name is resolved and no request made.

use crate::error::{Error, Result};
use std::net::{IpAddr, Ipv6Addr};
use url::{Host, Url};

const MAX_URL_BYTES: usize = 64 << 10;
/// Clouds' metadata services, where they are not at a link-local address.
const METADATA_IPV6: Ipv6Addr = Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254);
const METADATA_NAMES: [&str; 2] = ["metadata.google.internal", "instance-data"];

/// `forbidden` holds the Grid, the drivers and our own listener, through which a page could reach others' browsers.
pub fn check(typed: &str, forbidden: &[Url]) -> Result<Url> {
    if typed.len() > MAX_URL_BYTES {
        return Err(Error::TooLarge("url is over 64 KiB".into()));
    }
    let url = parse(typed.trim())
        .ok_or(Error::UrlRefused("it is not a URL; give one such as https://example.org/"))?;
    if url.as_str() == "about:blank" {
        return Ok(url);
    }
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Error::UrlRefused("only http, https and about:blank can be"));
    }
    let place = Place::of(&url);
    if place == Place::LinkLocal {
        return Err(Error::UrlRefused("it is a link-local or metadata address"));
    }
    if forbidden
        .iter()
        .any(|ours| Place::of(ours) == place && ours.port_or_known_default() == url.port_or_known_default())
    {
        return Err(Error::UrlRefused("it is the Grid, a driver or this server"));
    }
    Ok(url)
}

/// A bare host gets `https`, unless it is an address, a single name or has a port, where `http` is usual.
fn parse(typed: &str) -> Option<Url> {
    let after_colon =
        typed.split_once(':').map(|(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or_default());
    let has_port = after_colon.is_some_and(|port| port.parse::<u16>().is_ok());
    if let (Ok(url), false) = (Url::parse(typed), has_port) {
        return Some(url);
    }
    if typed.starts_with(['/', '.', '\\']) || typed.split(['?', '#']).next()?.contains("://") {
        return None;
    }
    let plain = Url::parse(&format!("http://{typed}")).ok()?;
    let is_public_name = matches!(Place::of(&plain), Place::Named(name) if name.contains('.'));
    if is_public_name && (!has_port || plain.port() == Some(443)) {
        Url::parse(&format!("https://{typed}")).ok()
    } else {
        Some(plain)
    }
}

#[derive(PartialEq)]
enum Place {
    ThisComputer,
    LinkLocal,
    Address(IpAddr),
    Named(String),
}

impl Place {
    fn of(url: &Url) -> Self {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => IpAddr::V4(address),
            Some(Host::Ipv6(address)) => address.to_canonical(),
            _ => return Self::named(url.host_str().unwrap_or_default().trim_end_matches('.')),
        };
        match address {
            _ if address.is_loopback() || address.is_unspecified() => Self::ThisComputer,
            IpAddr::V4(address) if address.is_link_local() => Self::LinkLocal,
            IpAddr::V6(address) if address.is_unicast_link_local() || address == METADATA_IPV6 => {
                Self::LinkLocal
            }
            _ => Self::Address(address),
        }
    }

    fn named(name: &str) -> Self {
        if name == "localhost" || name.ends_with(".localhost") {
            Self::ThisComputer
        } else if METADATA_NAMES.contains(&name) {
            Self::LinkLocal
        } else {
            Self::Named(name.to_owned())
        }
    }
}

pub fn is_this_computer(url: &Url) -> bool {
    Place::of(url) == Place::ThisComputer
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn checked(typed: &str) -> Result<String, String> {
        let forbidden =
            ["http://grid.example:4444/wd/hub", "http://127.0.0.1:8000"].map(|url| Url::parse(url).unwrap());
        check(typed, &forbidden).map(String::from).map_err(|error| error.to_string())
    }

    #[test]
    fn a_bare_host_gets_its_usual_scheme() {
        for (typed, url) in [
            (" example.org/a?next=http://b ", "https://example.org/a?next=http://b"),
            ("example.org:8080/a", "http://example.org:8080/a"),
            ("example.org:443", "https://example.org/"),
            ("localhost:3000", "http://localhost:3000/"),
            ("127.0.0.1:3000/a", "http://127.0.0.1:3000/a"),
            ("[::1]:3000", "http://[::1]:3000/"),
            ("HTTP://Example.org", "http://example.org/"),
            ("about:blank", "about:blank"),
            ("http://grid.example:8080", "http://grid.example:8080/"),
        ] {
            assert_eq!(checked(typed).as_deref(), Ok(url));
        }
    }

    #[test]
    fn refuses_other_schemes_our_own_parts_and_link_local_addresses() {
        let cases: [(&str, &[&str]); 4] = [
            ("not a URL", &["/login", "http://", "two words", "http://a:99999"]),
            (
                "only http",
                &[
                    "file:///etc/passwd",
                    "javascript:alert(1)",
                    "data:text/html,a",
                    "chrome://gpu",
                    "about:config",
                    "view-source:http://a",
                ],
            ),
            (
                "the Grid",
                &[
                    "http://GRID.example.:4444/status",
                    "localhost:8000",
                    "http://a.localhost:8000",
                    "http://0x7f.1:8000",
                    "http://[::ffff:127.0.0.2]:8000",
                    "http://0:8000",
                    "https://u@[::1]:8000",
                ],
            ),
            (
                "link-local",
                &[
                    "169.254.169.254",
                    "http://2852039166/",
                    "http://[fe80::1]",
                    "http://[::ffff:169.254.170.2]",
                    "http://[fd00:ec2::254]",
                    "metadata.google.internal",
                ],
            ),
        ];
        for (reason, urls) in cases {
            for typed in urls {
                assert!(checked(typed).is_err_and(|message| message.contains(reason)), "{typed}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn what_passes_is_a_web_url_that_passes_again(typed in "(https?://|file:|)[a-z0-9.:/@\\[\\]]{0,16}") {
            if let Ok(url) = checked(&typed) {
                prop_assert!(url.starts_with("http"));
                prop_assert_eq!(checked(&url), Ok(url));
            }
        }
    }
}
