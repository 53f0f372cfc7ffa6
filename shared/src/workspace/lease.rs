//! One call acts on a browser at a time, across all instances.

use super::{State, Workspace, WorkspaceName};
use crate::{
    clock,
    error::{Error, Result},
    records::{Change, Condition, Content, Hold, HoldChange, Item},
    token,
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::{sync::broadcast, time::Instant};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

const LEASE_MS: u64 = 15_000;
/// Nothing can recall a command, so none that acts is sent with less than this left.
const INPUT_MARGIN_MS: u64 = 5_000;
/// Also how soon a call on another instance learns that its browser was ended.
const RENEW_EVERY: Duration = Duration::from_secs(2);
const TURN_WAIT: Duration = Duration::from_secs(20);
const POLL: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(200));
const END: &str = "end_browser";

/// Why a lease is wanted, and how long to wait for it.
#[derive(Debug, Clone)]
pub struct Purpose {
    tool: &'static str,
    patience: Duration,
    /// A fingerprint of the request, and how long to wait for a holder that has the same one.
    twin: Option<(String, Duration)>,
}

impl Purpose {
    pub fn call(tool: &'static str) -> Self {
        Self { tool, patience: TURN_WAIT, twin: None }
    }

    /// Does not wait.
    pub fn if_free(tool: &'static str) -> Self {
        Self { patience: Duration::ZERO, ..Self::call(tool) }
    }

    /// Waits out a quick call, but not a slow one.
    pub fn briefly(tool: &'static str) -> Self {
        Self { patience: Duration::from_secs(1), ..Self::call(tool) }
    }

    /// Voids the lease of any other call.
    pub fn end() -> Self {
        Self::call(END)
    }

    pub fn shared_with_retries(self, request: &str, patience: Duration) -> Self {
        Self { twin: Some((token::fingerprint(request), patience)), ..self }
    }
}

/// A holder is written as `<token> <tool> <fingerprint>`.
fn part_of(holder: &str, index: usize) -> &str {
    holder.split(' ').nth(index).unwrap_or_default()
}

/// The tool that has the turn, by a workspace's state item.
pub fn running_tool(item: &Item) -> Option<&str> {
    item.hold.as_ref().filter(|hold| hold.until_ms > clock::now_ms()).map(|hold| part_of(&hold.holder, 1))
}

/// Tells this process's other calls at once that a lease has changed hands. Other processes find out by polling.
pub struct Signals(broadcast::Sender<WorkspaceName>);

impl Default for Signals {
    fn default() -> Self {
        Self(broadcast::channel(256).0)
    }
}

async fn changed_or_after(
    signals: &mut broadcast::Receiver<WorkspaceName>,
    name: &WorkspaceName,
    pause: Duration,
) {
    let changed = async { while signals.recv().await.is_ok_and(|other| other != *name) {} };
    let _ = tokio::time::timeout(pause, changed).await;
}

/// A holder's standing, which the code that drives the page consults before each input.
#[derive(Clone, Default)]
pub struct Permit(Arc<Standing>);

#[derive(Default)]
struct Standing {
    until_ms: AtomicU64,
    lost: CancellationToken,
    by_ending: AtomicBool,
    has_acted: AtomicBool,
}

impl Permit {
    /// Call it just before any command that must not happen twice: input, a caller's script, a navigation.
    pub fn act(&self) -> Result<()> {
        if self.0.lost.is_cancelled() || self.0.until_ms.load(Relaxed) < clock::now_ms() + INPUT_MARGIN_MS {
            return Err(self.loss());
        }
        self.0.has_acted.store(true, Relaxed);
        Ok(())
    }

    /// Whether anything has acted since this was last asked.
    pub fn take_has_acted(&self) -> bool {
        self.0.has_acted.swap(false, Relaxed)
    }

    pub(super) fn is_lost(&self) -> bool {
        self.0.lost.is_cancelled()
    }

    /// Runs `work`, dropping it if the lease is lost first.
    pub async fn unless_lost<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.0.lost.run_until_cancelled(work).await.unwrap_or_else(|| Err(self.loss()))
    }

    fn loss(&self) -> Error {
        if self.0.by_ending.load(Relaxed) { Error::Ended } else { Error::LeaseLost }
    }
}

#[derive(Clone)]
pub(super) struct Lease {
    workspace: Workspace,
    holder: String,
    pub permit: Permit,
}

pub(super) struct Taken {
    pub lease: Lease,
    pub renewal: AbortOnDropHandle<()>,
    pub found: Option<Item>,
    /// It was taken over from a holder that had stopped renewing it.
    pub from_dead_holder: bool,
    /// The token of an identical request that this one waited for.
    pub twin: Option<String>,
}

impl Lease {
    pub async fn take(workspace: &Workspace, purpose: &Purpose) -> Result<Taken> {
        let fingerprint = purpose.twin.as_ref().map_or("", |(fingerprint, _)| fingerprint);
        let holder = format!("{} {} {fingerprint}", token::unique(), purpose.tool).trim_end().to_owned();
        let lease = Self { workspace: workspace.clone(), holder, permit: Permit::default() };
        let mut signals = workspace.app.signals.0.subscribe();
        let (started, mut pause, mut twin, mut victim) = (Instant::now(), POLL.0, None, None);
        loop {
            let now_ms = clock::now_ms();
            let condition = victim.take().map_or(Condition::FreeAt(now_ms), Condition::HeldBy);
            let written = workspace
                .app
                .records
                .write(&workspace.state_key(), lease.hold_from(now_ms), condition)
                .await?;
            let other = written
                .found
                .as_ref()
                .and_then(|item| item.hold.clone())
                .filter(|hold| hold.holder != lease.holder);
            if written.applied {
                lease.permit.0.until_ms.store(now_ms + LEASE_MS, Relaxed);
                if other.is_some() {
                    lease.signal();
                }
                let renewal =
                    AbortOnDropHandle::new(tokio::spawn(lease.clone().keep_renewing(signals.resubscribe())));
                let from_dead_holder = other.is_some_and(|hold| hold.until_ms <= now_ms);
                return Ok(Taken { lease, renewal, found: written.found, from_dead_holder, twin });
            }
            let other = other.map(|hold| hold.holder).unwrap_or_default();
            let mut patience = purpose.patience;
            if let Some((_, twin_patience)) =
                purpose.twin.as_ref().filter(|(ours, _)| ours == part_of(&other, 2))
            {
                twin.get_or_insert_with(|| part_of(&other, 0).to_owned());
                patience += *twin_patience;
            }
            if started.elapsed() >= patience {
                return Err(Error::Busy(part_of(&other, 1).to_owned()));
            }
            if purpose.tool == END && part_of(&other, 1) != END {
                victim = Some(other).filter(|holder| !holder.is_empty());
                continue;
            }
            changed_or_after(&mut signals, &workspace.name, pause).await;
            pause = (pause * 2).min(POLL.1);
        }
    }

    pub fn token(&self) -> &str {
        part_of(&self.holder, 0)
    }

    pub async fn renew(&self) -> Result<()> {
        let now_ms = clock::now_ms();
        self.write(self.hold_from(now_ms)).await?;
        self.permit.0.until_ms.fetch_max(now_ms + LEASE_MS, Relaxed);
        Ok(())
    }

    pub async fn save(&self, content: Content) -> Result<()> {
        self.write(content.into()).await
    }

    pub async fn release(&self, content: Option<Content>) -> Result<()> {
        let released = self.write(Change { content, hold: HoldChange::Clear }).await;
        self.signal();
        released
    }

    /// Releases it and leaves no item behind.
    pub async fn discard(&self) -> Result<()> {
        let deleted = self.workspace.app.records.delete(&self.workspace.state_key(), self.is_ours()).await;
        self.signal();
        deleted.map(drop)
    }

    async fn keep_renewing(self, mut signals: broadcast::Receiver<WorkspaceName>) {
        while !self.permit.0.lost.is_cancelled() {
            changed_or_after(&mut signals, &self.workspace.name, RENEW_EVERY).await;
            if self.renew().await.is_err() && self.permit.0.until_ms.load(Relaxed) <= clock::now_ms() {
                self.permit.0.lost.cancel();
            }
        }
    }

    async fn write(&self, change: Change) -> Result<()> {
        let written =
            self.workspace.app.records.write(&self.workspace.state_key(), change, self.is_ours()).await?;
        if written.applied {
            return Ok(());
        }
        let was_ended = written.found.is_none_or(|item| match &item.hold {
            Some(hold) => part_of(&hold.holder, 1) == END,
            None => item.read::<State>().is_ok_and(|state| state.is_none_or(|state| state.ended.is_some())),
        });
        self.permit.0.by_ending.fetch_or(was_ended, Relaxed);
        self.permit.0.lost.cancel();
        Err(self.permit.loss())
    }

    fn is_ours(&self) -> Condition {
        Condition::HeldBy(self.holder.clone())
    }

    fn hold_from(&self, now_ms: u64) -> Change {
        Change {
            content: None,
            hold: HoldChange::Set(Hold { holder: self.holder.clone(), until_ms: now_ms + LEASE_MS }),
        }
    }

    fn signal(&self) {
        let _ = self.workspace.app.signals.0.send(self.workspace.name.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_input_is_sent_with_under_five_seconds_left() {
        let permit = Permit::default();
        permit.0.until_ms.store(clock::now_ms() + 4_900, Relaxed);
        assert_eq!((permit.act().unwrap_err().code(), permit.take_has_acted()), ("lease_lost", false));
        permit.0.until_ms.store(clock::now_ms() + LEASE_MS, Relaxed);
        assert!(permit.act().is_ok() && permit.take_has_acted());
    }
}
