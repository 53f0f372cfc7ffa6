//! The layer of configuration that comes from Secrets Manager.

use super::explain;
use crate::config::{self, Config, ConfigError, Layers, Source};
use aws_sdk_secretsmanager::Client;
use futures_util::future::try_join_all;
use serde_json::Value;
use std::collections::HashMap;

/// Values by their environment names.
#[derive(PartialEq)]
pub struct Settings(HashMap<String, String>);

impl Settings {
    /// Reads secrets that each hold a JSON object. A later one wins.
    pub async fn fetch(client: &Client, ids: &[String]) -> Result<Self, ConfigError> {
        let read = async |id: &String| {
            let secret = client
                .get_secret_value()
                .secret_id(id)
                .send()
                .await
                .map_err(|error| explain("Secrets Manager", &error));
            let values = secret.and_then(|secret| parse(secret.secret_string().unwrap_or_default()));
            values.map_err(|cause| ConfigError(format!("the secret {id}: {cause}")))
        };
        Ok(Self(try_join_all(ids.iter().map(read)).await?.into_iter().flatten().collect()))
    }

    /// These settings over the environment.
    pub fn config(&self) -> Result<Config, ConfigError> {
        let mut layers = Layers::read(None)?;
        layers.add_variables(|name| self.0.get(name).cloned(), Source::Secret);
        layers.finish()
    }
}

fn parse(text: &str) -> Result<Vec<(String, String)>, String> {
    let object = match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(object)) => object,
        Ok(_) => return Err(r#"it must be a JSON object, such as {"SESSION_IDLE_TIMEOUT": 600}"#.into()),
        Err(error) => return Err(format!("it is not JSON: {error}")),
    };
    let known: Vec<String> = config::keys().iter().map(config::Key::variable).collect();
    let setting = |(name, value): (String, Value)| match value {
        _ if !known.contains(&name) => {
            Err(format!("{name} is not a setting; use environment names, such as SESSION_IDLE_TIMEOUT"))
        }
        Value::String(text) => Ok((name, text)),
        Value::Null => Ok((name, String::new())),
        other => Ok((name, other.to_string())),
    };
    object.into_iter().map(setting).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_any_json_value_and_keeps_an_objects_order() {
        let text = "\u{feff}{\r\n\"SESSION_WIDTH\": 800, \"SESSION_CAPABILITIES\": {\"z:a\": 1, \"a:b\": 2}, \"SESSION_VERSION\": null}";
        let config = Settings(parse(text).unwrap().into_iter().collect()).config().unwrap();
        assert_eq!((config.session.width, config.source("session.width")), (Some(800), Source::Secret));
        assert_eq!(Vec::from_iter(config.session.capabilities.keys()), ["z:a", "a:b"]);
        assert_eq!(config.session.version, None);
    }

    #[test]
    fn names_the_fault_and_never_a_value() {
        for (text, cause) in [
            (r#""hunter2""#, "must be a JSON object"),
            (r#"{"AUTH_TOKEN": hunter2}"#, "line 1 column 16"),
            (r#"{"AUTH_TOKN": "hunter2"}"#, "AUTH_TOKN is not a setting"),
        ] {
            let message = parse(text).unwrap_err();
            assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        }
    }
}
