//! The `network` module: requests, and the bodies that the browser keeps.
//! <https://www.w3.org/TR/webdriver-bidi/#module-network>

use crate::{
    bidi::commands,
    capture::{
        entry::{Header, Phases, Request, Response, Text},
        log::Log,
    },
    site_data::BLANK_PATH,
    text::{MASK, head, names_credential},
    webdriver::DriverError,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use url::Url;

pub const MAX_BODY_BYTES: u64 = 5_000_000;
const MAX_HEADER_BYTES: usize = 1000;
/// For a request's headers, and again for its response's.
const MAX_HEADERS_BYTES: usize = 4000;
const DAY_MS: f64 = 86_400_000.0;

commands! {
    KeepBodies => "network.addDataCollector" -> IgnoredAny;
    GetBody => "network.getData" -> Data;
}

/// The collector outlives the socket that made it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeepBodies {
    data_types: [&'static str; 1],
    max_encoded_data_size: u64,
}

impl Default for KeepBodies {
    fn default() -> Self {
        Self { data_types: ["response"], max_encoded_data_size: MAX_BODY_BYTES }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetBody {
    pub data_type: &'static str,
    pub request: String,
}

#[derive(Deserialize)]
pub struct Data {
    pub bytes: Body,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
pub enum Body {
    String(String),
    Base64(String),
}

impl Body {
    pub fn decode(self) -> Result<Vec<u8>, DriverError> {
        match self {
            Self::String(text) => Ok(text.into_bytes()),
            Self::Base64(encoded) => BASE64_STANDARD.decode(encoded).map_err(|_| DriverError::Garbled),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkEvent {
    timestamp: f64,
    redirect_count: u64,
    request: RequestData,
    response: Option<ResponseData>,
    error_text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RequestData {
    request: String,
    url: String,
    method: String,
    headers: Vec<HeaderData>,
    body_size: Option<f64>,
    destination: Option<String>,
    initiator_type: Option<String>,
    timings: Timings,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResponseData {
    status: i32,
    status_text: Option<String>,
    protocol: Option<String>,
    mime_type: Option<String>,
    headers: Vec<HeaderData>,
    bytes_received: Option<f64>,
    body_size: Option<f64>,
    content: serde_json::Value,
    from_cache: bool,
}

#[derive(Deserialize)]
struct HeaderData {
    name: String,
    value: Body,
}

/// Chrome counts from the request, with a `request_time` of zero, and Firefox from the epoch. Zero means not reached.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Timings {
    request_time: f64,
    dns_start: f64,
    dns_end: f64,
    request_start: f64,
    response_start: f64,
    response_end: f64,
}

/// The request as far as it has got, after its key in the log and the time at which it began.
pub fn read(event: NetworkEvent, log: &Log<Request>) -> Option<(String, u64, Request)> {
    // Site data is saved through blank pages of our own, which no site is asked for.
    let data = Some(event.request)
        .filter(|data| !data.url.starts_with("data:") && !data.url.ends_with(BLANK_PATH))?;
    let key = |hop: u64| format!("{}/{hop}", data.request);
    // Chrome says what made a request only on its first hop.
    let hop_before = event.redirect_count.checked_sub(1).and_then(|hop| log.by_key(&key(hop)));
    let kind = match (hop_before, data.initiator_type.as_deref(), data.destination.as_deref()) {
        (Some(before), ..) => &before.kind,
        (_, Some("xmlhttprequest"), _) => "xhr",
        (_, Some(kind @ ("fetch" | "beacon")), _) => kind,
        (.., None | Some("")) => "other",
        (.., Some(destination)) => destination,
    };
    // A request's events must agree on when it began, and Firefox stamps each with its own time.
    let began = Some(data.timings.request_time).filter(|time| (event.timestamp - time).abs() < DAY_MS);
    let request = Request {
        request: data.request.clone(),
        method: Text::new(&data.method),
        url: Text::new(&without_password(&data.url)),
        kind: kind.into(),
        headers: headers(data.headers),
        body_bytes: data.body_size.unwrap_or_default() as u64,
        response: event.response.map(response),
        error: event.error_text.as_deref().map(Text::new),
        phases: data.timings.phases(),
    };
    Some((key(event.redirect_count), began.unwrap_or(event.timestamp) as u64, request))
}

fn response(data: ResponseData) -> Response {
    // Firefox gives a content size only when it was compressed, and Chrome's body size includes the headers.
    let body_alone = data.body_size.filter(|size| Some(*size) != data.bytes_received);
    let content = data.content["size"].as_f64().filter(|size| *size > 0.0).or(body_alone);
    Response {
        status: data.status.try_into().unwrap_or_default(),
        status_text: Text::new(&data.status_text.unwrap_or_default()),
        protocol: head(&data.protocol.unwrap_or_default(), 20).into(),
        mime: Text::new(&data.mime_type.unwrap_or_default()),
        headers: headers(data.headers),
        bytes: data.bytes_received.unwrap_or_default() as u64,
        content_bytes: content.unwrap_or_default() as u64,
        cached: data.from_cache,
    }
}

/// A long value is left out and not cut, so that no part of a secret stays.
fn headers(given: Vec<HeaderData>) -> Vec<Header> {
    let (mut kept, mut room, mut left_out) = (Vec::<Header>::new(), MAX_HEADERS_BYTES, 0);
    for HeaderData { name, value: Body::String(value) | Body::Base64(value) } in given {
        let name = name.to_lowercase();
        let value = match value.len() {
            _ if is_credential(&name) => MASK.into(),
            length if length > MAX_HEADER_BYTES => format!("[{length} bytes]"),
            _ => without_password(&value),
        };
        let header = Header { name: Text::new(&name), value: Text::new(&value) };
        // Chrome lists a header as the page set it, and again as it was sent.
        match room.checked_sub(name.len() + value.len() + 20) {
            _ if kept.contains(&header) => {}
            Some(left) => {
                room = left;
                kept.push(header);
            }
            None => left_out += 1,
        }
    }
    let note = || Header { name: Text::new("…"), value: Text::new(&format!("[{left_out} more headers]")) };
    kept.extend((left_out > 0).then(note));
    kept
}

fn is_credential(name: &str) -> bool {
    const HARMLESS: [&str; 4] =
        [":authority", "www-authenticate", "proxy-authenticate", "access-control-allow-credentials"];
    (names_credential(name) || name.contains("cookie") || name.contains("session"))
        && !HARMLESS.contains(&name)
}

pub fn without_password(text: &str) -> String {
    let url =
        text.contains('@').then(|| Url::parse(text).ok()).flatten().filter(|url| url.password().is_some());
    url.and_then(|mut url| url.set_password(Some(MASK)).ok().map(|()| url.into()))
        .unwrap_or_else(|| text.into())
}

impl Timings {
    fn phases(&self) -> Phases {
        let mut reached = self.request_time;
        let mut until = |mark: f64| {
            let from = reached;
            reached = reached.max(mark);
            (reached.round() - from.round()) as u64
        };
        Phases {
            blocked: until(if self.dns_start > 0.0 { self.dns_start } else { self.request_start }),
            dns: until(self.dns_end),
            connect: until(self.request_start),
            wait: until(self.response_start),
            receive: until(self.response_end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(given: &[(&str, &str)]) -> Vec<String> {
        let data = |(name, value): &(&str, &str)| HeaderData {
            name: (*name).into(),
            value: Body::String((*value).into()),
        };
        let kept = headers(given.iter().map(data).collect());
        kept.iter().map(|header| format!("{}: {}", header.name.as_str(), header.value.as_str())).collect()
    }

    #[test]
    fn credentials_are_masked_in_any_letter_case() {
        let given = [
            ("Authorization", "a"),
            ("authorization", "a"),
            ("Set-Cookie", "b"),
            ("X-API-Key", "c"),
            (":authority", "example.org"),
            ("Location", "https://u:p@example.org/@me"),
        ];
        let masked = ["authorization: ***", "set-cookie: ***", "x-api-key: ***"];
        assert_eq!(kept(&given)[..3], masked);
        assert_eq!(kept(&given)[3..], [":authority: example.org", "location: https://u:***@example.org/@me"]);
    }

    #[test]
    fn headers_are_bounded_and_say_what_was_left_out() {
        let (long, names) = ("x".repeat(900), ["a", "b", "c", "d", "e", "f"]);
        assert_eq!(kept(&names.map(|name| (name, long.as_str())))[4], "…: [2 more headers]");
        assert_eq!(kept(&[("a", &long.repeat(2))]), ["a: [1800 bytes]"]);
    }

    #[test]
    fn both_browsers_timings_give_the_same_phases() {
        for start in [0.0, 1_798_898_406_525.0] {
            let (request_start, response_start, response_end) = (start + 2.0, start + 9.0, start + 10.0);
            let timings = Timings {
                request_time: start,
                request_start,
                response_start,
                response_end,
                ..Timings::default()
            };
            assert_eq!(timings.phases(), Phases { blocked: 2, dns: 0, connect: 0, wait: 7, receive: 1 });
        }
    }
}
