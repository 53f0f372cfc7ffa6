//! Capture: a browser's console entries and requests, recorded between calls too.
//!
//! A monitor holds a BiDi socket, keeps the last entries in memory, and stores them as two blobs. One small record, the
//! [`head::Head`], names the blobs, and its hold says which monitor may write.

mod entry;
mod events;
mod har;
mod head;
mod journal;
mod listener;
mod log;
pub mod monitor;
mod reading;
mod sweep;

pub use monitor::{Invoker, Job};
pub use reading::{Listing, Window};
pub use sweep::sweep;

use crate::{
    bidi::Bidi,
    blobs::Blob,
    browsers::Handle,
    clock,
    error::{Error, Result},
    records::{Condition, Content, HoldChange, Key},
    token,
    workspace::Workspace,
};
use head::{Found, Head};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tokio::time::Instant;

const PARTITION_PREFIX: &str = "capture#";
/// Room for a function's cold start.
const START_PATIENCE: Duration = Duration::from_secs(20);
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// One workspace's capture.
#[derive(Clone)]
pub struct Capture {
    workspace: Workspace,
}

/// Asks the monitor to store all that happened before a time.
#[derive(Serialize, Deserialize)]
struct Ask {
    until_ms: u64,
}

/// The head, after its monitor was given the chance to store all that happened before `asked_ms`.
#[derive(Default)]
pub struct CaughtUp {
    head: Head,
    asked_ms: u64,
}

impl Capture {
    pub fn of(workspace: &Workspace) -> Self {
        Self { workspace: workspace.clone() }
    }

    /// Returns once a monitor is listening to this new browser.
    pub async fn start(&self, handle: &Handle, bidi: &Bidi) -> Result<()> {
        // A browser too old to keep bodies still has entries, and `network_body` says that it has no body.
        let bodies = bidi.send(events::network::KeepBodies::default());
        let (starter, ttl) = (token::unique(), self.ttl());
        let mut browser = 0;
        // Held from the start, or the reaper would take it for a capture whose monitor has died.
        self.amend(|found| {
            let mut head = found.map(|found| found.head).unwrap_or_default();
            browser = head.begin(handle.clone(), ttl);
            Some((head, head::hold_for(&starter)))
        })
        .await?;

        let started = async {
            self.invoke(browser, Some(&starter)).await?;
            let is_taken = |found: &Found| found.holder() != Some(&starter) && found.head.was_listened_to();
            let found = self.wait_until(START_PATIENCE, is_taken).await?;
            found.filter(is_taken).ok_or(Error::CaptureUnavailable("its monitor did not answer".into()))
        };
        let (started, _) = tokio::join!(started, bodies);
        if started.is_err() {
            let _ = self.end(browser, 0).await;
        }
        started
            .map(drop)
            .map_err(|error| error.noted("No browser was opened: retry, or open one without capture"))
    }

    /// None when nothing was captured. It costs one read unless a browser is being captured.
    pub async fn catch_up(&self) -> Result<Option<CaughtUp>> {
        let asked_ms = clock::now_ms();
        let mut found = self.find().await?;
        if found.as_ref().is_some_and(|found| found.holder().is_some() && found.head.was_listened_to()) {
            let ask = Content::new(&Ask { until_ms: asked_ms }, Some(clock::now_secs() + 60))?;
            self.workspace.app.records.put(&self.key("ask"), ask).await?;
            let is_answered =
                |found: &Found| found.holder().is_none() || found.head.heard_until_ms >= asked_ms;
            found = self.wait_until(CATCH_UP_PATIENCE, is_answered).await?;
        }
        Ok(found.map(|found| CaughtUp { head: found.head, asked_ms }))
    }

    /// For a browser that has been quit since `before`. Its entries' time to live starts now.
    pub async fn browser_ended(&self, before: &CaughtUp) -> Result<()> {
        match before.head.current() {
            Some((browser, _)) => self.end(browser, before.asked_ms).await,
            None => Ok(()),
        }
    }

    /// The head goes first, which stops any monitor.
    pub async fn delete(&self) -> Result<()> {
        for sort in ["head", "ask"] {
            self.workspace.app.records.delete(&self.key(sort), Condition::Always).await?;
        }
        self.workspace.app.blobs.delete_each(&self.list_blobs().await?).await
    }

    async fn list_blobs(&self) -> Result<Vec<Blob>> {
        self.workspace.app.blobs.list_all(&self.blob_key("")).await
    }

    /// What was not heard before `due_ms` is a gap.
    async fn end(&self, browser: u64, due_ms: u64) -> Result<()> {
        self.amend(|found| {
            let mut head = found?.head;
            head.current().filter(|(current, _)| *current == browser)?;
            head.note_gap_until(due_ms);
            head.end();
            Some((head, HoldChange::Clear))
        })
        .await
        .map(drop)
    }

    /// The head as it is when `is_done`, or when patience runs out.
    async fn wait_until(
        &self,
        patience: Duration,
        is_done: impl Fn(&Found) -> bool,
    ) -> Result<Option<Found>> {
        let (started, mut pause) = (Instant::now(), FIRST_PAUSE);
        loop {
            tokio::time::sleep(pause).await;
            let found = self.find().await?;
            if found.as_ref().is_none_or(&is_done) || started.elapsed() >= patience {
                return Ok(found);
            }
            pause = (pause * 3 / 2).min(LONGEST_PAUSE);
        }
    }

    fn key(&self, sort: &str) -> Key {
        Key::new(format!("{PARTITION_PREFIX}{}", self.workspace.name), sort)
    }

    fn blob_key(&self, name: &str) -> String {
        format!("capture/{}/{name}", self.workspace.name.folder())
    }

    fn ttl(&self) -> u64 {
        self.workspace.app.config.capture.ttl
    }
}
