//! Every way a call can fail, with its wording, status and code.

mod page;

pub use page::{ElementCode, ElementFault, PageFault};

use crate::{capabilities::Refusal, webdriver::DriverError};
use serde_json::{Value, json};

pub type Result<T, E = Error> = std::result::Result<T, E>;

const GUIDE: &str = "See skill://gridwright/references/troubleshooting.md";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidArgument(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    NotFound(String),
    #[error("this route does not take that method; /openapi.json lists the routes")]
    WrongMethod,
    #[error("{0}; name one workspace with ?workspace=<name> or the X-Workspace header")]
    BadWorkspace(String),
    #[error("that URL cannot be loaded: {0}")]
    UrlRefused(&'static str),

    #[error("send a valid credential as Authorization: Bearer <token>")]
    Unauthorized,
    #[error("{0}")]
    Forbidden(String),
    #[error(
        "this credential may hold {limit} live browsers, and does, in {workspaces}: call end_browser in one"
    )]
    BrowserLimit { limit: usize, workspaces: String },
    #[error("the OpenID Connect provider is unavailable: {0}. A retry may work")]
    IssuerUnavailable(String),

    #[error("{0}")]
    Capabilities(Refusal),
    #[error("{0}. It was remembered from an earlier call: open_session(capabilities={{}}) clears it")]
    RememberedCapabilities(Refusal),
    #[error("record=true needs recording.enabled, which is off on this server")]
    RecordingOff,
    #[error("record=true cannot be asked with headless=true")]
    RecordWithHeadless,
    #[error(
        "record=true needs a window, but headless=true is remembered from an earlier call: pass headless=false to record"
    )]
    RecordWithRememberedHeadless,
    #[error("record=true needs a Selenium Grid's recorder, and this server uses local drivers")]
    RecordNeedsGrid,
    #[error("version {asked} is not installed here, {installed} is: pass version=\"latest\" to use it")]
    VersionNotInstalled { asked: String, installed: String },

    #[error(
        "no node took the request: it asked for {asked}, and there may be no such node or none free. {GUIDE}"
    )]
    NoNodeTook { asked: String },
    #[error("the Grid is unavailable: {0}. A retry may work")]
    GridUnavailable(String),
    #[error("a node refused the browser: {reason}. The likely cause is {cause}. {GUIDE}")]
    NodeRefused { reason: String, cause: String },
    #[error("a node failed to start the browser: {0}. A retry may work")]
    NodeFailed(String),
    #[error("{0}")]
    DriverUnavailable(String),
    #[error("all {0} local browsers are in use (local.max_browsers): end one, or retry later")]
    TooManyBrowsers(usize),
    #[error("capture could not start: {0}")]
    CaptureUnavailable(String),

    #[error("this workspace has no browser: call open_session")]
    NoBrowser,
    #[error("this workspace is busy with {0}: retry when it has finished")]
    Busy(String),
    #[error(
        "a person has control of this browser, so nothing was sent: call await_control to wait for it. Reads still work"
    )]
    Controlled,
    #[error("{0}")]
    ControlRefused(&'static str),
    #[error(transparent)]
    NoLiveView(crate::workspace::NoLiveView),
    #[error(
        "this call was cut short because the browser was ended; whatever it had already sent may have happened"
    )]
    Ended,
    #[error(
        "this call lost its turn on the browser, so its outcome is unknown: look at the page before you repeat it"
    )]
    LeaseLost,
    #[error(
        "the browser was reopened and what had been entered on the page is gone, so nothing was sent. Enter it again. The page now:\n{0}"
    )]
    Reopened(String),
    #[error(
        "the browser was lost during the action, so its outcome is unknown and it was not repeated. The next call gets a working browser: look at the page first"
    )]
    OutcomeUnknown,

    #[error("the secret was not typed: {0}")]
    SecretRefused(String),
    #[error(
        "a field holds a secret, which a script could read, so this one did not run: submit the form, empty the field or leave the page"
    )]
    SecretOnPage,
    #[error(
        "the reply is withheld, because the secrets typed in this workspace cannot be scrubbed from it: {0}"
    )]
    CannotScrub(String),
    #[error(
        "an insecure browser neither gets nor saves site data: call open_session(insecure=false) and sign in there"
    )]
    SiteDataInsecure,

    #[error("the flow was refused:\n{0}")]
    InvalidFlow(String),
    #[error("{0}")]
    FlowConflict(String),
    #[error("the flow's timeout of {0} s ran out during this step, which may have acted")]
    FlowTimeout(u64),

    #[error(transparent)]
    Page(#[from] PageFault),
    #[error(transparent)]
    Driver(#[from] DriverError),
    #[error("the {store} is unavailable ({cause}). A retry may work")]
    Store { store: &'static str, cause: String },
    #[error("the call ran, but a store then failed ({0}): look at the page before you repeat it")]
    NotRecorded(String),
    #[error("this record was written by a newer gridwright (format {0}): upgrade this server")]
    NewerFormat(u64),
    #[error("an internal fault stopped the call: {0}")]
    Internal(String),

    /// Another error, with something more that the caller must know.
    #[error("{error}. {note}")]
    Noted { error: Box<Error>, note: String },
    /// An error as the caller sees it: scrubbed, or read back from the open that a retry shares.
    #[error("{}", .0.error)]
    Shown(ShownError),
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct ShownError {
    pub status: u16,
    pub code: String,
    pub error: String,
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidArgument(message.into())
    }

    pub fn records(cause: impl ToString) -> Self {
        Self::Store { store: "record store", cause: cause.to_string() }
    }

    pub fn blobs(cause: impl ToString) -> Self {
        Self::Store { store: "file store", cause: cause.to_string() }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }

    pub fn noted(self, note: impl Into<String>) -> Self {
        Self::Noted { error: Box::new(self), note: note.into() }
    }

    /// A store's failure invites a retry, which would now act twice.
    pub fn after_acting(self) -> Self {
        match self {
            Self::Store { cause, .. } => Self::NotRecorded(cause),
            Self::Noted { error, note } => error.after_acting().noted(note),
            other => other,
        }
    }

    pub fn status(&self) -> u16 {
        self.class().0
    }

    pub fn code(&self) -> &str {
        self.class().1
    }

    pub fn shown(&self) -> ShownError {
        ShownError { status: self.status(), code: self.code().to_owned(), error: self.to_string() }
    }

    pub fn to_json(&self) -> Value {
        json!({"error": self.to_string(), "code": self.code()})
    }

    fn class(&self) -> (u16, &str) {
        match self {
            Self::InvalidArgument(_) => (400, "invalid_argument"),
            Self::TooLarge(_) => (413, "too_large"),
            Self::NotFound(_) => (404, "not_found"),
            Self::WrongMethod => (405, "wrong_method"),
            Self::BadWorkspace(_) => (400, "bad_workspace"),
            Self::UrlRefused(_) => (400, "url_refused"),
            Self::Unauthorized => (401, "unauthorized"),
            Self::Forbidden(_) => (403, "forbidden"),
            Self::BrowserLimit { .. } => (409, "browser_limit"),
            Self::IssuerUnavailable(_) => (503, "issuer_unavailable"),
            Self::Capabilities(_) | Self::RememberedCapabilities(_) => (400, "capability_refused"),
            Self::RecordingOff | Self::RecordNeedsGrid => (400, "recording_off"),
            Self::RecordWithHeadless | Self::RecordWithRememberedHeadless => (400, "record_needs_window"),
            Self::VersionNotInstalled { .. } => (400, "version_not_installed"),
            Self::NoNodeTook { .. } => (503, "no_node_took"),
            Self::GridUnavailable(_) => (503, "grid_unavailable"),
            Self::NodeRefused { .. } => (400, "node_refused"),
            Self::NodeFailed(_) => (503, "node_failed"),
            Self::DriverUnavailable(_) => (503, "driver_unavailable"),
            Self::TooManyBrowsers(_) => (503, "too_many_browsers"),
            Self::CaptureUnavailable(_) => (503, "capture_unavailable"),
            Self::NoBrowser => (400, "no_browser"),
            Self::Busy(_) => (409, "busy"),
            Self::Controlled => (409, "controlled"),
            Self::ControlRefused(_) => (409, "control_refused"),
            Self::NoLiveView(_) => (404, "no_live_view"),
            Self::Ended => (409, "ended"),
            Self::LeaseLost => (409, "lease_lost"),
            Self::Reopened(_) => (409, "reopened"),
            Self::OutcomeUnknown => (503, "outcome_unknown"),
            Self::SecretRefused(_) => (400, "secret_refused"),
            Self::SecretOnPage => (400, "secret_on_page"),
            Self::SiteDataInsecure => (400, "site_data_insecure"),
            Self::CannotScrub(_) => (503, "reply_withheld"),
            Self::InvalidFlow(_) => (400, "invalid_flow"),
            Self::FlowConflict(_) => (409, "flow_conflict"),
            Self::FlowTimeout(_) => (400, "flow_timeout"),
            Self::Page(fault) => (400, fault.code()),
            Self::Driver(DriverError::Refused { .. }) => (400, "browser_refused"),
            Self::Driver(_) => (503, "grid_unavailable"),
            Self::Store { .. } => (503, "store_unavailable"),
            Self::NotRecorded(_) => (503, "not_recorded"),
            Self::NewerFormat(_) => (503, "newer_format"),
            Self::Internal(_) => (500, "internal"),
            Self::Noted { error, .. } => error.class(),
            Self::Shown(shown) => (shown.status, &shown.code),
        }
    }
}
