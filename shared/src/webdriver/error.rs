//! Transport, protocol and driver errors, kept apart.

use regex_lite::Regex;
use reqwest::StatusCode;
use serde_json::Value;
use std::sync::LazyLock;

#[derive(Debug, Clone, thiserror::Error)]
pub enum DriverError {
    /// Nothing was sent.
    #[error("the Grid or driver could not be reached. A retry may work")]
    Unreachable,
    #[error(
        "the Grid or driver did not answer in time. A retry may work; if not, open_session replaces a stuck browser"
    )]
    TimedOut,
    #[error("the connection to the browser was cut. A retry may work")]
    Cut,
    #[error("the Grid or driver sent a reply that is not WebDriver. Check grid.url")]
    Garbled,
    /// From a proxy or the Grid's basic auth, not from a driver.
    #[error("the Grid answered with HTTP status {0}. A retry may work; for 401 or 404, check grid.url")]
    Status(u16),
    /// `invalid session id`: the only answer that proves a browser is no more.
    #[error("the browser is gone. The next call opens it again")]
    Gone,
    /// The Grid, the node or the driver broke while running a command.
    #[error("the Grid or driver failed: {0}. A retry may work")]
    Failed(String),
    /// The browser understood the command and said no, with a WebDriver error code such as `no such frame`.
    #[error("the browser refused the command ({code}): {message}")]
    Refused { code: String, message: String },
}

impl DriverError {
    pub fn new(code: &str, message: &str) -> Self {
        match code {
            "invalid session id" => Self::Gone,
            _ => Self::Refused { code: code.into(), message: without_trailers(message) },
        }
    }

    pub(super) fn from_reply(status: StatusCode, body: &[u8]) -> Self {
        let reply: Value = serde_json::from_slice(body).unwrap_or_default();
        let message = reply["value"]["message"].as_str().unwrap_or_default();
        match reply["value"]["error"].as_str() {
            None => Self::Status(status.as_u16()),
            Some("unknown error") => Self::Failed(without_trailers(message)),
            Some(code) => Self::new(code, message),
        }
    }

    pub fn is(&self, wanted: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == wanted)
    }

    pub(super) fn without_addresses(self) -> Self {
        match self {
            Self::Failed(message) => Self::Failed(without_addresses(&message)),
            Self::Refused { code, message } => Self::Refused { code, message: without_addresses(&message) },
            other => other,
        }
    }
}

/// Keeps nothing of the error itself, whose text holds the URL and so the session id.
impl From<reqwest::Error> for DriverError {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Self::Unreachable
        } else if error.is_timeout() {
            Self::TimedOut
        } else {
            Self::Cut
        }
    }
}

/// Selenium and the drivers end a message with lines about their host and build, and with the whole request.
pub fn without_trailers(message: &str) -> String {
    const TRAILERS: [&str; 10] = [
        "Host info:",
        "Build info:",
        "System info:",
        "Driver info:",
        "(Driver info:",
        "(Session info:",
        "For documentation on this error",
        "Capabilities {",
        "Command: [",
        "Session ID:",
    ];
    let end = TRAILERS.iter().filter_map(|trailer| message.find(trailer)).min().unwrap_or(message.len());
    let words: Vec<&str> = message[..end].split_whitespace().collect();
    words.join(" ").trim_end_matches(['.', ':', '[', ' ']).to_owned()
}

/// A Grid's messages carry node addresses and session ids.
pub fn without_addresses(message: &str) -> String {
    const PATTERN: &str = concat!(
        r"(https?|wss?)://\S+",
        r"|[\w.-]*/?(\b(\d{1,3}\.){3}\d{1,3}\b|\[[\da-fA-F:]+\])(:\d+)?",
        r"|\b[a-zA-Z][\w.-]*:\d{4,5}\b",
        r"|\b[\da-f]{8}-?([\da-f]{4}-?){3}[\da-f]{12}\b",
    );
    static ADDRESS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PATTERN).ok());
    ADDRESS.as_ref().map(|address| address.replace_all(message, "[hidden]").into_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_its_trailers() {
        let message = "Could not start.\n  No way. \nHost info: host: 'node-7', ip: '10.0.0.7'\nBuild info: version: '4'";
        assert_eq!(without_trailers(message), "Could not start. No way");
        assert_eq!(without_trailers("Bad; For documentation on this error, please visit: https://x"), "Bad;");
    }

    #[test]
    fn a_message_loses_addresses_and_session_ids_but_not_versions() {
        let message = "chrome 156.0.8078.73 at http://node:5555/x, localhost/127.0.0.1:9515 node-7:5555 \
                       0123456789abcdef0123456789abcdef 01234567-89ab-cdef-0123-456789abcdef";
        assert_eq!(without_addresses(message), format!("chrome 156.0.8078.73 at{}", " [hidden]".repeat(5)));
    }

    #[test]
    fn only_invalid_session_id_means_gone() {
        let reply = |status, body: &str| {
            DriverError::from_reply(StatusCode::from_u16(status).unwrap(), body.as_bytes())
        };
        assert!(matches!(reply(404, r#"{"value": {"error": "invalid session id"}}"#), DriverError::Gone));
        assert!(reply(404, r#"{"value": {"error": "no such window"}}"#).is("no such window"));
        assert!(matches!(reply(404, "<html>Not found"), DriverError::Status(404)));
    }
}
