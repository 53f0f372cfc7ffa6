//! Defaults, then a YAML file, then the environment, then flags.
//!
//! Layers are kept as JSON here rather than in a config crate, because those sort or split the keys of a map, and
//! `session.capabilities` must reach the Grid in its order and with its dotted preference names whole.

use super::Config;
use crate::{
    capabilities, loose,
    schema::{self, Object},
    text::mask_credentials,
};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use std::{path::Path, sync::LazyLock};
use url::Url;

const MAX_FILE_BYTES: u64 = 1 << 20;

static SCHEMA: LazyLock<Object> = LazyLock::new(schema::of_input::<Config>);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub String);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Default,
    File,
    Env,
    Flag,
    /// AWS Secrets Manager.
    Secret,
    /// Made on first run and kept in the data folder.
    Generated,
}

/// One configuration key, such as `session.version`.
pub struct Key {
    pub name: String,
    pub schema: &'static Object,
}

impl Key {
    pub fn variable(&self) -> String {
        self.name.replace('.', "_").to_uppercase()
    }

    pub fn flag(&self) -> String {
        self.name.replace(['.', '_'], "-")
    }

    pub fn help(&self) -> &'static str {
        self.schema.get("description").and_then(Value::as_str).unwrap_or_default()
    }
}

pub fn keys() -> Vec<Key> {
    let mut keys = Vec::new();
    for (name, schema) in schema::properties(&SCHEMA) {
        if schema.contains_key("properties") {
            keys.extend(
                schema::properties(schema).map(|(key, schema)| Key { name: format!("{name}.{key}"), schema }),
            );
        } else {
            keys.push(Key { name: name.clone(), schema });
        }
    }
    keys
}

/// Values by key. A later layer replaces an earlier one's value whole.
#[derive(Default)]
pub struct Layers(IndexMap<String, (Value, Source)>);

impl Layers {
    /// The file, if there is one, and the environment over it.
    pub fn read(file: Option<&Path>) -> Result<Self, ConfigError> {
        let mut layers = Self::default();
        let from_env = std::env::var_os("CONFIG_FILE").filter(|path| !path.is_empty());
        if let Some(path) = file.or(from_env.as_deref().map(Path::new)) {
            let in_file = |cause: String| ConfigError(format!("{}: {cause}", path.display()));
            layers.add_yaml(&read_file(path).map_err(in_file)?).map_err(in_file)?;
        }
        layers.add_variables(|name| std::env::var(name).ok(), Source::Env);
        Ok(layers)
    }

    /// Adds the values that `lookup` has for each key's environment name.
    pub fn add_variables(&mut self, lookup: impl Fn(&str) -> Option<String>, source: Source) {
        for key in keys() {
            if let Some(value) = lookup(&key.variable()) {
                self.set(&key.name, value, source);
            }
        }
    }

    pub fn set(&mut self, key: &str, value: String, source: Source) {
        if !value.trim().is_empty() {
            self.0.insert(key.to_owned(), (value.into(), source));
        }
    }

    fn add_yaml(&mut self, yaml: &[u8]) -> Result<(), String> {
        let document = match crate::yaml::parse(yaml)? {
            Value::Null => return Ok(()),
            Value::Object(document) => Value::Object(loose::tighten(document, &SCHEMA, "")?),
            _ => return Err("the file must be a map of keys, such as `listen: 127.0.0.1:8000`".into()),
        };
        for key in keys() {
            if let Some(value) = document.pointer(&pointer(&key.name)) {
                self.0.insert(key.name, (value.clone(), Source::File));
            }
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<Config, ConfigError> {
        let mut tree = Value::Object(Object::new());
        for (key, (value, _)) in &self.0 {
            *key.split('.').fold(&mut tree, |node, part| &mut node[part]) = value.clone();
        }
        let tight = loose::tighten(schema::to_object(tree), &SCHEMA, "").map_err(ConfigError)?;
        let mut config: Config = loose::read(&tight).map_err(ConfigError)?;
        config.sources = self.0.iter().map(|(key, (_, source))| (key.clone(), *source)).collect();
        capabilities::check_config(&config.session.capabilities)
            .map_err(|refusal| ConfigError(refusal.to_string()))?;
        config.grid_url()?;
        config.oidc.check().map_err(|cause| ConfigError(cause.into()))?;
        if config
            .auth
            .token
            .as_ref()
            .zip(config.admin.token.as_ref())
            .is_some_and(|(a, b)| a.matches(b.expose()))
        {
            return Err(ConfigError(
                "auth.token and admin.token must differ, or every caller is an operator".into(),
            ));
        }
        Ok(config)
    }
}

impl Config {
    pub fn grid_url(&self) -> Result<Option<Url>, ConfigError> {
        let parse = |text: &str| Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let invalid =
            || ConfigError("grid.url must be an http or https URL, such as http://grid:4444".into());
        self.grid.url.as_ref().map(|url| parse(url.expose()).ok_or_else(invalid)).transpose()
    }

    pub fn source(&self, key: &str) -> Source {
        self.sources.get(key).copied().unwrap_or_default()
    }

    /// Every key with its value, credentials masked, and where the value came from.
    pub fn describe(&self) -> Vec<(Key, Value, Source)> {
        let tree = serde_json::to_value(self).unwrap_or_default();
        let describe = |key: Key| {
            let value = mask_credentials("", tree.pointer(&pointer(&key.name)).unwrap_or(&Value::Null));
            let source = self.source(&key.name);
            (key, value, source)
        };
        keys().into_iter().map(describe).collect()
    }
}

fn pointer(key: &str) -> String {
    format!("/{}", key.replace('.', "/"))
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path) {
        Ok(file) if file.len() > MAX_FILE_BYTES => Err("the file is over 1 MiB".into()),
        _ => std::fs::read(path).map_err(|error| error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn load(yaml: &str, env: &[(&str, &str)]) -> Result<Config, String> {
        let mut layers = Layers::default();
        layers.add_yaml(yaml.as_bytes())?;
        layers.add_variables(
            |name| env.iter().find(|(key, _)| *key == name).map(|(_, v)| v.to_string()),
            Source::Env,
        );
        layers.finish().map_err(|error| error.0)
    }

    #[test]
    fn each_layer_beats_the_one_below() {
        let mut layers = Layers::default();
        layers.add_yaml(b"session: {version: 150, width: 800, height: 600}").unwrap();
        layers.add_variables(
            |name| ["SESSION_WIDTH", "SESSION_HEIGHT"].contains(&name).then(|| "900".into()),
            Source::Env,
        );
        layers.set("session.height", "1000".into(), Source::Flag);
        let config = layers.finish().unwrap();
        let session = &config.session;
        assert_eq!(
            (session.version.as_deref(), session.width, session.height),
            (Some("150"), Some(900), Some(1000))
        );
        let sources = ["session.browser", "session.version", "session.width", "session.height"]
            .map(|key| config.source(key));
        assert_eq!(sources, [Source::Default, Source::File, Source::Env, Source::Flag]);
    }

    #[test]
    fn capabilities_keep_their_order_case_and_dots() {
        let expected = r#"{"z:Pool":"a","a:b":{"x.Y":1}}"#;
        let from_file = load("session:\n  capabilities:\n    z:Pool: a\n    a:b: {x.Y: 1}\n", &[]).unwrap();
        let from_env = load("", &[("SESSION_CAPABILITIES", expected)]).unwrap();
        for config in [from_file, from_env] {
            assert_eq!(json!(config.session.capabilities).to_string(), expected);
        }
    }

    #[test]
    fn reads_a_file_as_windows_saves_it() {
        let config = load("\u{feff}# mine\r\n\r\nsession:\r\n  browser: Firefox\r\ngrid:\r\n", &[]).unwrap();
        assert_eq!(config.session.browser, capabilities::BrowserKind::Firefox);
    }

    #[test]
    fn a_bad_value_or_unknown_key_is_named() {
        for (yaml, env, message) in [
            ("session: {verison: 1}", vec![], "session.verison is unknown: did you mean session.version?"),
            ("", vec![("SESSION_WIDTH", "wide")], "session.width must be a whole number"),
            ("", vec![("SESSION_CAPABILITIES", "{hunter2")], "session.capabilities must be an object"),
            (
                "",
                vec![("GRID_URL", "grid:4444")],
                "grid.url must be an http or https URL, such as http://grid:4444",
            ),
            (
                "session: {capabilities: {browserName: x}}",
                vec![],
                "browserName cannot be sent in session.capabilities: use browser= instead",
            ),
        ] {
            assert_eq!(load(yaml, &env).unwrap_err(), message);
        }
    }

    #[test]
    fn a_syntax_error_gives_its_line_and_not_its_text() {
        let message = load("listen: a\nauth: {token: hunter2\n", &[]).unwrap_err();
        assert!(message.contains("line") && !message.contains("hunter2"), "{message}");
    }

    #[test]
    fn describing_masks_credentials() {
        let env = [
            ("AUTH_TOKEN", "hunter2"),
            ("GRID_URL", "http://u:hunter2@grid"),
            ("SESSION_CAPABILITIES", r#"{"c:o": {"accessKey": "hunter2"}}"#),
        ];
        let values: Vec<Value> =
            load("", &env).unwrap().describe().into_iter().map(|(_, value, _)| value).collect();
        assert!(values.contains(&json!("http://u:***@grid")));
        assert!(!json!(values).to_string().contains("hunter2"));
    }
}
