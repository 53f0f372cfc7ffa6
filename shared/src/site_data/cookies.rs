//! Cookies over BiDi's `storage` module, and the list of visited origins that is kept among them.
//!
//! No browser can list the origins that have localStorage, so we must. The list lies in the browser, as cookies of
//! names under `.invalid` that no request can reach, because there it costs the record store nothing.

use crate::{
    bidi::{Bidi, cdp::SendCommand, commands},
    capabilities::BrowserKind,
    clock,
    error::Result,
    token,
    webdriver::DriverError,
};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};
use std::collections::HashSet;

const VISITED: &str = "-gridwright.invalid";

commands! {
    GetCookies => "storage.getCookies" -> Jar<Cookie>;
    SetCookie => "storage.setCookie" -> IgnoredAny;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    name: String,
    /// BiDi's `BytesValue`.
    value: Value,
    /// It starts with a dot if subdomains get it too. Both browsers read it back that way.
    domain: String,
    path: String,
    pub http_only: bool,
    secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expiry: Option<u64>,
    #[serde(rename = "goog:partitionKey", skip_serializing_if = "Option::is_none")]
    partition: Option<Value>,
}

#[derive(Serialize)]
struct GetCookies {}

#[derive(Serialize)]
struct SetCookie {
    cookie: Cookie,
}

#[derive(Deserialize)]
struct Jar<T> {
    cookies: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DevToolsCookie {
    name: String,
    domain: String,
    path: String,
    same_site: Option<String>,
}

impl Cookie {
    pub fn host(&self) -> &str {
        self.domain.trim_start_matches('.')
    }

    pub fn bytes(&self) -> usize {
        json!(self).to_string().len()
    }
}

/// The sites' cookies, and the origins visited.
pub async fn read(bidi: &Bidi, browser: BrowserKind) -> Result<(Vec<Cookie>, Vec<String>)> {
    let jar = bidi.send(GetCookies {});
    // Over BiDi, Chrome reports a cookie that has no SameSite as `none`. Set like that, it would go out with other
    // sites' requests, or be dropped for not being Secure. DevTools tells the two apart.
    let mut unmarked = HashSet::new();
    if browser == BrowserKind::Chrome
        && let Ok(reply) =
            bidi.send(SendCommand { method: "Storage.getCookies", params: json!({}), session: None }).await
        && let Ok(Jar::<DevToolsCookie> { cookies }) = serde_json::from_value(reply.result)
    {
        let found = cookies.into_iter().filter(|cookie| cookie.same_site.is_none());
        unmarked.extend(found.map(|cookie| (cookie.name, cookie.domain, cookie.path)));
    }
    let (visits, mut cookies): (Vec<_>, Vec<_>) =
        jar.await?.cookies.into_iter().partition(|cookie| cookie.domain.ends_with(VISITED));
    for cookie in &mut cookies {
        let is_unmarked =
            unmarked.contains(&(cookie.name.clone(), cookie.domain.clone(), cookie.path.clone()));
        let secure = cookie.secure;
        cookie.same_site.take_if(|rule| is_unmarked || rule == "default" || (rule == "none" && !secure));
    }
    Ok((cookies, visits.iter().filter_map(|visit| visit.value["value"].as_str().map(String::from)).collect()))
}

/// Gives the hosts of the cookies that the browser refused.
pub async fn write(bidi: &Bidi, cookies: &[Cookie]) -> Result<Vec<String>> {
    let now = clock::now_secs();
    let current: Vec<&Cookie> =
        cookies.iter().filter(|cookie| cookie.expiry.is_none_or(|at| at > now)).collect();
    let replies =
        join_all(current.iter().map(|cookie| bidi.send(SetCookie { cookie: (*cookie).clone() }))).await;
    let mut refused = Vec::new();
    for (cookie, reply) in current.iter().zip(replies) {
        match reply {
            Err(DriverError::Refused { .. }) => refused.push(cookie.host().to_owned()),
            other => drop(other?),
        }
    }
    Ok(refused)
}

/// Each origin has a host of its own, since a browser keeps only so many cookies for one site.
pub fn note_visit(
    bidi: &Bidi,
    origin: &str,
) -> impl Future<Output = Result<IgnoredAny, DriverError>> + use<> {
    let label = token::fingerprint(origin).to_lowercase().replace(['-', '_'], "0");
    let cookie = Cookie {
        name: "origin".into(),
        value: json!({"type": "string", "value": origin}),
        domain: format!("{label}{VISITED}"),
        path: "/".into(),
        ..Cookie::default()
    };
    bidi.send(SetCookie { cookie })
}
