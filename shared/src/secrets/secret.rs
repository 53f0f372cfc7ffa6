//! One secret, whichever source it came from. No message here quotes a value, or a line that may be one.

use super::otp;
use crate::{
    clock,
    error::{Error, Result},
    text::head,
};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use std::collections::BTreeMap;
use url::Url;

pub const MAX_VALUE_BYTES: usize = 8 << 10;
pub const TOO_LONG: &str = "is over 8 KiB";
const DESCRIPTION: &str = "_description";
const ALLOWED_URLS: &str = "_allowed_urls";

/// An entry's text, or what is wrong with it, worded to follow its key.
pub type Entry = Result<String, &'static str>;

pub struct Secret {
    listed: Listed,
    values: BTreeMap<String, Result<SecretString, &'static str>>,
}

/// All that anyone is shown of a secret.
#[derive(Debug, Default, Serialize)]
pub struct Listed {
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub keys: Vec<String>,
    /// The keys that type a one-time code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
    pub origins: Vec<String>,
    /// What its owner must mend.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

pub struct Typeable {
    pub text: SecretString,
    pub is_code: bool,
    pub origins: Vec<String>,
    /// Why an origin may be missing.
    pub problems: Vec<String>,
}

impl Secret {
    pub fn new(name: &str, entries: impl IntoIterator<Item = (String, Entry)>) -> Self {
        let mut secret =
            Self { listed: Listed { name: name.into(), ..Listed::default() }, values: BTreeMap::new() };
        for (key, entry) in entries {
            secret.add(key, entry);
        }
        secret.listed.keys = secret.values.keys().cloned().collect();
        if secret.listed.origins.is_empty() {
            secret
                .listed
                .problems
                .push(format!("it has no origin in {ALLOWED_URLS}, so it is typed nowhere"));
        }
        secret
    }

    /// One that could not be read at all.
    pub fn broken(name: &str, problem: String) -> Self {
        let listed = Listed { name: name.into(), problems: vec![problem], ..Listed::default() };
        Self { listed, values: BTreeMap::new() }
    }

    pub fn into_listed(self) -> Listed {
        self.listed
    }

    pub fn typeable(mut self, key: &str) -> Result<Typeable> {
        let Listed { name, keys, origins, problems, .. } = self.listed;
        let Some(value) = self.values.remove(key) else {
            let instead =
                if keys.is_empty() { problems.join("; ") } else { format!("it has {}", keys.join(", ")) };
            return Err(Error::NotFound(format!(
                "the secret {name} has no key {}: {instead}",
                head(key, 100)
            )));
        };
        let unusable = |problem| Error::SecretRefused(format!("{name}/{key} {problem}"));
        let value = value.map_err(unusable)?;
        let code = otp::code(value.expose_secret(), clock::now_secs()).transpose().map_err(unusable)?;
        Ok(Typeable {
            is_code: code.is_some(),
            text: code.map_or(value, SecretString::from),
            origins,
            problems,
        })
    }

    fn add(&mut self, key: String, entry: Entry) {
        let listed = &mut self.listed;
        // Notepad adds an extension by itself, and Explorer hides it.
        match (key.to_lowercase().trim_end_matches(".txt"), entry) {
            (DESCRIPTION, Ok(text)) => listed.description = head(text.trim(), 500).into(),
            (ALLOWED_URLS, Ok(text)) => add_origins(listed, &text),
            (DESCRIPTION | ALLOWED_URLS, Err(problem)) => listed.problems.push(format!("{key} {problem}")),
            (other, _) if other.starts_with('_') => {
                listed
                    .problems
                    .push(format!("{key} is ignored: only {DESCRIPTION} and {ALLOWED_URLS} start with _"));
            }
            (_, entry) => {
                let value = entry.and_then(checked);
                match &value {
                    Ok(text) if otp::code(text, 0).is_some() => listed.codes.push(key.clone()),
                    Ok(_) => {}
                    Err(problem) => listed.problems.push(format!("{key} {problem}")),
                }
                self.values.insert(key, value.map(SecretString::from));
            }
        }
    }
}

fn checked(text: String) -> Entry {
    match otp::code(&text, 0) {
        Some(Err(problem)) => Err(problem),
        _ if text.trim().is_empty() => Err("is empty"),
        _ if text.len() > MAX_VALUE_BYTES => Err(TOO_LONG),
        _ => Ok(text),
    }
}

/// Commas and spaces separate origins too, since the AWS console's key and value editor takes no line break.
fn add_origins(listed: &mut Listed, text: &str) {
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let words = line.split(|at: char| at == ',' || at.is_whitespace()).filter(|word| !word.is_empty());
        for word in words.take_while(|word| !word.starts_with('#')) {
            match origin(word) {
                Ok(origin) if listed.origins.contains(&origin) => {}
                Ok(origin) => listed.origins.push(origin),
                Err(problem) => {
                    listed.problems.push(format!("line {} of {ALLOWED_URLS} {problem}", index + 1))
                }
            }
        }
    }
}

/// As a browser writes it. Anything that might mean less than a whole origin is refused rather than widened.
fn origin(word: &str) -> Result<String, &'static str> {
    let url = Url::parse(word).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    match url.ok_or("is not an origin: write it like https://example.org")? {
        _ if word.contains('*') => Err("has a wildcard: list each origin"),
        url if url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization()) => {
            Ok(url.origin().ascii_serialization())
        }
        _ => Err("has more than an origin: end it after the host and port"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn secret(entries: &[(&str, &str)]) -> Secret {
        Secret::new("shop", entries.iter().map(|(key, text)| (key.to_string(), Ok(text.to_string()))))
    }

    #[test]
    fn origins_are_written_as_a_browser_writes_them() {
        let text = "# ours\r\n\r\n HTTPS://Shop.Example.org:443/ # main\r\nhttp://bücher.example:8080,https://shop.example.org\r";
        let listed = secret(&[("_Allowed_URLs.txt", text)]).into_listed();
        assert_eq!(listed.origins, ["https://shop.example.org", "http://xn--bcher-kva.example:8080"]);
        assert!(listed.problems.is_empty() && listed.keys.is_empty());
    }

    #[test]
    fn a_doubtful_origin_allows_nothing_and_is_named_by_its_line() {
        for line in [
            "hunter2",
            "https://*.example.org",
            "https://a.org/hunter2",
            "https://u:hunter2@a.org",
            "file:///",
        ] {
            let listed = secret(&[(ALLOWED_URLS, &format!("https://ok.org\n{line}"))]).into_listed();
            assert_eq!(listed.origins, ["https://ok.org"]);
            assert!(listed.problems[0].starts_with("line 2 of") && !listed.problems[0].contains("hunter2"));
        }
    }

    #[test]
    fn a_key_that_cannot_be_typed_says_why() {
        let entries = [("pin", " "), ("otp", "otpauth://totp/x?secret=hunter1"), ("_description", "Ours")];
        let refusal = |key| secret(&entries).typeable(key).err().unwrap().to_string();
        assert!(refusal("pin").contains("shop/pin is empty"));
        assert!(refusal("otp").contains("base32") && !refusal("otp").contains("hunter1"));
        assert!(refusal("_description").contains("it has otp, pin"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn only_whole_origins_are_allowed(text in "((https?://)?[a-c.:*/@#? ,\n8]{0,12}){0,4}") {
            for allowed in secret(&[(ALLOWED_URLS, &text)]).into_listed().origins {
                prop_assert_eq!(Url::parse(&allowed).unwrap().origin().ascii_serialization(), allowed);
            }
        }
    }
}
