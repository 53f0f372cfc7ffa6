//! The four answers when a Grid or driver makes no browser, none of which quotes a capability's value.

use crate::{
    capabilities::{Built, Source},
    error::Error,
    text::{head, mask_url_password, names_credential},
    webdriver::{DriverError, without_addresses},
};
use serde_json::Value;
use std::collections::HashSet;

const NO_NODE: [&str; 3] =
    ["New session request timed out", "Timed out creating session", "No nodes support the capabilities"];
const GRID_FAULT: [&str; 5] = [
    "Unable to find owning node for slot",
    "Interrupted when creating the session",
    "An error occurred creating the session",
    "No capabilities found in session request payload",
    "Client has gone away",
];
const NO_DISPLAY: [&str; 2] = ["Chrome instance exited", "unexpectedly closed with status 1"];
const BROWSER_VENDORS: [&str; 5] = ["goog", "moz", "ms", "safari", "se"];

/// A run this long that a reason shares with a value counts as an echo, so a shortened or escaped one is caught too.
const ECHO_LENGTH: usize = 8;
const MAX_REASON_CHARS: usize = 1000;

pub fn explain(error: DriverError, built: &Built) -> Error {
    let message = match error {
        DriverError::TimedOut => return Error::NoNodeTook { asked: asked(built) },
        DriverError::Failed(message) | DriverError::Refused { message, .. } => message,
        other => return other.into(),
    };
    let holds = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    if holds(&NO_NODE) {
        return Error::NoNodeTook { asked: asked(built) };
    }
    let reason = without_addresses(&without_values(head(&message, MAX_REASON_CHARS), built));
    if holds(&GRID_FAULT) {
        return Error::GridUnavailable(reason);
    }
    let error = match callers_part(built) {
        Some(cause) => Error::NodeRefused { reason, cause },
        None => Error::NodeFailed(reason),
    };
    if holds(&NO_DISPLAY) && !built.headless {
        return error.noted("The node may have no display: headless=true needs none");
    }
    error
}

fn callers_part(built: &Built) -> Option<String> {
    let keys =
        (!built.raw_keys.is_empty()).then(|| format!("the capabilities {}", built.raw_keys.join(", ")));
    let version = built.version.as_ref().map(|version| format!("version {version}"));
    [keys, version].into_iter().flatten().reduce(|keys, version| format!("{keys}, or {version}"))
}

/// What a Grid matches nodes on, such as `chrome 152, team:pool=a`.
fn asked(built: &Built) -> String {
    let browser = built.browser.name();
    let mut parts =
        vec![built.version.as_ref().map_or(browser.to_owned(), |version| format!("{browser} {version}"))];
    let platform = built.sent.iter().filter(|sent| sent.key == "platformName");
    let extensions = built.sent.iter().filter(|sent| {
        sent.key.split_once(':').is_some_and(|(vendor, _)| !BROWSER_VENDORS.contains(&vendor))
    });
    parts.extend(platform.chain(extensions).map(|sent| match &sent.value {
        _ if names_credential(&sent.key) => sent.key.clone(),
        Value::String(text) if mask_url_password(text) == *text => format!("{}={text}", sent.key),
        scalar @ (Value::Bool(_) | Value::Number(_)) => format!("{}={scalar}", sent.key),
        _ => sent.key.clone(),
    }));
    parts.join(", ")
}

fn without_values(reason: &str, built: &Built) -> String {
    let mut values = Vec::new();
    for sent in &built.sent {
        if sent.sources.iter().any(|source| matches!(source, Source::Config | Source::Raw)) {
            collect_values(&sent.value, &mut values);
        }
    }
    let reason: Vec<char> = reason.chars().collect();
    let mut hidden = vec![false; reason.len()];
    let runs: HashSet<&[char]> = reason.windows(ECHO_LENGTH).collect();
    let echoed: HashSet<&[char]> =
        values.iter().flat_map(|value| value.windows(ECHO_LENGTH)).filter(|run| runs.contains(run)).collect();
    let short: HashSet<&[char]> =
        values.iter().map(Vec::as_slice).filter(|value| value.len() < ECHO_LENGTH).collect();
    let is_edge =
        |at: Option<usize>| at.and_then(|at| reason.get(at)).is_none_or(|next| !next.is_alphanumeric());
    for start in 0..reason.len() {
        for end in start + 2..=reason.len().min(start + ECHO_LENGTH) {
            let run = &reason[start..end];
            if echoed.contains(run)
                || short.contains(run) && is_edge(start.checked_sub(1)) && is_edge(Some(end))
            {
                hidden[start..end].fill(true);
            }
        }
    }
    let mut shown = String::new();
    for (at, character) in reason.iter().enumerate() {
        match hidden[at] {
            false => shown.push(*character),
            true if at == 0 || !hidden[at - 1] => shown.push_str("[value]"),
            true => {}
        }
    }
    shown
}

/// Each scalar, and the parts of it that a node may echo alone: what follows a flag's `=`, and a URL's password.
fn collect_values(value: &Value, values: &mut Vec<Vec<char>>) {
    match value {
        Value::String(text) => {
            let password = text.rsplit_once('@').and_then(|(credentials, _)| credentials.rsplit(':').next());
            let parts = [Some(text.as_str()), text.split_once('=').map(|(_, value)| value), password];
            values.extend(parts.into_iter().flatten().map(|part| part.chars().collect()));
        }
        Value::Number(number) => values.push(number.to_string().chars().collect()),
        Value::Array(items) => items.iter().for_each(|item| collect_values(item, values)),
        Value::Object(map) => map.values().for_each(|item| collect_values(item, values)),
        Value::Bool(_) | Value::Null => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        capabilities::{Options, build},
        schema::to_object,
    };
    use proptest::prelude::*;
    use serde_json::json;

    fn answer(message: &str, version: Option<&str>, config: Value, raw: Value) -> Error {
        let options = Options { version: version.map(String::from), ..Options::default() };
        let built = build(&options, &to_object(config), &to_object(raw)).unwrap();
        explain(DriverError::new("session not created", message), &built)
    }

    #[test]
    fn each_message_gets_its_answer() {
        let raw = || json!({"x:y": 1});
        for (phrases, code) in [(&NO_NODE[..], "no_node_took"), (&GRID_FAULT[..], "grid_unavailable")] {
            for phrase in phrases {
                let error =
                    answer(&format!("Could not start a new session. {phrase}"), None, json!({}), raw());
                assert_eq!((error.status(), error.code()), (503, code));
            }
        }
        let refused = answer("bad option\nBuild info: 4", Some("152"), json!({}), raw());
        assert_eq!((refused.status(), refused.code()), (400, "node_refused"));
        assert!(
            refused
                .to_string()
                .contains("bad option. The likely cause is the capabilities x:y, or version 152. See")
        );
        assert_eq!(answer("bad", Some("152"), json!({}), json!({})).code(), "node_refused");
        let failed = answer("bad", None, raw(), json!({}));
        assert_eq!((failed.status(), failed.code()), (503, "node_failed"));
    }

    #[test]
    fn asked_shows_scalars_and_hides_the_rest() {
        let config =
            json!({"team:pool": "a", "se:name": "n", "cloud:accessKey": "k", "cloud:options": {"a": 1}});
        let raw = json!({"team:proxy": "http://u:p@h", "team:gpu": true, "platformName": "linux", "pageLoadStrategy": "eager"});
        let error = answer(NO_NODE[0], Some("152"), config, raw).to_string();
        let asked = "chrome 152, platformName=linux, team:pool=a, cloud:accessKey, cloud:options, team:proxy, team:gpu=true";
        assert!(error.contains(&format!("it asked for {asked}, and")), "{error}");
    }

    #[test]
    fn a_browser_that_found_no_display_points_at_headless() {
        for message in NO_DISPLAY {
            assert!(
                answer(message, None, json!({}), json!({})).to_string().ends_with("headless=true needs none")
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn an_echoed_value_is_never_quoted(secret in "[A-Z][0-9][A-Za-z0-9é]{2,40}", cut in 8..30usize) {
            let raw = json!({"goog:chromeOptions": {"args": [format!("--proxy-server=http://me:{secret}@proxy")]}});
            let message = format!("cannot use '{secret}' in me:{secret}@proxy, or {}...", head(&secret, cut));
            for error in [answer(&message, None, json!({}), raw.clone()), answer(&message, None, raw, json!({}))] {
                let error = error.to_string();
                prop_assert!(error.contains("cannot use '[value]' in") && !error.contains(head(&secret, 4)), "{}", error);
            }
        }
    }
}
