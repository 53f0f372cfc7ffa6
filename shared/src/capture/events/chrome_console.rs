//! Chrome's own console event, which its BiDi socket passes on. Its `log.entryAdded` loses any call whose `%`
//! specifiers do not match the arguments in number, and shows a logged error as just `error`.
//! <https://chromedevtools.github.io/devtools-protocol/tot/Runtime/#event-consoleAPICalled>

use super::console::{Heard, StackTrace, enclose};
use crate::capture::entry::{Level, Message, Text};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Passed {
    params: Called,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Called {
    r#type: String,
    args: Vec<Value>,
    timestamp: f64,
    stack_trace: Option<StackTrace>,
}

pub fn read(Passed { params: called }: Passed) -> Option<Heard> {
    let level = match called.r#type.as_str() {
        "error" | "assert" => Level::Error,
        "warning" => Level::Warn,
        "debug" | "trace" => Level::Debug,
        "endGroup" | "clear" => return None,
        _ => Level::Info,
    };
    let text = Text::new(&format(&called.args));
    let message =
        Message { level, text, source: called.stack_trace.and_then(StackTrace::place), uncaught: false };
    // Its time is to the microsecond, which tells one page's call from another's.
    Some(Heard { at_ms: called.timestamp as u64, realm: called.timestamp.to_string(), message })
}

/// <https://console.spec.whatwg.org/#formatter>. Chrome has already converted the values for `%d` and `%f`.
fn format(args: &[Value]) -> String {
    let Some((first, others)) = args.split_first() else { return String::new() };
    let (mut others, mut text) = (others.iter(), String::new());
    let mut rest = first["value"].as_str().unwrap_or_default();
    while let Some((before, after)) = rest.split_once('%').filter(|_| others.len() > 0) {
        text.push_str(before);
        rest = after.strip_prefix(['s', 'd', 'i', 'f', 'o', 'O', 'c', '%']).unwrap_or(after);
        match &after[..after.len() - rest.len()] {
            "" | "%" => text.push('%'),
            "c" => drop(others.next()),
            _ => text.extend(others.next().map(show)),
        }
    }
    text.push_str(&if first["type"] == "string" { rest.into() } else { show(first) });
    others.fold(text, |text, other| text + " " + &show(other))
}

fn show(object: &Value) -> String {
    let (preview, is_array) = (&object["preview"], object["subtype"] == "array");
    match (preview["properties"].as_array(), &object["value"], object["description"].as_str()) {
        (Some(properties), ..) if is_array || object["subtype"].is_null() => {
            let member = |property: &Value| match property["name"].as_str().filter(|_| !is_array) {
                Some(name) => format!("{name}: {}", show_member(property)),
                None => show_member(property),
            };
            enclose(is_array, properties.iter().map(member), preview["overflow"] == true)
        }
        (_, Value::String(text), _) => text.clone(),
        (.., Some(description)) => description.into(),
        _ if object["type"] == "undefined" => "undefined".into(),
        (_, value, None) => value.to_string(),
    }
}

fn show_member(property: &Value) -> String {
    match property["value"].as_str() {
        // Chrome cuts a long value, and the scrubber would not know what was left of a secret.
        Some(value) if value.contains('…') && value.encode_utf16().count() >= 99 => "…".into(),
        Some(value) if property["type"] == "string" => Value::from(value).to_string(),
        Some(value) if !value.is_empty() => value.into(),
        _ => property["type"].as_str().unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    fn formatted(args: &[&str]) -> String {
        format(&Vec::from_iter(args.iter().map(|text| json!({"type": "string", "value": text}))))
    }

    #[test]
    fn specifiers_and_arguments_need_not_match_in_number() {
        assert_eq!(formatted(&["%cred %s 5%% %é", "color: red", "a", "b"]), "red a 5% %é b");
        assert_eq!(formatted(&["%s and %s", "a"]), "a and %s");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_lone_string_is_shown_as_it_is(text in "[%sdcé ]{0,12}") {
            prop_assert_eq!(formatted(&[&text]), text);
        }
    }
}
