//! The part of JSON Schema that parameters may use. Any other keyword is refused when the flow is saved, so that no
//! rule is silently ignored.

use super::{Place, Problems};
use crate::text::head;
use regex_lite::RegexBuilder;
use serde_json::Value;

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];
const NOTES: [&str; 9] = [
    "title",
    "description",
    "examples",
    "format",
    "writeOnly",
    "readOnly",
    "deprecated",
    "$schema",
    "$comment",
];
const MAX_PATTERN_BYTES: usize = 64 << 10;
/// Each value is compared with each choice, so both are bounded.
const MAX_CHOICES: usize = 1_000;
const MAX_VALUES: usize = 10_000;

struct Bound {
    keyword: &'static str,
    measure: fn(&Value) -> Option<f64>,
    holds: fn(&f64, &f64) -> bool,
    /// What goes before and after the limit in a message.
    wording: (&'static str, &'static str),
}

const LENGTH: fn(&Value) -> Option<f64> = |value| Some(value.as_str()?.chars().count() as f64);
const COUNT: fn(&Value) -> Option<f64> = |value| Some(value.as_array()?.len() as f64);
const BOUNDS: [Bound; 8] = [
    Bound { keyword: "minimum", measure: Value::as_f64, holds: f64::ge, wording: ("at least", "") },
    Bound { keyword: "maximum", measure: Value::as_f64, holds: f64::le, wording: ("at most", "") },
    Bound { keyword: "exclusiveMinimum", measure: Value::as_f64, holds: f64::gt, wording: ("over", "") },
    Bound { keyword: "exclusiveMaximum", measure: Value::as_f64, holds: f64::lt, wording: ("under", "") },
    Bound { keyword: "minLength", measure: LENGTH, holds: f64::ge, wording: ("at least", " characters") },
    Bound { keyword: "maxLength", measure: LENGTH, holds: f64::le, wording: ("at most", " characters") },
    Bound { keyword: "minItems", measure: COUNT, holds: f64::ge, wording: ("at least", " items") },
    Bound { keyword: "maxItems", measure: COUNT, holds: f64::le, wording: ("at most", " items") },
];

pub fn check_schema(rule: &Value, place: &Place, problems: &mut Problems) {
    let name = |place: &Place| head(&place.0.join("."), 200).to_owned();
    let Some(keywords) = rule.as_object() else {
        return problems.add(place, format!("{} must be a schema, such as {{type: string}}", name(place)));
    };
    let before = problems.count();
    for (keyword, value) in keywords {
        let place = place.at(head(keyword, 64));
        let must_be = match (keyword.as_str(), value) {
            ("type", _) if !types(rule).is_empty() && types(rule).iter().all(|kind| TYPES.contains(kind)) => {
                continue;
            }
            ("type", _) => "string, number, integer, boolean, array or object",
            ("properties", Value::Object(properties)) => {
                for (name, rule) in properties {
                    check_schema(rule, &place.at(head(name, 64)), problems);
                }
                continue;
            }
            ("properties", _) => "an object",
            ("items", _) => {
                check_schema(value, &place, problems);
                continue;
            }
            ("required", Value::Array(names)) if names.iter().all(Value::is_string) => continue,
            ("required", _) => "a list of names, beside properties",
            ("enum", Value::Array(choices)) if choices.len() <= MAX_CHOICES => continue,
            ("additionalProperties", Value::Bool(_)) | ("default" | "const", _) => continue,
            ("enum", _) => "a list of at most 1000 choices",
            ("additionalProperties", _) => "true or false",
            ("pattern", _) if pattern(rule).is_some() => continue,
            ("pattern", _) => "a short regular expression with no look-around or back-reference",
            (keyword, _) if BOUNDS.iter().any(|bound| bound.keyword == keyword) => match value {
                Value::Number(_) => continue,
                _ => "a number",
            },
            (keyword, _) if NOTES.contains(&keyword) => continue,
            _ if place.0.len() == 2 => "under parameters.properties, if it is a parameter",
            _ => "left out: parameters do not support that keyword",
        };
        problems.add(&place, format!("{} must be {must_be}", name(&place)));
    }
    let default = rule.get("default").filter(|default| !default.is_null() && problems.count() == before);
    if let Some(Err(message)) =
        default.map(|default| conform(default.clone(), rule, &name(&place.at("default"))))
    {
        problems.add(&place.at("default"), message);
    }
}

/// `value` in its declared type, if it keeps to `rule`.
pub fn conform(value: Value, rule: &Value, name: &str) -> Result<Value, String> {
    let (value, kinds) = (coerce(value, rule), types(rule));
    if count_values(&value) > MAX_VALUES {
        return Err(format!("{name} holds over {MAX_VALUES} values"));
    }
    let must_be = |what: String| Err(format!("{name} must be {what}"));
    if !kinds.is_empty() && !kinds.iter().any(|kind| is_a(&value, kind)) {
        return must_be(format!("of type {}", kinds.join(" or ")));
    }
    let choices = rule["enum"].as_array().map(Vec::as_slice).or(rule.get("const").map(std::slice::from_ref));
    if let Some(choices) = choices.filter(|all| !all.iter().any(|each| coerce(each.clone(), rule) == value)) {
        return must_be(format!("one of {}", head(&Value::from(choices).to_string(), 300)));
    }
    for Bound { keyword, measure, holds, wording: (before, after) } in BOUNDS {
        if let Some((_, limit)) =
            measure(&value).zip(rule[keyword].as_f64()).filter(|(is, limit)| !holds(is, limit))
        {
            return must_be(format!("{before} {limit}{after}"));
        }
    }
    match value {
        Value::String(text) => match pattern(rule).filter(|pattern| !pattern.is_match(&text)) {
            Some(pattern) => must_be(format!("text that matches {}", head(pattern.as_str(), 200))),
            None => Ok(text.into()),
        },
        Value::Array(items) => {
            let numbered = items.into_iter().enumerate();
            numbered.map(|(index, item)| conform(item, &rule["items"], &format!("{name}[{index}]"))).collect()
        }
        Value::Object(fields) => {
            let required = rule["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if let Some(missing) = required.into_iter().find(|field| !fields.contains_key(*field)) {
                return Err(format!("{name}.{missing} is required"));
            }
            let conform_field = |(field, value): (String, Value)| {
                let name = format!("{name}.{}", head(&field, 64));
                match rule["properties"].get(&field) {
                    Some(rule) => Ok((field, conform(value, rule, &name)?)),
                    None if rule["additionalProperties"] == false => Err(format!("{name} is unknown")),
                    None => Ok((field, value)),
                }
            };
            fields.into_iter().map(conform_field).collect()
        }
        other => Ok(other),
    }
}

/// Takes `"5"` for a number and `5` for a string, since a command line, and many a model, has only one of the two.
pub fn coerce(value: Value, rule: &Value) -> Value {
    let kinds = types(rule);
    let fits = |value: &Value| kinds.is_empty() || kinds.iter().any(|kind| is_a(value, kind));
    match &value {
        _ if fits(&value) => value,
        Value::String(text) => {
            let read = |text: &str| serde_json::from_str(text).ok().filter(fits);
            read(text).or_else(|| read(&text.to_lowercase())).unwrap_or(value)
        }
        Value::Number(_) | Value::Bool(_) if kinds.contains(&"string") => value.to_string().into(),
        _ => value,
    }
}

fn count_values(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(count_values).sum::<usize>(),
        Value::Object(fields) => 1 + fields.values().map(count_values).sum::<usize>(),
        _ => 1,
    }
}

fn types(rule: &Value) -> Vec<&str> {
    super::template::texts(&rule["type"])
}

fn is_a(value: &Value, kind: &str) -> bool {
    match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
        Value::Number(number) => {
            kind == "number"
                || kind == "integer" && number.as_f64().is_some_and(|number| number.fract() == 0.0)
        }
    }
}

fn pattern(rule: &Value) -> Option<regex_lite::Regex> {
    RegexBuilder::new(rule["pattern"].as_str()?).size_limit(MAX_PATTERN_BYTES).build().ok()
}
