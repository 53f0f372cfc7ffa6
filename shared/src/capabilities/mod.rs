//! The capabilities builder: a pure function from options, config and a caller's raw object to what a browser is
//! asked for. It knows nothing of HTTP, AWS or WebDriver.

mod local;
mod refusals;
#[cfg(test)]
mod tests;
mod vendor;

pub use refusals::{Refusal, check_config};

use crate::schema::Object;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BrowserKind {
    #[default]
    Chrome,
    Firefox,
}

impl BrowserKind {
    pub const ALL: [Self; 2] = [Self::Chrome, Self::Firefox];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chrome => "chrome",
            Self::Firefox => "firefox",
        }
    }

    pub fn vendor_block(self) -> &'static str {
        match self {
            Self::Chrome => "goog:chromeOptions",
            Self::Firefox => "moz:firefoxOptions",
        }
    }

    fn of_vendor_block(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|browser| browser.vendor_block() == key)
    }
}

/// Who asked for a capability. `Flow` is gridwright's own needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Flow,
    Option,
    Config,
    Raw,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub key: String,
    pub value: Value,
    pub sources: Vec<Source>,
}

/// Where the browser will run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Host {
    #[default]
    Grid,
    /// The user's own computer. `binary` is the browser, when the driver would not find it.
    Local { root: bool, binary: Option<String> },
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub browser: BrowserKind,
    pub version: Option<String>,
    pub insecure: bool,
    pub headless: bool,
    /// The video's name, when recording.
    pub record: Option<String>,
    pub host: Host,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Built {
    pub browser: BrowserKind,
    pub headless: bool,
    pub sent: Vec<Sent>,
    pub ignored: Vec<String>,
    pub raw_keys: Vec<String>,
    pub version: Option<String>,
}

impl Built {
    /// Exactly what goes out as `alwaysMatch`.
    pub fn send(&self) -> Object {
        self.sent.iter().map(|sent| (sent.key.clone(), sent.value.clone())).collect()
    }
}

pub fn build(options: &Options, config: &Object, raw: &Object) -> Result<Built, Refusal> {
    check_config(config)?;
    refusals::check_raw(raw)?;
    let is_local = options.host != Host::Grid;
    if is_local {
        local::check_raw(raw)?;
    }

    let mut entries: IndexMap<&str, (Value, Vec<Source>)> = IndexMap::new();
    entries.extend(option_keys(options).map(|(key, value)| (key, (value, vec![Source::Option]))));
    let own_block = options.browser.vendor_block();
    for (layer, source) in [(config, Source::Config), (raw, Source::Raw)] {
        let others = layer.iter().filter(|(key, _)| *key != own_block);
        entries.extend(others.map(|(key, value)| (key.as_str(), (value.clone(), vec![source]))));
    }
    let vendor::Merged { block, sources, mut ignored } = vendor::merge(options, config, raw);
    entries.insert(own_block, (block.into(), sources));
    let needs = [
        ("unhandledPromptBehavior", "ignore".into()),
        ("se:downloadsEnabled", true.into()),
        ("webSocketUrl", true.into()),
    ];
    entries.extend(needs.map(|(key, value)| (key, (value, vec![Source::Flow]))));

    if is_local {
        entries.retain(|key, _| !key.starts_with("se:"));
        ignored.extend(raw.keys().filter(|key| key.starts_with("se:")).cloned());
    }
    Ok(Built {
        browser: options.browser,
        headless: options.headless,
        sent: entries
            .into_iter()
            .map(|(key, (value, sources))| Sent { key: key.into(), value, sources })
            .collect(),
        ignored,
        raw_keys: raw.keys().cloned().collect(),
        version: options.version.clone(),
    })
}

fn option_keys(options: &Options) -> impl Iterator<Item = (&'static str, Value)> {
    [
        ("browserName", Some(options.browser.name().into())),
        ("browserVersion", options.version.clone().map(Value::from)),
        // Always sent: Firefox's default differs from Chrome's on some Grids.
        ("acceptInsecureCerts", Some(options.insecure.into())),
        ("se:recordVideo", options.record.as_ref().map(|_| true.into())),
        ("se:videoName", options.record.clone().map(Value::from)),
    ]
    .into_iter()
    .filter_map(|(key, value)| Some((key, value?)))
}
