//! Loading a URL, and moving through history.

use super::{
    Page,
    settle::{Report, STARTING},
    state::Left,
};
use crate::{
    bidi::{
        activity::Progress,
        context::{ContextId, Navigate, Reload, TraverseHistory},
    },
    error::{Error, PageFault, Result},
    webdriver::DriverError,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum History {
    Back,
    Forward,
    Reload,
}

/// Chrome's and Firefox's names for a failure, in their errors and on their error pages, and ours.
const CAUSES: [(&[&str], &str); 7] = [
    (&["CONNECTION_REFUSED", "connectionFailure"], "the connection was refused"),
    (&["NAME_NOT_RESOLVED", "DNS_PROBE", "UNKNOWN_HOST", "dnsNotFound"], "its host name was not found"),
    (
        &["ERR_CERT", "nssBadCert", "SELF_SIGNED", "SEC_ERROR", "BAD_CERT", "PKIX", "insecure certificate"],
        "its certificate is not trusted. To go on anyway, call open_session(insecure=true)",
    ),
    (
        &["ERR_SSL", "SSL_ERROR", "nssFailure"],
        "no secure connection could be made. It may serve only http://",
    ),
    (&["TIMED_OUT", "NET_TIMEOUT", "netTimeout"], "the connection timed out"),
    (&["TOO_MANY_REDIRECTS", "REDIRECT_LOOP", "redirectLoop"], "it redirects in a loop"),
    (
        &["EMPTY_RESPONSE", "_RESET", "CONNECTION_CLOSED", "netReset", "netInterrupt"],
        "the connection was cut",
    ),
];

/// With these the command fails though the site answered: a download, no content, an empty error page, or a page
/// that moved on by itself.
const HARMLESS: [&str; 6] =
    ["ERR_ABORTED", "BINDING_ABORTED", "RESPONSE_CODE_FAILURE", "canceled", "aborted", "NET_ERROR_RESPONSE"];

pub(super) fn cause(browsers_words: &str) -> String {
    let known = CAUSES.iter().find(|(names, _)| names.iter().any(|name| browsers_words.contains(name)));
    known.map_or_else(|| format!("the browser says {browsers_words}"), |(_, ours)| (*ours).into())
}

impl Page {
    pub async fn go_to(&mut self, url: &Url) -> Result<()> {
        self.load(url, Report::Head).await
    }

    /// For a tool's optional `url`.
    pub async fn go_unless_there(&mut self, url: &Url) -> Result<()> {
        if self.state.left != Some(Left::Navigating) {
            self.read_place().await?;
            if self.state.url == url.as_str() && !self.shows_error {
                return Ok(());
            }
        }
        self.load(url, Report::None).await?;
        self.require_no_dialog()
    }

    async fn load(&mut self, url: &Url, report: Report) -> Result<()> {
        let (tab, since) = self.before_leaving()?;
        let command = self.link.bidi.send(Navigate { context: &tab, url: url.as_str(), wait: "interactive" });
        self.arrive(command, since, report).await
    }

    pub async fn go_through_history(&mut self, step: History) -> Result<()> {
        let (tab, since) = self.before_leaving()?;
        let (delta, way) = match step {
            History::Back => (-1, "back"),
            History::Forward => (1, "forward"),
            History::Reload => {
                let command = self.link.bidi.send(Reload { context: &tab, wait: "interactive" });
                let mut activity = self.link.bidi.activity().subscribe();
                // Chrome never answers a reload that the site gave no content for.
                let dropped = async {
                    let _ =
                        activity.wait_for(|it| it.navigation(&tab, since) == Some(Progress::Failed)).await;
                    tokio::time::sleep(STARTING).await;
                };
                let ended = async {
                    tokio::select! {
                        reply = command => reply.map(drop),
                        () = dropped => Ok(()),
                    }
                };
                return self.arrive(ended, since, Report::Head).await;
            }
        };
        if self.state.left != Some(Left::Navigating) {
            // A step within one document is an action like any other, with effects to wait for.
            self.read::<()>(&tab, "begin", json!({})).await?;
        }
        match self
            .served(self.patience(), self.link.bidi.send(TraverseHistory { context: &tab, delta }))
            .await
        {
            Err(Error::Driver(refusal)) if refusal.is("no such history entry") => {
                return Err(PageFault::NoHistory(way).into());
            }
            Ok(_) | Err(Error::Page(PageFault::DialogOpen(_))) => {}
            Err(other) => return Err(other),
        }
        self.wait_for(STARTING, |activity| activity.clock > since).await;
        self.show_head(since).await
    }

    /// While a site has not answered, Firefox's old page still serves scripts. Chrome's does not.
    pub(super) fn left_waiting(&self) -> Option<Left> {
        Some(if self.is_firefox() { Left::Loading } else { Left::Navigating })
    }

    fn before_leaving(&mut self) -> Result<(ContextId, u64)> {
        self.require_no_dialog()?;
        self.link.permit.act()?;
        (self.state.frame, self.knows_place) = (None, false);
        Ok((self.tab(), self.clock()))
    }

    /// The command's reply tells only of failure. Success is the new document, which is then waited on from inside.
    async fn arrive<T>(
        &mut self,
        command: impl Future<Output = Result<T, DriverError>>,
        since: u64,
        report: Report,
    ) -> Result<()> {
        let (tab, seconds) = (self.tab(), self.link.held.page_load_timeout);
        let limit = Duration::from_secs(seconds.into());
        let outcome = tokio::select! {
            biased;
            replied = self.served(limit, command) => replied.map(drop),
            true = self.wait_for(limit, |activity| activity.navigation(&tab, since) == Some(Progress::Done)) => Ok(()),
        };
        match outcome {
            Err(Error::Driver(DriverError::Refused { code, message }))
                if !HARMLESS.iter().any(|name| message.contains(name)) =>
            {
                return Err(PageFault::Unreachable(cause(if code == "unknown error" {
                    &message
                } else {
                    &code
                }))
                .into());
            }
            Err(Error::Page(PageFault::Unresponsive)) => {
                self.state.left = self.left_waiting();
                return Err(PageFault::LoadTimedOut(seconds).into());
            }
            Ok(())
            | Err(Error::Page(PageFault::DialogOpen(_)) | Error::Driver(DriverError::Refused { .. })) => {}
            Err(other) => return Err(other),
        }
        let landed = self.settle_and_report(&tab, since, report).await?;
        landed.failure.map_or(Ok(()), |failure| Err(PageFault::Unreachable(failure).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::cause;

    #[test]
    fn both_browsers_give_the_same_cause() {
        assert_eq!(cause("net::ERR_CONNECTION_REFUSED"), cause("Error: NS_ERROR_CONNECTION_REFUSED"));
        assert_eq!(cause("net::ERR_NAME_NOT_RESOLVED"), cause("dnsNotFound"));
        assert_eq!(cause("net::ERR_UNSAFE_PORT"), "the browser says net::ERR_UNSAFE_PORT");
    }
}
