//! The four answers when a Grid or driver makes no browser, none of which quotes a capability's value.

use super::echoes::without_values;
use crate::{
    capabilities::Built,
    error::Error,
    text::{mask_url_password, names_credential},
    webdriver::{DriverError, without_addresses},
};
use serde_json::Value;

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
    let reason = without_addresses(&without_values(&message, built));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        capabilities::{Options, build},
        schema::to_object,
        text::head,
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

    #[test]
    fn a_value_is_hidden_even_where_a_long_reason_is_cut() {
        for padding in 985..1000 {
            let message = format!("{}Zq7-hunter2-hunter2", "x".repeat(padding));
            let error =
                answer(&message, None, json!({}), json!({"team:pin": "Zq7-hunter2-hunter2"})).to_string();
            assert!(error.contains("x[value]. The likely cause"), "{padding}");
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
