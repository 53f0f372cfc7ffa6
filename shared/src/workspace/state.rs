//! The item that every call reads and writes, beside the lease. DynamoDB bills a write by the kilobyte, so only what
//! an action needs is here.

use crate::{browsers::Handle, capabilities::BrowserKind, page::PageState};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Workspaces that hold a browser: all that the reaper reads.
pub const LIVE_SHELF: &str = "live";
pub const IDLE_SHELF: &str = "idle";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser: Option<Held>,
    /// Names the last [`super::Opening`]. None until a browser has been opened.
    pub opening: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "or_none")]
    pub ended: Option<Ended>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "or_none")]
    pub reaped: Option<Reaped>,
    /// The snapshot of site data is of the last browser, so the next one gets its tabs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hibernated: bool,
    pub last_used: u64,
    /// How many calls the history has had.
    pub calls: u64,
    /// A call died holding the lease, and no caller has been told yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// A person has taken control, and may still have it: [`super::control::Control`] knows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub controlled: bool,
    pub window: Option<Window>,
    /// Its URL and title are scrubbed.
    pub page: PageState,
    /// The whole URL, for a reopen, if it holds a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sealed_url: Option<String>,
    /// The version of the record of typed secrets. None if nothing was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Held {
    #[serde(flatten)]
    pub handle: Handle,
    pub kind: BrowserKind,
    pub started: u64,
    /// Whose limit on live browsers it counts against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub capture: bool,
    /// Seconds.
    pub page_load_timeout: u32,
    pub script_timeout: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Window {
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ended {
    pub at: u64,
    pub by: Party,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    Caller,
    Admin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reaped {
    pub at: u64,
    /// The idle seconds after which we quit it. None when it was found gone.
    pub after: Option<u64>,
}

impl State {
    /// An open has been tried. One that failed is kept too, so that an operator can see it.
    pub fn is_worth_keeping(&self) -> bool {
        self.opening.is_some() || self.last_used > 0
    }

    /// A call that was cut short may have typed a secret. No process knows this version, so the next one reads the record.
    pub(super) fn doubt_typed(&mut self) {
        self.typed = Some(String::new());
    }

    /// The browser went without anybody asking, so the next call opens it again.
    pub fn needs_reopen(&self) -> bool {
        self.browser.is_none() && self.opening.is_some() && self.ended.is_none()
    }
}

/// For what a record only reports: a malformed value must not make the rest unreadable.
pub(super) fn or_none<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Value::deserialize(deserializer).map(|value| T::deserialize(value).ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::{decode, encode};

    #[test]
    fn a_malformed_ended_reads_as_null() {
        let state: State =
            decode(r#"{"format": 1, "last_used": 7, "ended": {"at": "noon", "by": "cat"}}"#).unwrap();
        assert_eq!((state.last_used, state.ended), (7, None));
    }

    #[test]
    fn a_record_carries_its_format_and_a_newer_one_is_refused() {
        assert!(encode(&State::default()).unwrap().starts_with(r#"{"format":1,"#));
        assert_eq!(decode::<State>(r#"{"format": 2}"#).unwrap_err().code(), "newer_format");
    }
}
