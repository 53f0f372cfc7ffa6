//! Capabilities that an option owns, or that gridwright cannot work without.

use super::BrowserKind;
use crate::schema::Object;
use serde_json::Value;

const HEADLESS_REMEDY: &str = "use headless=true or headless=false instead";

const RESERVED: [(&str, &str); 9] = [
    ("browserName", "use browser= instead"),
    ("browserVersion", "use version= instead"),
    ("acceptInsecureCerts", "use insecure=true or insecure=false instead"),
    ("se:recordVideo", "use record=true instead"),
    ("se:videoName", "use record=true instead"),
    ("timeouts", "use page_load_timeout= and script_timeout= instead"),
    ("unhandledPromptBehavior", "the dialog tool needs dialogs left open"),
    ("se:downloadsEnabled", "downloads need it to be true"),
    ("webSocketUrl", "every action needs it to be true"),
];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{key} cannot be sent in {place}: {remedy}")]
    Key { key: String, place: &'static str, remedy: &'static str },
    #[error("{key} in {place} must be {shape}")]
    Shape { key: String, place: &'static str, shape: &'static str },
}

pub(super) const RAW: &str = "capabilities";

pub fn check_config(config: &Object) -> Result<(), Refusal> {
    check(config, "session.capabilities")
}

pub(super) fn check_raw(raw: &Object) -> Result<(), Refusal> {
    check(raw, RAW)
}

fn check(given: &Object, place: &'static str) -> Result<(), Refusal> {
    for (key, value) in given {
        if let Some((_, remedy)) = RESERVED.iter().find(|(reserved, _)| reserved == key) {
            return Err(Refusal::Key { key: key.clone(), place, remedy });
        }
        if let Some(browser) = BrowserKind::of_vendor_block(key) {
            check_block(browser, value, place)?;
        }
    }
    Ok(())
}

fn check_block(browser: BrowserKind, block: &Value, place: &'static str) -> Result<(), Refusal> {
    let name = browser.vendor_block();
    let shape = |part: &str, shape| Refusal::Shape { key: format!("{name}{part}"), place, shape };
    let headless = |key: String| Refusal::Key { key, place, remedy: HEADLESS_REMEDY };
    let block = block.as_object().ok_or_else(|| shape("", "an object"))?;
    if let Some(args) = block.get("args") {
        let strings =
            args.as_array().and_then(|args| args.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
        let args = strings.ok_or_else(|| shape(".args", "a list of strings"))?;
        if let Some(arg) = args.into_iter().find(|arg| flag_name(arg).eq_ignore_ascii_case("headless")) {
            return Err(headless(format!("{name}.args {arg}")));
        }
    }
    if block.get("prefs").is_some_and(|prefs| !prefs.is_object()) {
        return Err(shape(".prefs", "an object"));
    }
    if browser == BrowserKind::Firefox && block.get("env").and_then(|env| env.get("MOZ_HEADLESS")).is_some() {
        return Err(headless(format!("{name}.env.MOZ_HEADLESS")));
    }
    Ok(())
}

/// `lang` for `--lang=de`: browsers take any number of leading dashes.
pub(super) fn flag_name(arg: &str) -> &str {
    arg.split_once('=').map_or(arg, |(flag, _)| flag).trim_start_matches('-')
}
