//! `${name}` in a step's arguments. A value is put in once, and never scanned.

use super::quoting::{Context, Writer};
use crate::schema::Object;
use serde_json::Value;

/// One large value in many places must not use up the memory.
pub const MAX_FILLED_BYTES: usize = 8 << 20;

#[derive(Debug, PartialEq)]
enum Part<'a> {
    Literal(&'a str),
    Name(&'a str),
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The name of a placeholder whose `${` has just been passed, and what follows its `}`.
fn placeholder(after_opening: &str) -> Option<(&str, &str)> {
    let (name, rest) = after_opening.split_at(after_opening.find(|each| !is_in_name(each))?);
    rest.strip_prefix('}').filter(|_| is_name(name)).map(|rest| (name, rest))
}

/// None if a `${` opens no placeholder.
fn parse(mut text: &str) -> Option<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    while let Some((before, after)) = text.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            parts.extend([Part::Literal(before), Part::Literal("${")]);
            text = after;
        } else {
            let (name, rest) = placeholder(after)?;
            parts.extend([Part::Literal(before), Part::Name(name)]);
            text = rest;
        }
    }
    parts.push(Part::Literal(text));
    parts.retain(|part| *part != Part::Literal(""));
    Some(parts)
}

/// None if a `${` opens no placeholder.
pub fn names(text: &str) -> Option<Vec<&str>> {
    let named = |part| if let Part::Name(name) = part { Some(name) } else { None };
    Some(parse(text)?.into_iter().filter_map(named).collect())
}

pub fn names_in_script(script: &str) -> impl Iterator<Item = &str> {
    script.split("${").skip(1).filter_map(|after| placeholder(after).map(|(name, _)| name))
}

/// Every string in a value.
pub fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(map) => map.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// The template that fills to exactly `value`.
pub fn escape(value: &Value) -> Value {
    match value {
        Value::String(text) => text.replace("${", "$${").into(),
        Value::Array(items) => items.iter().map(escape).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), escape(item))).collect(),
        other => other.clone(),
    }
}

/// Fills the arguments of one run.
pub struct Filler<'a> {
    params: &'a Object,
    bytes: usize,
}

impl<'a> Filler<'a> {
    pub fn new(params: &'a Object) -> Self {
        Self { params, bytes: 0 }
    }

    /// `key` is the name that `value` stands under, which says what language its text is in.
    pub fn fill(&mut self, key: &str, value: &Value) -> Result<Value, String> {
        match value {
            Value::String(text) => self.fill_text(key, text),
            Value::Array(items) => items.iter().map(|item| self.fill(key, item)).collect(),
            Value::Object(map) => {
                map.iter().map(|(key, item)| Ok((key.clone(), self.fill(key, item)?))).collect()
            }
            other => Ok(other.clone()),
        }
    }

    fn fill_text(&mut self, key: &str, text: &str) -> Result<Value, String> {
        let parts = parse(text).ok_or("has a ${ that is not ${name}")?;
        if let [Part::Name(name)] = parts.as_slice() {
            return self.take(name).map(|(value, _)| value.clone());
        }
        let mut writer = Writer::new(Context::of(key, text));
        for part in parts {
            match part {
                Part::Literal(literal) => writer.literal(literal),
                Part::Name(name) => writer.value(&self.take(name)?.1),
            }
        }
        Ok(writer.finish().into())
    }

    /// A parameter's value, and that as text.
    fn take(&mut self, name: &str) -> Result<(&'a Value, String), String> {
        let too_large =
            || format!("is too large: the steps, filled in, are over {} MiB", MAX_FILLED_BYTES >> 20);
        if self.bytes > MAX_FILLED_BYTES {
            return Err(too_large());
        }
        let value = self
            .params
            .get(name)
            .ok_or_else(|| format!("needs params.{name}, which has no value and no default"))?;
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        self.bytes += text.len();
        Ok((value, text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{schema::to_object, testing::any_json};
    use proptest::prelude::*;
    use serde_json::json;

    const AWKWARD: &str = r#"(\$|\{|\}|\$\{a\}|\$\$\{|a|"|'|\\|&|#|\?|%|\PC){0,12}"#;

    fn fill(key: &str, template: &str, a: impl Into<Value>) -> Result<Value, String> {
        Filler::new(&to_object(json!({"a": a.into(), "base": "https://x.org"}))).fill(key, &template.into())
    }

    #[test]
    fn fills_and_escapes() {
        assert_eq!(fill("text", "${a}/${a} $5 {x} $${a}", 7), Ok(json!("7/7 $5 {x} ${a}")));
        assert_eq!(names("${a b}"), None);
        assert_eq!(names("${"), None);
        assert!(fill("text", "${b}", 7).unwrap_err().contains("params.b"));
    }

    #[test]
    fn a_value_stays_inside_its_quotes_and_its_part_of_a_url() {
        for (key, template, filled) in [
            (
                "url",
                "${base}/x/${a}?q=${a}&z=1",
                r#"https://x.org/x/it's "1"%3F%23&?q=it%27s%20%221%22%3F%23%26&z=1"#,
            ),
            ("selector", r#"role=link[name="${a}"]"#, r#"role=link[name="it's \"1\"?#&"]"#),
            ("css", "[title='${a}']", r#"[title='it\'s "1"?#&']"#),
            ("selector", "text=Bob's ${a}", r#"text=Bob's it's "1"?#&"#),
            ("xpath", "//a[.='<${a}>'][@b='c']", r#"//a[.=concat('<it',"'",'s "1"?#&>')][@b='c']"#),
        ] {
            assert_eq!(fill(key, template, r#"it's "1"?#&"#), Ok(json!(filled)));
        }
    }

    #[test]
    fn a_large_value_in_many_places_is_refused() {
        assert!(fill("text", &"${a}".repeat(10_000), "x".repeat(500_000)).unwrap_err().contains("too large"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn alone_it_keeps_its_type(value in any_json()) {
            prop_assert_eq!(fill("text", "${a}", value.clone()), Ok(value));
        }

        #[test]
        fn a_value_is_not_scanned_again(value in AWKWARD) {
            prop_assert_eq!(fill("text", "<${a}>", value.clone()), Ok(json!(format!("<{value}>"))));
        }

        #[test]
        fn escaped_text_fills_to_itself(key in "(text|url|selector|xpath)", text in AWKWARD) {
            let escaped = escape(&text.clone().into());
            prop_assert_eq!(fill(&key, escaped.as_str().unwrap(), 1), Ok(json!(text)));
        }

        #[test]
        fn a_query_value_reads_back_whole(value in AWKWARD) {
            let filled = fill("url", "${base}/?q=${a}&z=1", value.clone()).unwrap();
            let url = url::Url::parse(filled.as_str().unwrap()).unwrap();
            let pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
            prop_assert_eq!(pairs, [("q".into(), value), ("z".into(), "1".into())]);
        }
    }
}
