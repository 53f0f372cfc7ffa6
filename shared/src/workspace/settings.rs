//! The settings cascade: server config, then the connection's defaults, then what this workspace's caller passed
//! earlier, then this call.

use crate::{
    capabilities::BrowserKind,
    config,
    error::{Error, Result},
    schema::{Object, to_object},
};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const LATEST: &str = "latest";
/// A reopen replays these, but a later `open_session` does not inherit them.
const FOR_ONE_BROWSER: [&str; 2] = ["record", "capture"];
const MAX_CAPABILITIES_BYTES: usize = 128 << 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser: Option<BrowserKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 100, max = 10_000))]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 100, max = 10_000))]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 600))]
    pub page_load_timeout: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 600))]
    pub script_timeout: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headless: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<Object>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SetBy {
    Config,
    Client,
    Caller,
}

/// Settings and who set each. The two always have the same keys.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolved {
    pub settings: Settings,
    pub set_by: IndexMap<String, SetBy>,
}

impl Settings {
    /// None for `latest`, which asks the Grid for no version.
    pub fn version_to_send(&self) -> Option<&str> {
        self.version.as_deref().filter(|version| *version != LATEST)
    }

    /// What `open_session` shows: options that are off are left out.
    pub fn shown(&self) -> Self {
        let on = |flag: Option<bool>| flag.filter(|flag| *flag);
        Self {
            insecure: on(self.insecure),
            headless: on(self.headless),
            record: on(self.record),
            capture: on(self.capture),
            ..self.clone()
        }
    }

    fn of_config(config: &config::Session) -> Self {
        Self {
            browser: Some(config.browser),
            version: config.version.clone(),
            width: config.width,
            height: config.height,
            page_load_timeout: Some(config.page_load_timeout),
            script_timeout: Some(config.script_timeout),
            ..Self::default()
        }
    }

    fn to_layer(&self) -> Object {
        let version = self.version.as_deref().map(str::trim).filter(|version| !version.is_empty());
        let version =
            version.map(|version| if version.eq_ignore_ascii_case(LATEST) { LATEST } else { version });
        to_object(json!(Self { version: version.map(String::from), ..self.clone() }))
    }
}

impl Resolved {
    pub fn cascade(
        config: &config::Session,
        connection: &Settings,
        earlier: &Self,
        call: &Settings,
    ) -> Result<Self> {
        let mut remembered = earlier.settings.to_layer();
        remembered.retain(|key, _| {
            earlier.set_by.get(key) == Some(&SetBy::Caller) && !FOR_ONE_BROWSER.contains(&key.as_str())
        });
        if call.browser.is_some() && call.browser != earlier.settings.browser {
            remembered.shift_remove("version");
        }
        let layers = [
            (Settings::of_config(config).to_layer(), SetBy::Config),
            (connection.to_layer(), SetBy::Client),
            (remembered, SetBy::Caller),
            (call.to_layer(), SetBy::Caller),
        ];
        let mut winners: IndexMap<String, (Value, SetBy)> = IndexMap::new();
        for (layer, set_by) in layers {
            winners.extend(layer.into_iter().map(|(key, value)| (key, (value, set_by))));
        }
        winners.retain(|_, (value, _)| *value != json!({}));

        let set_by = winners.iter().map(|(key, (_, set_by))| (key.clone(), *set_by)).collect();
        let values: Value = winners.into_iter().map(|(key, (value, _))| (key, value)).collect();
        // They are stored twice, as settings and as sent, in an item that holds 400 KB.
        if values["capabilities"].to_string().len() > MAX_CAPABILITIES_BYTES {
            return Err(Error::TooLarge("capabilities is over 128 KiB".into()));
        }
        let settings: Settings = serde_json::from_value(values).map_err(Error::internal)?;
        if settings.version.as_ref().is_some_and(|version| version.len() > 64) {
            return Err(Error::invalid("version must be at most 64 characters"));
        }
        Ok(Self { settings, set_by })
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        (self.settings.width, self.settings.height) = (Some(width), Some(height));
        self.set_by.extend(["width", "height"].map(|key| (key.to_owned(), SetBy::Caller)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The record after each call in turn, all on one config and connection.
    fn after(config: Value, connection: Value, calls: &[Value]) -> Value {
        let (config, connection) =
            (serde_json::from_value(config).unwrap(), serde_json::from_value(connection).unwrap());
        json!(calls.iter().fold(Resolved::default(), |earlier, call| {
            Resolved::cascade(&config, &connection, &earlier, &serde_json::from_value(call.clone()).unwrap())
                .unwrap()
        }))
    }

    #[test]
    fn each_layer_beats_the_ones_below() {
        let record = after(
            json!({"width": 100, "height": 100, "script_timeout": 1, "page_load_timeout": 1}),
            json!({"height": 200, "script_timeout": 2, "page_load_timeout": 2}),
            &[json!({"script_timeout": 3, "page_load_timeout": 3}), json!({"page_load_timeout": 4})],
        );
        let settings = json!({"browser": "chrome", "width": 100, "height": 200, "script_timeout": 3, "page_load_timeout": 4});
        let set_by = json!({"browser": "config", "width": "config", "height": "client", "script_timeout": "caller", "page_load_timeout": "caller"});
        assert_eq!(record, json!({"settings": settings, "set_by": set_by}));
    }

    #[test]
    fn an_open_inherits_only_what_a_caller_passed() {
        let connection = Settings { width: Some(900), ..Settings::default() };
        let call = Settings { record: Some(true), headless: Some(false), ..Settings::default() };
        let config = config::Session::default();
        let first = Resolved::cascade(&config, &connection, &Resolved::default(), &call).unwrap();
        let second =
            Resolved::cascade(&config, &Settings::default(), &first, &Settings::default()).unwrap().settings;
        assert_eq!((first.settings.width, first.settings.record), (Some(900), Some(true)));
        assert_eq!((second.width, second.record, second.headless), (None, None, Some(false)));
    }

    #[test]
    fn latest_is_remembered_and_goes_on_beating_the_defaults() {
        let record = after(
            json!({"version": "150"}),
            json!({"version": "151"}),
            &[json!({"version": " LATEST "}), json!({"version": " "})],
        );
        let settings: Settings = serde_json::from_value(record["settings"].clone()).unwrap();
        assert_eq!((settings.version.as_deref(), settings.version_to_send()), (Some("latest"), None));
    }

    #[test]
    fn another_browser_drops_only_the_remembered_version() {
        let version = |config, call| {
            after(config, json!({}), &[json!({"version": "152"}), call])["settings"]["version"].clone()
        };
        assert_eq!(version(json!({}), json!({"browser": "chrome"})), "152");
        assert_eq!(version(json!({}), json!({"browser": "firefox"})), Value::Null);
        assert_eq!(version(json!({"version": "140"}), json!({"browser": "firefox"})), "140");
        assert_eq!(version(json!({}), json!({"browser": "firefox", "version": "142"})), "142");
    }

    #[test]
    fn capabilities_are_replaced_whole_and_an_empty_object_forgets_them() {
        let capabilities = |last| {
            after(json!({}), json!({}), &[json!({"capabilities": {"a:a": 1}}), last])["settings"]["capabilities"].clone()
        };
        assert_eq!(capabilities(json!({})), json!({"a:a": 1}));
        assert_eq!(capabilities(json!({"capabilities": {"b:b": 2}})), json!({"b:b": 2}));
        assert_eq!(capabilities(json!({"capabilities": {}})), Value::Null);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn settings_and_set_by_have_the_same_keys(calls in prop::collection::vec(prop::sample::select(vec![
            json!({}), json!({"browser": "firefox"}), json!({"browser": "chrome", "version": ""}), json!({"version": "1"}),
            json!({"capabilities": {}}), json!({"capabilities": {"a:b": 1}}), json!({"record": true, "insecure": false}),
        ]), 1..6)) {
            let record = after(json!({}), json!({"width": 500}), &calls);
            let keys = |part: &str| record[part].as_object().unwrap().keys().collect::<std::collections::BTreeSet<_>>();
            prop_assert_eq!(keys("settings"), keys("set_by"));
        }
    }
}
