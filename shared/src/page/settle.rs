//! Waits for an action's effects. A document knows its own timers and requests; what takes it elsewhere (a
//! navigation, a tab, a download, a dialog) is followed here, by the browser's events.

use super::{
    Page,
    listing::{Changes, Listing},
    navigation::cause,
    sandbox::{Answer, PAUSE},
    state::Left,
};
use crate::{
    bidi::{
        activity::{Activity, Progress},
        context::ContextId,
    },
    error::{ElementFault, Error, PageFault, Result},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub(super) const CAP: Duration = Duration::from_secs(5);
/// How long the browser may take to announce a navigation that the page has asked for.
pub(super) const STARTING: Duration = Duration::from_millis(300);
/// The same for a tab or a download.
const OPENING: Duration = Duration::from_secs(2);
/// Time for the page to write its report once its own wait has ended.
pub(super) const REPORTING: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Report {
    /// The head of a new page, and otherwise what changed.
    Auto,
    Head,
    None,
}

/// What the guard in the page saw of a press.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Hit,
    /// It was about to land on something else, and was swallowed.
    Missed,
    Unseen,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Expectation {
    Navigation,
    Tab,
    Download,
}

/// One document's account. See `shared/page/src/sandbox/act/settle.ts`.
#[derive(Deserialize)]
pub(super) struct Settled {
    loading: bool,
    expects: Vec<Expectation>,
    errors: Vec<String>,
    status: Option<u16>,
    failure: Option<String>,
    head: Option<Listing>,
    changes: Option<Changes>,
    verdict: Option<Verdict>,
    outcome: Option<Value>,
    fault: Option<ElementFault>,
    chooser: bool,
}

#[derive(Default)]
pub(super) struct Landed {
    pub verdict: Option<Verdict>,
    /// What the action read back, unless its document has gone.
    pub outcome: Option<Value>,
    /// Why the tab shows the browser's error page.
    pub failure: Option<String>,
    fault: Option<ElementFault>,
    changes: Option<Changes>,
    head: Option<String>,
}

/// The acted-in document's first account, when it came with the action itself.
pub(super) struct Early {
    /// The clock from before it was asked for.
    pub before: u64,
    pub began: Instant,
    pub answer: Answer<Settled>,
}

struct Watch {
    since: u64,
    deadline: Instant,
    report: Report,
    early: Option<Early>,
    landed: Landed,
}

impl Watch {
    fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }
}

impl Page {
    /// Taken before an action, to tell its events from earlier ones.
    pub(super) fn clock(&self) -> u64 {
        self.activity(|activity| activity.clock)
    }

    /// After an action in `context`. Fails if the action read back that it did not take.
    pub(super) async fn settle(&mut self, context: &ContextId, since: u64) -> Result<Landed> {
        let mut landed = self.settle_and_report(context, since, Report::Auto).await?;
        self.news
            .page
            .errors
            .extend(landed.failure.take().map(|cause| PageFault::Unreachable(cause).to_string()));
        landed.fault.take().map_or(Ok(landed), |fault| Err(PageFault::Element(fault).into()))
    }

    /// Once a step has loaded a page, its head is what the last step must show.
    pub(super) fn report_due(&self, asked: Report) -> Report {
        match asked {
            Report::Auto | Report::Head if self.brief => Report::None,
            Report::Auto if self.owes_head => Report::Head,
            asked => asked,
        }
    }

    pub(super) async fn show_head(&mut self, since: u64) -> Result<()> {
        self.settle_and_report(&self.tab(), since, Report::Head).await.map(drop)
    }

    pub(super) async fn settle_and_report(
        &mut self,
        context: &ContextId,
        since: u64,
        report: Report,
    ) -> Result<Landed> {
        let (report, early) = (self.report_due(report), self.early.take());
        let deadline = early.as_ref().map_or_else(Instant::now, |early| early.began) + CAP;
        let mut watch = Watch { since, deadline, report, early, landed: Landed::default() };
        (self.knows_place, self.news.loading, self.state.left) = (false, false, None);
        match self.follow(context, &mut watch).await {
            Ok(()) | Err(Error::Page(PageFault::DialogOpen(_))) => {}
            Err(Error::Page(PageFault::Unresponsive)) => {
                (self.news.loading, self.state.left) = (true, self.left_waiting())
            }
            Err(other) => return Err(other),
        }
        if self.news.loading {
            self.state.left.get_or_insert(Left::Loading);
        }
        self.owes_head &= self.brief;
        let mut landed = watch.landed;
        let account = landed.head.take().or(landed.changes.take().map(|changes| changes.account()));
        self.news.changes = account.unwrap_or_default();
        Ok(landed)
    }

    /// Settles the frame that was acted in, then its tab, then any tab that takes over.
    async fn follow(&mut self, acted_in: &ContextId, watch: &mut Watch) -> Result<()> {
        if *acted_in != self.state.tab {
            self.settle_document(acted_in, watch).await?;
        }
        loop {
            self.settle_document(&self.tab(), watch).await?;
            if !self.follow_tabs().await? || watch.left().is_zero() {
                return Ok(());
            }
            (watch.report, watch.landed.head) = (Report::Head, None);
            let tab = self.tab();
            if self.is_blank() {
                // A new tab is blank until its first navigation begins.
                self.wait_for(STARTING, |activity| activity.navigation(&tab, watch.since).is_some()).await;
            }
        }
    }

    async fn settle_document(&mut self, context: &ContextId, watch: &mut Watch) -> Result<()> {
        let mut staying = None;
        loop {
            let (before, asked) = match watch.early.take() {
                Some(Early { before, answer, .. }) => {
                    self.knows_place = true;
                    (before, Ok(answer))
                }
                None => {
                    self.await_navigation(context, watch).await?;
                    self.mend_popup().await?;
                    let cap = watch.left();
                    let args =
                        json!({"cap": cap.as_millis() as u64, "report": watch.report, "staying": staying});
                    (self.clock(), self.ask_within::<Settled>(cap + REPORTING, context, "settle", args).await)
                }
            };
            let cap = watch.left();
            let mut answer = match asked {
                Err(Error::Page(PageFault::Replaced)) if self.has_gone(context).await? => return Ok(()),
                Err(Error::Page(PageFault::Replaced)) if cap.is_zero() => {
                    return Err(PageFault::Unresponsive.into());
                }
                Err(Error::Page(PageFault::Replaced)) => {
                    if self.activity(|activity| activity.navigation(context, watch.since)).is_none() {
                        tokio::time::sleep(PAUSE).await;
                    }
                    continue;
                }
                other => other?,
            };
            watch.landed.verdict = watch.landed.verdict.or(answer.value.verdict);
            let tab = self.tab();
            let has_begun = |activity: &Activity, since| {
                [context, &tab].iter().any(|each| activity.navigation(each, since).is_some())
            };
            if answer.value.expects.contains(&Expectation::Navigation) && !cap.is_zero() {
                // A navigation that had already ended, as a download does, will not be announced again.
                if !self.activity(|activity| activity.downloads > 0) {
                    self.wait_for(STARTING, |activity| has_begun(activity, before) || activity.tabs_changed)
                        .await;
                }
                staying = Some(answer.place.document);
                continue;
            }
            self.await_openings(&answer.value.expects).await;
            self.take_account(context, &mut answer, watch).await?;
            if cap.is_zero() || self.activity(|activity| activity.navigation(context, before)).is_none() {
                return Ok(());
            }
        }
    }

    async fn has_gone(&self, context: &ContextId) -> Result<bool> {
        if self.activity(|activity| activity.tabs_changed) {
            return Ok(true);
        }
        Ok(*context != self.state.tab && !self.has_frame(context).await.unwrap_or(false))
    }

    async fn await_navigation(&mut self, context: &ContextId, watch: &Watch) -> Result<()> {
        let progress = |activity: &Activity| activity.navigation(context, watch.since);
        let document = (*context == self.state.tab).then_some(self.state.document);
        while self.activity(progress) == Some(Progress::Pending) {
            let is_over = |activity: &Activity| {
                progress(activity) != Some(Progress::Pending) || self.dialog_in(activity).is_some()
            };
            if self.wait_for(STARTING.min(watch.left()), is_over).await {
                self.require_no_dialog()?;
            } else if watch.left().is_zero() {
                return Err(PageFault::Unresponsive.into());
            } else if let Ok(answer) = self.ask_within::<()>(watch.left(), context, "place", json!({})).await
                && document.is_some_and(|document| document != answer.place.document)
            {
                self.link.bidi.activity().send_modify(|activity| activity.end_navigation(context));
            }
        }
        if self.activity(progress) == Some(Progress::Failed) {
            self.wait_for(STARTING, |activity| progress(activity) != Some(Progress::Failed)).await;
        }
        Ok(())
    }

    async fn await_openings(&self, expects: &[Expectation]) {
        let has_opened = |activity: &Activity| activity.tabs_changed || activity.downloads > 0;
        if !expects.is_empty() && !self.wait_for(OPENING, has_opened).await {
            // The list of tabs has the last word, should one have opened unannounced.
            self.link.bidi.activity().send_modify(|activity| activity.tabs_changed = true);
        }
    }

    async fn take_account(
        &mut self,
        context: &ContextId,
        answer: &mut Answer<Settled>,
        watch: &mut Watch,
    ) -> Result<()> {
        let (settled, landed) = (&mut answer.value, &mut watch.landed);
        self.news.loading |= settled.loading;
        self.news.page.errors.append(&mut settled.errors);
        if settled.chooser {
            self.news.page.errors.push("It asked for a file: call upload_file".into());
        }
        if *context == self.state.tab {
            self.news.status = settled.status.filter(|status| *status >= 400);
            landed.failure = settled.failure.as_deref().filter(|_| self.news.status.is_none()).map(cause);
        }
        landed.outcome = landed.outcome.take().or(settled.outcome.take());
        landed.fault = landed.fault.take().or(settled.fault.take());
        landed.changes =
            [landed.changes.take(), settled.changes.take()].into_iter().flatten().reduce(Changes::merge);
        if let Some(listing) = settled.head.take() {
            landed.head = Some(self.head(listing, answer).await?);
        }
        Ok(())
    }
}
