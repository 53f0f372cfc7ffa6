//! One browser started ahead of need. It goes only to an open that sends exactly the same, and only once.

use super::launcher::{Launcher, Running};
use crate::{
    browsers::Started,
    capabilities::{self, BrowserKind, Built, Options},
    clock,
    config::Config,
    schema::Object,
};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// A launch takes every core for a moment, so it waits for a gap between calls, such as a model's thinking.
const QUIET_MS: u64 = 1_000;

pub struct Spares {
    launcher: Arc<Launcher>,
    /// Remembers the last plain open, so that a new process can guess at its first.
    habit_file: PathBuf,
    lasts_secs: u64,
    last_call_ms: Arc<AtomicU64>,
    spare: Mutex<Option<Spare>>,
}

struct Spare {
    send: Object,
    ordered: u64,
    hurry: CancellationToken,
    launch: AbortOnDropHandle<Option<(Running, Started)>>,
}

#[derive(Serialize, Deserialize)]
struct Habit {
    browser: BrowserKind,
    headless: bool,
}

impl Spares {
    pub fn new(launcher: Arc<Launcher>, config: &Config, data_dir: &Path) -> Self {
        let (habit_file, lasts_secs) = (data_dir.join("spare.json"), config.session.idle_timeout);
        // A first spare waits only long enough for a client's handshake to go first.
        let last_call_ms = Arc::new(AtomicU64::new(clock::now_ms() - QUIET_MS * 9 / 10));
        Self { launcher, habit_file, lasts_secs, last_call_ms, spare: Mutex::default() }
    }

    /// Orders the kind of browser that this data folder last opened. One that never has gets none.
    pub async fn guess_first(&self, config: &Config) -> Option<()> {
        // The guess names no version, so no open would take it.
        if config.session.version.is_some() {
            return None;
        }
        let Habit { browser, headless } = serde_json::from_slice(&fs::read(&self.habit_file).ok()?).ok()?;
        let options = Options {
            browser,
            headless,
            host: self.launcher.host(browser, None).await.ok()?,
            ..Options::default()
        };
        self.order(&capabilities::build(&options, &config.session.capabilities, &Object::new()).ok()?);
        Some(())
    }

    /// Orders another browser like the one that was just opened.
    pub fn replace(&self, built: &Built) {
        if let Ok(habit) = serde_json::to_vec(&Habit { browser: built.browser, headless: built.headless }) {
            let _ = fs::write(&self.habit_file, habit);
        }
        self.order(built);
    }

    pub fn note_call(&self) {
        self.last_call_ms.store(clock::now_ms(), Relaxed);
    }

    /// Any other spare is stopped, to make room.
    pub async fn take(&self, built: &Built) -> Option<(Running, Started)> {
        // Compared as text, since the order of capabilities counts too.
        let as_text = |send: &Object| serde_json::to_string(send).ok();
        let spare = self.spare().take().filter(|spare| as_text(&spare.send) == as_text(&built.send()))?;
        spare.hurry.cancel();
        spare.launch.await.ok()?
    }

    pub fn drop_if_unwanted(&self) {
        self.spare().take_if(|spare| clock::now_secs() > spare.ordered + self.lasts_secs);
    }

    fn order(&self, built: &Built) {
        // Nobody asked for a window.
        if !built.headless && !self.launcher.display.is_virtual() {
            return;
        }
        let (hurry, launcher, last_call_ms) =
            (CancellationToken::new(), self.launcher.clone(), self.last_call_ms.clone());
        let (hurried, wanted) = (hurry.clone(), built.clone());
        let launch = tokio::spawn(async move {
            hurried.run_until_cancelled(quiet(&last_call_ms)).await;
            launcher.launch(&wanted).await.ok()
        });
        *self.spare() = Some(Spare {
            send: built.send(),
            ordered: clock::now_secs(),
            hurry,
            launch: AbortOnDropHandle::new(launch),
        });
    }

    fn spare(&self) -> MutexGuard<'_, Option<Spare>> {
        self.spare.lock()
    }
}

async fn quiet(last_call_ms: &AtomicU64) {
    while let Some(left @ 1..) = (last_call_ms.load(Relaxed) + QUIET_MS).checked_sub(clock::now_ms()) {
        tokio::time::sleep(Duration::from_millis(left)).await;
    }
}
