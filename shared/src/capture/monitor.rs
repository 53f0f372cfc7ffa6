//! The monitor: listens to one browser for one shift, and stores what it hears.
//!
//! A successor subscribes first, then has its predecessor store everything, and only then takes the hold. So the two
//! overlap, one writes at a time, and an invocation that finds the hold with somebody else has nothing to do.

use super::{
    Ask, Capture,
    head::{self, Found, Head},
    journal::SharedJournal,
    listener::{Listener, Subscribed},
};
use crate::{
    App, Runtime,
    browsers::Handle,
    call::Scrubber,
    clock,
    error::{Error, Result},
    records::{Condition, HoldChange},
    token,
    webdriver::DriverError,
    workspace::{Workspace, WorkspaceName},
};
use async_trait::async_trait;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};

/// However much a page does, it is stored this often, and when a reader asks.
const STORE_EVERY_MS: u64 = 3_000;
const INVOKE_AGAIN_MS: u64 = 15_000;
/// Before a function's deadline: when it calls its successor at the latest, and when it gives up on one.
const LAST_CALL_MS: u64 = 90_000;
const LAST_STORE_MS: u64 = 15_000;
/// How long it carries on while a store fails.
const STORE_PATIENCE_MS: u64 = 60_000;

/// An invocation's payload. Lambda may log it, so it holds no session id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    workspace: String,
    browser: u64,
    /// The holder to take over from. None for one that has died.
    succeeds: Option<String>,
}

impl Job {
    /// None if its browser has ended, or another monitor than its predecessor has it.
    fn browser_in<'a>(&self, found: &'a Found) -> Option<&'a Handle> {
        let (browser, handle) = found.head.current()?;
        let is_vacant = found.holder().is_none_or(|holder| Some(holder) == self.succeeds.as_ref());
        (browser == self.browser && is_vacant).then_some(handle)
    }
}

/// Starts a monitor in another process, without waiting for it.
#[async_trait]
pub trait Invoker: Send + Sync {
    async fn invoke(&self, job: &Job) -> Result<()>;
}

impl Capture {
    pub(super) async fn invoke(&self, browser: u64, succeeds: Option<&str>) -> Result<()> {
        let app = &self.workspace.app;
        let job =
            Job { workspace: self.workspace.name.to_string(), browser, succeeds: succeeds.map(String::from) };
        match (app.monitor.get(), &app.runtime) {
            (Some(invoker), _) => invoker.invoke(&job).await,
            (None, Runtime::Function) => Err(Error::CaptureUnavailable("MONITOR_FUNCTION is not set".into())),
            (None, Runtime::Local(_)) => {
                tokio::spawn(run(app.clone(), job, u64::MAX));
                Ok(())
            }
        }
    }
}

/// Returns when the browser has ended, another monitor has taken over, or `deadline_ms` is near. Boxed, since a
/// monitor may spawn its successor.
pub fn run(app: Arc<App>, job: Job, deadline_ms: u64) -> BoxFuture<'static, Result<()>> {
    Box::pin(async move {
        let outcome = async {
            let capture = Capture::of(&Workspace::new(&app, WorkspaceName::parse(&job.workspace)?));
            let Some(mut monitor) = Monitor::take_over(capture, &job).await? else { return Ok("not_needed") };
            tracing::info!(workspace = job.workspace, "the monitor is listening");
            let outcome = monitor.work(deadline_ms).await;
            monitor.listener.close().await;
            outcome
        };
        let outcome: Result<&str> = outcome.await;
        let cause = outcome.as_ref().copied().unwrap_or_else(Error::code);
        tracing::info!(workspace = job.workspace, cause, "the monitor stopped");
        outcome.map(drop)
    })
}

struct Monitor {
    capture: Capture,
    holder: String,
    browser: u64,
    handle: Handle,
    /// Only the holder changes the head, so this copy is never behind it.
    head: Head,
    journal: SharedJournal,
    listener: Listener,
    /// Blobs to remove once the head no longer names them.
    replaced: Vec<String>,
}

impl Monitor {
    async fn take_over(capture: Capture, job: &Job) -> Result<Option<Self>> {
        let found = capture.find().await?;
        let Some(handle) = found.as_ref().and_then(|found| job.browser_in(found)).cloned() else {
            return Ok(None);
        };
        // If the browser is gone, whoever holds the capture finds that out too, or else the reaper does.
        let subscribed = Subscribed::to(&capture.workspace.app, &handle).await?;
        capture.catch_up().await?;

        let (holder, mut head) = (token::unique(), Head::default());
        let took = capture.amend(|found| {
            let found = found.filter(|found| job.browser_in(found).is_some())?;
            // A predecessor that lives but is behind keeps the hold, and calls again: no gap is made needlessly.
            if found.holder().is_some() && found.head.unheard_since(subscribed.since_ms).is_some() {
                return None;
            }
            head = found.head;
            head.note_gap_until(subscribed.since_ms);
            Some((head.clone(), head::hold_for(&holder)))
        });
        if !took.await? {
            return Ok(None);
        }
        let (journal, browser) = (capture.load_journal(&head).await?, job.browser);
        let listener = subscribed.feed(journal.clone(), browser);
        Ok(Some(Self { capture, holder, browser, handle, head, journal, listener, replaced: Vec::new() }))
    }

    /// Gives the reason that it stopped.
    async fn work(&mut self, deadline_ms: u64) -> Result<&'static str> {
        let app = self.capture.workspace.app.clone();
        // Each look for a reader's ask is a store request, which only a function pays for.
        let look_every =
            Duration::from_millis(if matches!(app.runtime, Runtime::Function) { 200 } else { 50 });
        let mut stored_ms = clock::now_ms();
        let mut invoke_ms =
            (stored_ms + app.config.capture.shift * 1000).min(deadline_ms.saturating_sub(LAST_CALL_MS));
        loop {
            tokio::time::sleep(look_every).await;
            let now_ms = clock::now_ms();
            if now_ms >= invoke_ms {
                invoke_ms = now_ms + INVOKE_AGAIN_MS;
                if let Err(error) = self.capture.invoke(self.browser, Some(&self.holder)).await {
                    tracing::warn!(%error, "the monitor's successor was not invoked");
                }
            }
            let ask = app.records.read::<Ask>(&self.capture.key("ask")).await.ok().flatten();
            let asked_ms = ask.map_or(0, |ask| ask.until_ms);
            if asked_ms <= self.head.heard_until_ms
                && now_ms < stored_ms + STORE_EVERY_MS
                && !self.listener.is_closed()
            {
                continue;
            }
            // The asker's clock may be ahead of ours.
            match self.round(now_ms.max(asked_ms), now_ms + LAST_STORE_MS >= deadline_ms).await {
                Ok(Some(cause)) => return Ok(cause),
                Ok(None) => stored_ms = now_ms,
                Err(error) if now_ms > stored_ms + STORE_PATIENCE_MS => return Err(error),
                Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
            }
        }
    }

    /// Stores all that happened before `now_ms`, and says if it is time to stop.
    async fn round(&mut self, now_ms: u64, is_last: bool) -> Result<Option<&'static str>> {
        let is_drained = self.listener.drain(&self.capture.workspace.app, &self.handle).await;
        let mut is_gone = !self.capture.workspace.may_hold(&self.handle.id).await?;
        if is_drained {
            self.head.heard_until_ms = self.head.heard_until_ms.max(now_ms);
        } else if self.listener.is_closed() && !is_gone {
            is_gone = self.reconnect().await;
        }
        if is_gone {
            self.head.end_unseen(now_ms);
        }
        let cause = if is_gone { Some("browser_ended") } else { is_last.then_some("out_of_time") };
        let hold = if cause.is_some() { HoldChange::Clear } else { head::hold_for(&self.holder) };
        Ok(if self.store(hold).await? { cause } else { cause.or(Some("relieved")) })
    }

    /// True if the browser turns out to be gone.
    async fn reconnect(&mut self) -> bool {
        match Subscribed::to(&self.capture.workspace.app, &self.handle).await {
            Ok(subscribed) => {
                self.head.note_gap_until(subscribed.since_ms);
                self.listener = subscribed.feed(self.journal.clone(), self.browser);
            }
            Err(DriverError::Gone) => return true,
            Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
        }
        false
    }

    /// False if the hold is no longer ours.
    async fn store(&mut self, hold: HoldChange) -> Result<bool> {
        let made = self.store_changed_logs().await.inspect_err(|_| {
            self.journal.lock().console.mark_changed();
            self.journal.lock().network.mark_changed();
        })?;
        let (capture, app) = (&self.capture, &self.capture.workspace.app);
        let is_ours = Condition::HeldBy(self.holder.clone());
        let applied =
            app.records.write(&capture.key("head"), self.head.change(hold)?, is_ours).await?.applied;
        for name in if applied { std::mem::take(&mut self.replaced) } else { made } {
            // One that stays goes with the rest when the capture expires.
            let _ = app.blobs.delete(&capture.blob_key(&name)).await;
        }
        Ok(applied)
    }

    /// Gives the names of the new blobs.
    async fn store_changed_logs(&mut self) -> Result<Vec<String>> {
        let (capture, first) = (&self.capture, self.head.first_kept(self.capture.ttl()).unwrap_or_default());
        let (console, network) = {
            let mut journal = self.journal.lock();
            journal.console.forget_browsers_before(first);
            journal.network.forget_browsers_before(first);
            (journal.console.take_if_changed(), journal.network.take_if_changed())
        };
        if console.is_none() && network.is_none() {
            return Ok(Vec::new());
        }
        let scrubber = Scrubber::of(&capture.workspace).await?;
        scrubber.hide_session(&self.handle.id);
        let (console, network) =
            tokio::try_join!(capture.store(console, &scrubber), capture.store(network, &scrubber))?;
        let made = console.iter().chain(&network).cloned().collect();
        for (named, new) in [(&mut self.head.console, console), (&mut self.head.network, network)] {
            self.replaced.extend(new.and_then(|new| named.replace(new)));
        }
        Ok(made)
    }
}
