//! What a caller may send to a browser on the user's own computer: nothing that starts a program or reaches a file.

use super::{
    BrowserKind,
    refusals::{RAW, Refusal, flag_name},
    vendor::flow_prefs,
};
use crate::schema::Object;
use serde_json::Value;

const REMEDY: &str = "with local drivers a caller may send only what cannot start a program or reach a file; \
                      the server's session.capabilities can send it";

const STANDARD_KEYS: [&str; 4] = ["pageLoadStrategy", "platformName", "proxy", "strictFileInteractability"];

struct Allowed {
    keys: &'static [&'static str],
    args: &'static [&'static str],
    /// A name that ends with a dot allows every preference below it.
    prefs: &'static [&'static str],
}

const CHROME: Allowed = Allowed {
    keys: &["mobileEmulation"],
    args: &[
        "accept-lang",
        "autoplay-policy",
        "disable-blink-features",
        "disable-gpu",
        "disable-notifications",
        "force-dark-mode",
        "force-device-scale-factor",
        "force-prefers-reduced-motion",
        "hide-scrollbars",
        "lang",
        "mute-audio",
        "proxy-bypass-list",
        "proxy-server",
        "start-maximized",
        "user-agent",
        "window-position",
        "window-size",
    ],
    prefs: &[
        "intl.accept_languages",
        "profile.block_third_party_cookies",
        "profile.default_content_setting_values.cookies",
        "profile.default_content_setting_values.notifications",
        "profile.default_content_setting_values.popups",
        "profile.managed_default_content_settings.images",
    ],
};

const FIREFOX: Allowed = Allowed {
    keys: &[],
    args: &["height", "width"],
    prefs: &[
        "general.useragent.override",
        "intl.accept_languages",
        "intl.locale.requested",
        "layout.css.devPixelsPerPx",
        "layout.css.prefers-color-scheme.content-override",
        "media.autoplay.",
        "network.cookie.cookieBehavior",
        "permissions.default.image",
        "ui.prefersReducedMotion",
        "ui.systemUsesDarkTheme",
    ],
};

pub(super) fn check_raw(raw: &Object) -> Result<(), Refusal> {
    let refused = raw.iter().find_map(|(key, value)| {
        match BrowserKind::of_vendor_block(key) {
            Some(browser) => {
                refused_in_block(browser, value.as_object()?).map(|part| format!("{key}.{part}"))
            }
            // A PAC URL may be a file, and is a script.
            None if key == "proxy" && value.get("proxyAutoconfigUrl").is_some() => {
                Some("proxy.proxyAutoconfigUrl".into())
            }
            None if STANDARD_KEYS.contains(&key.as_str()) || is_foreign_extension(key) => None,
            None => Some(key.clone()),
        }
    });
    refused.map_or(Ok(()), |key| Err(Refusal::Key { key, place: RAW, remedy: REMEDY }))
}

/// Drivers pass over extension capabilities that are not their vendor's.
fn is_foreign_extension(key: &str) -> bool {
    key.split_once(':').is_some_and(|(vendor, _)| !matches!(vendor, "goog" | "moz" | "ms"))
}

fn refused_in_block(browser: BrowserKind, block: &Object) -> Option<String> {
    let allowed = match browser {
        BrowserKind::Chrome => &CHROME,
        BrowserKind::Firefox => &FIREFOX,
    };
    let pref_is_allowed = |pref: &str| {
        allowed.prefs.iter().any(|name| *name == pref || name.ends_with('.') && pref.starts_with(name))
            || flow_prefs(browser).contains_key(pref)
    };
    block.iter().find_map(|(key, value)| match (key.as_str(), value) {
        ("args", Value::Array(args)) => {
            let mut args = args.iter().filter_map(Value::as_str);
            let arg = args.find(|arg| !arg.starts_with('-') || !allowed.args.contains(&flag_name(arg)))?;
            // Only the flag is named: its value, or a bare word, may be a credential.
            let flag = arg.split(['=', ' ']).next().filter(|flag| flag.starts_with('-'));
            Some(format!("args {}", flag.unwrap_or("without a leading dash")))
        }
        ("prefs", Value::Object(prefs)) => {
            prefs.keys().find(|pref| !pref_is_allowed(pref)).map(|pref| format!("prefs.{pref}"))
        }
        _ => (!allowed.keys.contains(&key.as_str())).then(|| key.clone()),
    })
}
