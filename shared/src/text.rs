//! Cutting and masking text on its way to a caller.

use serde_json::Value;
use url::Url;

pub const MASK: &str = "***";

/// The first `limit` characters.
pub fn head(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// The candidate that `typed` most likely meant, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = head(typed, 64).to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, candidate), candidate))
        .filter(|(score, _)| *score > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Whether a value kept under this name is likely to be a credential.
pub fn names_credential(name: &str) -> bool {
    let name = name.to_lowercase();
    ["key", "token", "secret", "password", "passwd", "credential", "auth"]
        .iter()
        .any(|word| name.contains(word))
}

/// Masks the password in anything shaped like `user:password@host`, with or without a scheme.
pub fn mask_url_password(text: &str) -> String {
    let Some((credentials, host)) = text.rsplit_once('@') else { return text.to_owned() };
    let user_start = credentials.find("://").map_or(0, |scheme| scheme + 3);
    match credentials[user_start..].find(':') {
        Some(colon) => format!("{}:{MASK}@{host}", &credentials[..user_start + colon]),
        None => text.to_owned(),
    }
}

/// A copy of `value` that an operator may see: URL passwords and values under credential-like names are masked.
pub fn mask_credentials(name: &str, value: &Value) -> Value {
    match value {
        Value::Bool(_) | Value::Null => value.clone(),
        _ if names_credential(name) => MASK.into(),
        Value::String(text) => match text.split_once('=') {
            Some((flag, _)) if names_credential(flag) => format!("{}={MASK}", mask_url_password(flag)).into(),
            _ => mask_url_password(text).into(),
        },
        Value::Array(items) => items.iter().map(|item| mask_credentials("", item)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (key.clone(), mask_credentials(key, item))).collect()
        }
        Value::Number(_) => value.clone(),
    }
}

/// One segment of a URL's path.
pub fn encode_segment(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

pub fn decode_segment(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// `base` followed by `path`, keeping any path that `base` already has.
pub fn join_url(base: &Url, path: &str) -> String {
    format!("{}{path}", base.as_str().trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn cuts_between_whole_characters() {
        assert_eq!(head("é😀x", 2), "é😀");
        assert_eq!(head("ab", 5), "ab");
    }

    #[test]
    fn masks_credentials_at_any_depth() {
        let masked = mask_credentials(
            "cloud:options",
            &json!({"accessKey": "k", "proxy": "u:p@h:1", "args": ["--proxy-server=http://u:p@ss@h", "--api-token=t"],
                    "password_manager_enabled": false, "mail": "a@b.c"}),
        );
        assert_eq!(
            masked,
            json!({"accessKey": "***", "proxy": "u:***@h:1", "args": ["--proxy-server=http://u:***@h", "--api-token=***"],
                   "password_manager_enabled": false, "mail": "a@b.c"})
        );
    }
}
