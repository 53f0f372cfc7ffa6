//! Reads input as people and models really send it, where it has one meaning: `"true"`, `"1280"`, `"Chrome"`, an
//! object sent as a JSON string, null or `""` for unset. Messages name the field and never quote its value.

use crate::{
    schema::{self, Object},
    text::{head, nearest},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Here an empty string is a value: it empties a field, or is an empty file.
const KEEPS_EMPTY: [&str; 2] = ["text", "content"];

/// Brings `input` to the types in `schema`. `prefix` is put before each name in a message.
pub fn tighten(input: Object, schema: &Object, prefix: &str) -> Result<Object, String> {
    let mut tight = Object::new();
    for (name, value) in input {
        let Some((_, property)) = schema::properties(schema).find(|(known, _)| **known == name) else {
            return Err(unknown(&name, schema, prefix));
        };
        let blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        if !(value.is_null() || blank && !KEEPS_EMPTY.contains(&name.as_str())) {
            let value = tighten_value(value, property, &format!("{prefix}{name}"))?;
            tight.insert(name, value);
        }
    }
    match schema::properties(schema)
        .find(|(name, _)| schema::is_required(schema, name) && !tight.contains_key(*name))
    {
        Some((name, _)) => Err(format!("{prefix}{name} is required")),
        None => Ok(tight),
    }
}

/// Deserialises tightened input, naming the field that fails.
pub fn read<T: DeserializeOwned>(input: &Object) -> Result<T, String> {
    serde_path_to_error::deserialize(input).map_err(|error| match error.path().to_string().as_str() {
        "." => error.inner().to_string(),
        path => format!("{path}: {}", error.inner()),
    })
}

fn unknown(name: &str, schema: &Object, prefix: &str) -> String {
    let known: Vec<&str> = schema::properties(schema).map(|(name, _)| name.as_str()).collect();
    let advice = match nearest(name, known.iter().copied()) {
        Some(meant) => format!("did you mean {prefix}{meant}?"),
        None if known.is_empty() => "none is taken".to_owned(),
        None => format!("the known names are {}", known.join(", ")),
    };
    format!("{prefix}{} is unknown: {advice}", head(name, 64))
}

pub fn tighten_value(value: Value, schema: &Object, name: &str) -> Result<Value, String> {
    let must_be = |what: &str| format!("{name} must be {what}");
    let parsed = |value: Value| match &value {
        Value::String(text) => serde_json::from_str(text).unwrap_or(value),
        _ => value,
    };
    if let Some(choices) = schema.get("enum").and_then(Value::as_array) {
        let typed = value.as_str().map(|text| text.trim().replace(['-', ' '], "_"));
        let matches = |choice: &&Value| {
            **choice == value
                || choice.as_str().zip(typed.as_ref()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        let names: Vec<String> = choices.iter().map(|choice| choice.to_string().replace('"', "")).collect();
        return choices
            .iter()
            .find(matches)
            .cloned()
            .ok_or_else(|| must_be(&format!("one of {}", names.join(", "))));
    }
    match schema.get("type").and_then(Value::as_str) {
        Some("boolean") => {
            match value.as_str().map_or(value.clone(), |text| parsed(text.to_lowercase().into())) {
                flag @ Value::Bool(_) => Ok(flag),
                _ => Err(must_be("true or false")),
            }
        }
        Some(kind @ ("integer" | "number")) => {
            number(parsed(value), kind == "integer", schema).map_err(|what| must_be(&what))
        }
        Some("string") if value.is_number() || value.is_boolean() => Ok(value.to_string().into()),
        Some("string") if value.is_array() => Err(must_be("a string")),
        Some("object") => match parsed(value) {
            Value::Object(fields) if schema.contains_key("properties") => {
                tighten(fields, schema, &format!("{name}.")).map(Value::Object)
            }
            free @ Value::Object(_) => Ok(free),
            _ => Err(must_be("an object")),
        },
        Some("array") => match parsed(value) {
            list @ Value::Array(_) => Ok(list),
            Value::String(text) if schema.get("items").is_some_and(|items| items["type"] == "string") => {
                Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect())
            }
            _ => Err(must_be("a list")),
        },
        _ => Ok(value),
    }
}

fn number(value: Value, whole: bool, schema: &Object) -> Result<Value, String> {
    let kind = if whole { "a whole number" } else { "a number" };
    let number = value.as_f64().filter(|number| !whole || number.fract() == 0.0).ok_or(kind)?;
    let bound = |key: &str| schema.get(key).and_then(Value::as_f64);
    match (bound("minimum"), bound("maximum")) {
        (Some(least), _) if number < least => Err(format!("at least {least}")),
        (_, Some(most)) if number > most => Err(format!("at most {most}")),
        _ if whole && value.is_f64() => Ok((number as i64).into()),
        _ => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{testing::any_json, workspace::Settings};
    use proptest::prelude::*;
    use serde_json::json;

    fn settings(input: Value) -> Result<Value, String> {
        tighten(schema::to_object(input), &schema::of_input::<Settings>(), "").map(Value::Object)
    }

    #[test]
    fn takes_input_that_has_one_meaning() {
        let input = json!({"browser": " Chrome", "width": "1280", "height": 720.0, "headless": "TRUE", "version": 152,
                           "capabilities": "{\"a:b\": 1}", "insecure": null, "record": ""});
        let tight = json!({"browser": "chrome", "width": 1280, "height": 720, "headless": true, "version": "152",
                           "capabilities": {"a:b": 1}});
        assert_eq!(settings(input), Ok(tight));
    }

    #[test]
    fn names_the_cause_and_not_the_value() {
        for (input, message) in [
            (json!({"capabilities": "hunter2"}), "capabilities must be an object"),
            (json!({"capabilities": ["hunter2"]}), "capabilities must be an object"),
            (json!({"capabilities": "[]"}), "capabilities must be an object"),
            (json!({"browser": "edge"}), "browser must be one of chrome, firefox"),
            (json!({"width": 12.5}), "width must be a whole number"),
            (json!({"width": -1}), "width must be at least 100"),
            (json!({"headless": "perhaps"}), "headless must be true or false"),
            (json!({"hedless": true}), "hedless is unknown: did you mean headless?"),
        ] {
            assert_eq!(settings(input), Err(message.to_owned()));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn tightening_twice_changes_nothing(
            name in prop::sample::select(vec!["browser", "version", "width", "headless", "capabilities"]),
            value in any_json(),
        ) {
            if let Ok(tight) = settings(json!({name: value})) {
                prop_assert_eq!(settings(tight.clone()), Ok(tight));
            }
        }
    }
}
