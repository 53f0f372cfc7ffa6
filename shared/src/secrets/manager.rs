//! Secrets in AWS Secrets Manager: each is a JSON object, named `<prefix><secret>`.

use super::{Secret, Source, secret::Entry, unavailable};
use crate::{aws::explain, error::Result};
use async_trait::async_trait;
use aws_sdk_secretsmanager::{
    Client,
    types::{Filter, FilterNameStringType},
};
use serde_json::Value;

const SERVICE: &str = "Secrets Manager";
const MAX_NAME_BYTES: usize = 512;

pub struct Manager {
    pub client: Client,
    pub prefix: String,
}

#[async_trait]
impl Source for Manager {
    async fn names(&self) -> Result<Vec<String>> {
        let filter = Filter::builder().key(FilterNameStringType::Name).values(&self.prefix).build();
        let request = self.client.list_secrets().filters(filter).max_results(100);
        let (mut names, mut next) = (Vec::new(), None);
        loop {
            let page = request.clone().set_next_token(next).send().await;
            let page = page.map_err(|error| unavailable(explain(SERVICE, &error)))?;
            let ours =
                page.secret_list().iter().filter_map(|secret| secret.name()?.strip_prefix(&self.prefix));
            names.extend(ours.map(String::from));
            next = page.next_token;
            if next.is_none() {
                return Ok(names);
            }
        }
    }

    async fn read(&self, name: &str) -> Result<Option<Secret>> {
        let id = format!("{}{name}", self.prefix);
        if id.len() > MAX_NAME_BYTES
            || !name.chars().all(|at| at.is_ascii_alphanumeric() || "/_+=.@-".contains(at))
        {
            return Ok(None);
        }
        match self.client.get_secret_value().secret_id(id).send().await {
            Ok(secret) => Ok(Some(parse(name, secret.secret_string().unwrap_or_default()))),
            Err(error) => match error.as_service_error() {
                // A secret that is scheduled for deletion is an "invalid request".
                Some(cause)
                    if cause.is_resource_not_found_exception() || cause.is_invalid_request_exception() =>
                {
                    Ok(None)
                }
                // One secret under a key or a policy that shuts us out must not hide the others.
                Some(cause)
                    if cause.is_decryption_failure()
                        || cause.meta().code() == Some("AccessDeniedException") =>
                {
                    Ok(Some(Secret::broken(name, explain(SERVICE, &error))))
                }
                _ => Err(unavailable(explain(SERVICE, &error))),
            },
        }
    }
}

fn parse(name: &str, text: &str) -> Secret {
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(object)) => {
            Secret::new(name, object.into_iter().map(|(key, value)| (key, entry(value))))
        }
        _ => Secret::broken(name, "it must be a JSON object of keys and their values".into()),
    }
}

fn entry(value: Value) -> Entry {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
        Value::Array(lines) => Ok(lines.into_iter().map(entry).collect::<Result<Vec<_>, _>>()?.join("\n")),
        _ => Err("must be a string"),
    }
}
