//! Merges the opened browser's own vendor block from all four layers.

use super::{BrowserKind, Host, Options, Source};
use crate::schema::{Object, to_object};
use serde_json::{Value, json};

/// For a Chrome on this computer. Without the pipe it outlives a killed driver; the rest cost time at each
/// launch, navigation, input and screenshot, and serve nothing that an agent does.
const LOCAL_CHROME_ARGS: [&str; 4] = [
    "--remote-debugging-pipe",
    "--disable-infobars",
    "--enable-features=CDPScreenshotNewSurface",
    "--disable-features=BackForwardCache,DeferRendererTasksAfterInput,RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton",
];

pub(super) struct Merged {
    pub block: Object,
    pub sources: Vec<Source>,
    pub ignored: Vec<String>,
}

pub(super) fn merge(options: &Options, config: &Object, raw: &Object) -> Merged {
    let name = options.browser.vendor_block();
    let given = |layer: &Object| layer.get(name).and_then(Value::as_object).cloned().unwrap_or_default();
    let layers = [
        (Source::Flow, flow_block(options)),
        (Source::Option, option_block(options)),
        (Source::Config, given(config)),
        (Source::Raw, given(raw)),
    ];

    let flow_prefs = flow_prefs(options.browser);
    let (mut args, mut prefs, mut others) = (indexmap::IndexSet::new(), flow_prefs.clone(), Object::new());
    let (mut sources, mut ignored) = (Vec::new(), Vec::new());
    for (source, layer) in &layers {
        if layer.iter().any(|(key, value)| !is_empty_part(key, value)) {
            sources.push(*source);
        }
        for (key, value) in layer {
            match (key.as_str(), value) {
                ("args", Value::Array(list)) => args.extend(list.iter().filter_map(Value::as_str)),
                ("prefs", Value::Object(given)) => {
                    for (pref, value) in given {
                        match flow_prefs.get(pref) {
                            None => drop(prefs.insert(pref.clone(), value.clone())),
                            Some(ours) if ours != value && *source == Source::Raw => {
                                ignored.push(format!("{name}.prefs.{pref}"));
                            }
                            Some(_) => {}
                        }
                    }
                }
                _ => drop(others.insert(key.clone(), value.clone())),
            }
        }
    }

    let mut block = Object::new();
    if !args.is_empty() {
        block.insert("args".into(), args.into_iter().collect());
    }
    block.insert("prefs".into(), prefs.into());
    block.extend(others);
    Merged { block, sources, ignored }
}

fn is_empty_part(key: &str, value: &Value) -> bool {
    key == "args" && *value == json!([]) || key == "prefs" && *value == json!({})
}

fn option_block(options: &Options) -> Object {
    match (options.headless, options.browser) {
        (false, _) => Object::new(),
        (true, BrowserKind::Chrome) => to_object(json!({"args": ["--headless=new"]})),
        (true, BrowserKind::Firefox) => to_object(json!({"args": ["-headless"]})),
    }
}

fn flow_block(options: &Options) -> Object {
    let mut args = Vec::new();
    if options.browser == BrowserKind::Chrome {
        // On a user's own computer the sandbox stays on, unless Chrome would refuse to start with it.
        if matches!(options.host, Host::Grid | Host::Local { root: true, .. }) {
            args.push("--no-sandbox");
        }
        args.push("--disable-dev-shm-usage");
        if options.host != Host::Grid {
            args.extend(LOCAL_CHROME_ARGS);
        }
    }
    let mut block = to_object(json!({"args": args, "prefs": flow_prefs(options.browser)}));
    if let Host::Local { binary: Some(binary), .. } = &options.host {
        block.insert("binary".into(), binary.as_str().into());
    }
    block
}

/// Downloads start with no prompt, and no password bubble covers the page.
pub(super) fn flow_prefs(browser: BrowserKind) -> Object {
    to_object(match browser {
        BrowserKind::Chrome => json!({
            "profile.default_content_setting_values.automatic_downloads": 1,
            "credentials_enable_service": false,
            "profile.password_manager_enabled": false,
            "profile.password_manager_leak_detection": false,
        }),
        BrowserKind::Firefox => json!({
            "browser.download.folderList": 2,
            "browser.download.useDownloadDir": true,
            "browser.helperApps.neverAsk.saveToDisk": "application/pdf,image/png,application/octet-stream",
            "pdfjs.disabled": true,
            "signon.rememberSignons": false,
        }),
    })
}
