//! The requests as a HAR 1.2 document. <http://www.softwareishard.com/blog/har-12-spec/>

use super::{
    entry::Request,
    log::{Log, Logged},
};
use crate::clock;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

/// What a browser leaves as it is in a path or query, or scrubbing puts there, and RFC 3986 does not allow.
const NOT_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'[')
    .add(b']');
/// HAR's value for a size that is not known.
const UNKNOWN: i64 = -1;

pub fn document(log: &Log<Request>, gaps: usize) -> Value {
    let mut requests: Vec<&Logged<Request>> = log.newest_first().rev().collect();
    requests.sort_by_key(|logged| logged.at_ms);
    json!({"log": {
        "version": "1.2",
        "creator": {"name": "gridwright", "version": env!("CARGO_PKG_VERSION")},
        "entries": requests.into_iter().map(entry).collect::<Vec<_>>(),
        "comment": format!("Bodies and credentials are left out. Older requests dropped: {}. Gaps in capture: {gaps}.", log.dropped),
    }})
}

fn entry(logged: &Logged<Request>) -> Value {
    let (request, phases) = (&logged.entry, logged.entry.phases);
    let response = request.response.as_ref();
    let protocol = response.map_or("", |response| &response.protocol);
    let url = Url::parse(request.url.as_str()).ok();
    let query =
        url.iter().flat_map(Url::query_pairs).map(|(name, value)| json!({"name": name, "value": value}));
    json!({
        "startedDateTime": format!("{:.3}", clock::timestamp(logged.at_ms)),
        "time": phases.total(),
        "request": {
            "method": request.method,
            "url": uri(request.url.as_str()),
            "httpVersion": protocol,
            "cookies": [],
            "headers": request.headers,
            "queryString": query.collect::<Vec<_>>(),
            "headersSize": UNKNOWN,
            "bodySize": request.body_bytes,
        },
        // Browsers export a request that got no response with status 0, and the cause in `_error`.
        "response": {
            "status": response.map_or(0, |response| response.status),
            "statusText": response.map_or("", |response| response.status_text.as_str()),
            "httpVersion": protocol,
            "cookies": [],
            "headers": response.map_or(&[][..], |response| &response.headers),
            "content": {
                "size": response.map_or(0, |response| response.content_bytes),
                "mimeType": response.map_or("", |response| response.mime.as_str()),
            },
            "redirectURL": request.location().unwrap_or_default(),
            "headersSize": UNKNOWN,
            "bodySize": UNKNOWN,
            "_transferSize": response.map_or(0, |response| response.bytes),
            "_error": request.error,
        },
        "cache": {},
        "timings": {
            "blocked": phases.blocked, "dns": phases.dns, "connect": phases.connect,
            "send": 0, "wait": phases.wait, "receive": phases.receive,
        },
        "_resourceType": request.kind,
    })
}

/// A strict URI with no fragment, as HAR asks.
fn uri(url: &str) -> String {
    let url = url.split('#').next().unwrap_or_default();
    // The host keeps its brackets.
    let (origin, rest) = url.split_at(url.match_indices('/').nth(2).map_or(0, |(path, _)| path));
    let mut pieces = rest.split('%').map(|piece| utf8_percent_encode(piece, NOT_IN_URI).to_string());
    let first = format!("{origin}{}", pieces.next().unwrap_or_default());
    pieces.fold(first, |uri, piece| {
        let is_escape = piece.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        uri + if is_escape { "%" } else { "%25" } + &piece
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_url_becomes_a_strict_uri() {
        assert_eq!(
            super::uri("http://[::1]:8/a|b?c[]=5%&d=%C3%A9…#e"),
            "http://[::1]:8/a%7Cb?c%5B%5D=5%25&d=%C3%A9%E2%80%A6"
        );
    }
}
