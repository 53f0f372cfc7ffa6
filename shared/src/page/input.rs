//! Sends real input, and tells when it has been delivered.

use super::{
    Page,
    sandbox::may_be_replaced,
    settle::{CAP, Early, REPORTING, Report, STARTING, Settled},
};
use crate::{
    bidi::{
        Bidi, Sent,
        context::ContextId,
        input::{PerformActions, Source},
    },
    error::{Error, PageFault, Result},
};
use futures_util::TryFutureExt;
use serde_json::json;
use std::time::Instant;

pub(super) fn send_actions(bidi: &Bidi, context: &ContextId, source: Source) -> Sent<()> {
    Box::pin(bidi.send(PerformActions { context, actions: [source] }).map_ok(drop))
}

impl Page {
    pub(super) async fn perform(&mut self, context: &ContextId, source: Source) -> Result<()> {
        self.perform_last(context, 0, |bidi| send_actions(bidi, context, source)).await
    }

    /// For an action's last input, which ends with this many keys or buttons coming up. To save a round trip, the page
    /// is first asked to settle once it has seen them.
    pub(super) async fn perform_last(
        &mut self,
        context: &ContextId,
        releases: usize,
        send: impl FnOnce(&Bidi) -> Sent<()>,
    ) -> Result<()> {
        self.require_no_dialog()?;
        self.link.permit.act()?;
        let (since, bidi) = (self.clock(), self.link.bidi.clone());
        // In this order, since Chrome holds back a script that comes after a navigation has begun.
        let (early, (sent,)) =
            tokio::join!(biased; self.settle_on_release(context, releases), async { (send(&bidi),) });
        self.early = early?;
        if self.early.is_some() { Ok(()) } else { self.await_delivery(sent, since).await }
    }

    async fn settle_on_release(&mut self, context: &ContextId, releases: usize) -> Result<Option<Early>> {
        // Firefox runs the script behind a dialog, and before a link has done its work.
        if releases == 0 || *context != self.state.tab || self.is_firefox() {
            return Ok(None);
        }
        let (before, report) = (self.clock(), self.report_due(Report::Auto));
        let args = json!({"releases": releases, "cap": CAP.as_millis() as u64, "report": report});
        let began = Instant::now();
        match self.ask_within::<Option<Settled>>(CAP + REPORTING, context, "settleOnRelease", args).await {
            Ok(mut answer) => {
                Ok(answer.value.take().map(|settled| Early { before, began, answer: answer.with(settled) }))
            }
            Err(Error::Page(PageFault::Replaced | PageFault::DialogOpen(_) | PageFault::Unresponsive)) => {
                Ok(None)
            }
            Err(other) => Err(other),
        }
    }

    /// Input that opens a dialog or closes its page has been delivered.
    async fn await_delivery(&self, sent: Sent<()>, since: u64) -> Result<()> {
        match self.served(self.patience(), sent).await {
            Ok(()) | Err(Error::Page(PageFault::DialogOpen(_))) => Ok(()),
            Err(Error::Driver(refusal)) if may_be_replaced(&refusal) => {
                let has_left = self.wait_for(STARTING, |activity| activity.clock > since).await;
                if has_left { Ok(()) } else { Err(refusal.into()) }
            }
            Err(other) => Err(other),
        }
    }
}
