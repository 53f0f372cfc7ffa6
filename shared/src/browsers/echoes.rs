//! Takes the capability values that a node echoed out of its reason, since they can be credentials.

use crate::capabilities::{Built, Source};
use serde_json::Value;
use std::collections::HashSet;

/// A run this long that a reason shares with a value counts as an echo, so a shortened or escaped one is caught too.
const ECHO_LENGTH: usize = 8;
const MAX_REASON_CHARS: usize = 1000;

/// The start of `reason`, with `[value]` for each echo of what config or the caller sent.
pub fn without_values(reason: &str, built: &Built) -> String {
    let mut values = Vec::new();
    for sent in &built.sent {
        if sent.sources.iter().any(|source| matches!(source, Source::Config | Source::Raw)) {
            collect_values(&sent.value, &mut values);
        }
    }
    // It is searched past the cut, or a value that is cut in two would keep its start.
    let reason: Vec<char> = reason.chars().take(MAX_REASON_CHARS + ECHO_LENGTH).collect();
    let mut hidden = vec![false; reason.len()];
    hide_long_runs(&reason, &values, &mut hidden);
    hide_short_values(&reason, &values, &mut hidden);

    let mut shown = String::new();
    for (at, character) in reason.iter().enumerate().take(MAX_REASON_CHARS) {
        if !hidden[at] {
            shown.push(*character);
        } else if at == 0 || !hidden[at - 1] {
            shown.push_str("[value]");
        }
    }
    shown
}

fn hide_long_runs(reason: &[char], values: &[Vec<char>], hidden: &mut [bool]) {
    let runs: HashSet<&[char]> = values.iter().flat_map(|value| value.windows(ECHO_LENGTH)).collect();
    for (start, run) in reason.windows(ECHO_LENGTH).enumerate() {
        if runs.contains(run) {
            hidden[start..start + ECHO_LENGTH].fill(true);
        }
    }
}

/// A short value counts only as a whole word, and a single character not at all, or no reason would stay readable.
fn hide_short_values(reason: &[char], values: &[Vec<char>], hidden: &mut [bool]) {
    let values: HashSet<&[char]> = values.iter().map(Vec::as_slice).collect();
    let is_edge = |beside: Option<&char>| beside.is_none_or(|beside| !beside.is_alphanumeric());
    for length in 2..ECHO_LENGTH {
        for (start, run) in reason.windows(length).enumerate() {
            let end = start + length;
            if values.contains(run) && is_edge(reason[..start].last()) && is_edge(reason.get(end)) {
                hidden[start..end].fill(true);
            }
        }
    }
}

/// Each scalar, and the parts of it that a node may echo alone: what follows a flag's `=`, and a URL's password.
fn collect_values(value: &Value, values: &mut Vec<Vec<char>>) {
    match value {
        Value::String(text) => {
            let password = text.rsplit_once('@').and_then(|(credentials, _)| credentials.rsplit(':').next());
            let parts = [Some(text.as_str()), text.split_once('=').map(|(_, value)| value), password];
            values.extend(parts.into_iter().flatten().map(|part| part.chars().collect()));
        }
        Value::Number(number) => values.push(number.to_string().chars().collect()),
        Value::Array(items) => items.iter().for_each(|item| collect_values(item, values)),
        Value::Object(map) => map.values().for_each(|item| collect_values(item, values)),
        Value::Bool(_) | Value::Null => {}
    }
}
