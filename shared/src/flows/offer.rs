//! `flows_here`: the flows whose `sites` and `paths` match the page that a call arrived on.

use super::{About, in_effect};
use crate::{text::decode_segment, workspace::Workspace};
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;
use wildmatch::WildMatch;

const MAX_OFFERED: usize = 8;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Offers {
    /// Saved flows that start on this page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flows_here: Vec<String>,
}

impl Workspace {
    /// One store request, or none without a page. It is only a hint, so a failure leaves it empty.
    pub async fn offers(&self, arrived_at: Option<&str>) -> Offers {
        let Some(url) = arrived_at.and_then(|url| Url::parse(url).ok()).filter(Url::has_host) else {
            return Offers::default();
        };
        let flows = in_effect(self.flows().await.unwrap_or_default());
        let here = flows.into_iter().filter(|flow| flow.entry.about.applies_to(&url));
        Offers { flows_here: here.map(|flow| flow.name).take(MAX_OFFERED).collect() }
    }
}

/// Whether going from one URL to the other can change what is offered.
pub fn is_another_page(before: &str, after: &str) -> bool {
    before.split(['?', '#']).next() != after.split(['?', '#']).next()
}

impl About {
    fn applies_to(&self, url: &Url) -> bool {
        let path = decode_segment(url.path());
        self.sites.iter().filter_map(|site| Site::parse(site)).any(|site| site.holds(url))
            && (self.paths.is_empty() || self.paths.iter().any(|each| covers(&decode_segment(each), &path)))
    }
}

pub struct Site {
    host: String,
    port: Option<u16>,
    is_subdomains: bool,
}

impl Site {
    /// A host with an optional port, or `*.` and a host. An origin is taken for its host and port.
    pub fn parse(written: &str) -> Option<Self> {
        let rest = written.trim().split_once("://").map_or(written.trim(), |(_, rest)| rest);
        let below = rest.strip_prefix("*.");
        let url =
            Url::parse(&format!("http://{}", below.unwrap_or(rest))).ok().filter(|url| url.path() == "/")?;
        let host = url.host_str().filter(|host| !host.contains('*'))?.to_owned();
        Some(Self { host, port: url.port(), is_subdomains: below.is_some() })
    }

    fn holds(&self, url: &Url) -> bool {
        let before = url.host_str().and_then(|host| host.strip_suffix(&self.host));
        before
            .is_some_and(|before| if self.is_subdomains { before.ends_with('.') } else { before.is_empty() })
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

/// A path covers itself and what lies below it. `*` stands for any text within one segment.
fn covers(pattern: &str, path: &str) -> bool {
    let mut segments = path.split('/').skip(1);
    let mut parts = pattern.split('/').filter(|part| !part.is_empty());
    parts.all(|part| segments.next().is_some_and(|segment| WildMatch::new(part).matches(segment)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_hosts_and_whole_segments() {
        let list = |text: &str| text.split_whitespace().map(String::from).collect();
        for (sites, paths, url, applies) in [
            ("Books.example.org", "", "https://books.example.org:8443/x", true),
            ("https://example.org/", "/signin", "http://example.org/signin/2?a=1", true),
            ("example.org", "/signin", "https://example.org/signing", false),
            ("example.org", "", "https://badexample.org/", false),
            ("example.org:81", "", "http://example.org/", false),
            ("*.example.net", "", "https://a.b.example.net/", true),
            ("*.example.net", "", "https://example.net/", false),
            ("*.example.net", "", "https://a.example.net.evil.org/", false),
            ("bücher.example", "/prêts/*/edit", "https://bücher.example/prêts/7/edit", true),
            ("example.org", "/loans/*/edit", "https://example.org/loans/7", false),
            ("example.org", "/a*b*c", "https://example.org/axc", false),
            ("", "/signin", "https://example.org/signin", false),
        ] {
            let about = About { sites: list(sites), paths: list(paths), ..About::default() };
            assert_eq!(about.applies_to(&url.parse().unwrap()), applies, "{sites} {paths} {url}");
        }
    }
}
