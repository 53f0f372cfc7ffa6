//! Browsers from chromedriver and geckodriver on this computer, one driver for each.

mod display;
mod guarded;
mod launcher;
mod programs;
mod registry;
mod spare;

use super::{
    Browsers, Custody, Handle, Listing, Node, Slot, Started,
    listing::{Occupant, Stereotype},
};
use crate::{
    capabilities::{BrowserKind, Built, Host},
    config::Config,
    error::{Error, Result},
    files, token,
    webdriver::{Driver, DriverError, Session, SessionId},
};
use async_trait::async_trait;
use bytes::Bytes;
use launcher::{Launcher, Running};
use parking_lot::{Mutex, MutexGuard};
use registry::Entry;
use spare::Spares;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

type InUse = HashMap<SessionId, (Running, OwnedSemaphorePermit)>;

pub struct LocalDrivers {
    launcher: Arc<Launcher>,
    spares: Option<Spares>,
    max_browsers: usize,
    slots: Arc<Semaphore>,
    running: Mutex<InUse>,
}

impl LocalDrivers {
    pub fn new(config: &Config, data_dir: &Path) -> Result<Self> {
        let launcher = Arc::new(Launcher::new(config, data_dir)?);
        Ok(Self {
            spares: config.local.spare.then(|| Spares::new(launcher.clone(), config, data_dir)),
            launcher,
            max_browsers: config.local.max_browsers,
            slots: Arc::new(Semaphore::new(config.local.max_browsers.min(Semaphore::MAX_PERMITS))),
            running: Mutex::default(),
        })
    }

    pub async fn order_first_spare(&self, config: &Config) {
        if let Some(spares) = &self.spares {
            spares.guess_first(config).await;
        }
    }

    /// Checks what a headful browser needs too, and gives the driver's path.
    pub async fn inspect(&self, browser: BrowserKind) -> Result<&Path> {
        self.launcher.display.variables().await?;
        Ok(&self.launcher.programs.find(browser).await?.driver)
    }

    /// Forgets, and so stops, the drivers whose browser another process has quit.
    fn running(&self) -> MutexGuard<'_, InUse> {
        let mut running = self.running.lock();
        running.retain(|_, (each, _)| Entry::exists(each.folder.path()));
        running
    }

    async fn living_spare(&self, built: &Built) -> Option<(Running, Started)> {
        let (running, started) = self.spares.as_ref()?.take(built).await?;
        self.session(&started.handle).ok()?.count_tabs().await.is_ok().then_some((running, started))
    }
}

#[async_trait]
impl Browsers for LocalDrivers {
    async fn host(&self, browser: BrowserKind, version: Option<&str>) -> Result<Host> {
        self.launcher.host(browser, version).await
    }

    async fn open(&self, built: &Built) -> Result<Started> {
        drop(self.running());
        let slot =
            self.slots.clone().try_acquire_owned().map_err(|_| Error::TooManyBrowsers(self.max_browsers))?;
        let (running, started) = match self.living_spare(built).await {
            Some(spare) => spare,
            None => self.launcher.launch(built).await?,
        };
        let entry = Entry { handle: started.handle.clone(), browser: built.browser, in_use: true };
        entry.write(running.folder.path()).map_err(unavailable)?;
        self.running().insert(started.handle.id.clone(), (running, slot));
        if let Some(spares) = self.spares.as_ref().filter(|_| self.slots.available_permits() > 0) {
            spares.note_call();
            spares.replace(built);
        }
        Ok(started)
    }

    fn session(&self, handle: &Handle) -> Result<Session, DriverError> {
        self.spares.iter().for_each(Spares::note_call);
        // Once its process is dead, the driver's port may be anybody's.
        let address = handle
            .local
            .as_ref()
            .filter(|_| self.custody(handle) != Custody::Abandoned)
            .ok_or(DriverError::Gone)?;
        Ok(Driver::new(self.launcher.client.clone(), address.driver.clone())
            .session(handle.id.clone(), address.socket.to_string()))
    }

    async fn ping(&self, handle: &Handle) -> Result<(), DriverError> {
        match self.session(handle)?.ping().await {
            // A local driver that refuses connections has died, and its browser is of no more use.
            Err(DriverError::Unreachable) => Err(DriverError::Gone),
            other => other,
        }
    }

    /// A profile is thrown away, so our own browser is killed rather than asked to close, which is slow and can hang.
    async fn quit(&self, handle: &Handle) -> Result<(), DriverError> {
        let ours = self.running().remove(&handle.id);
        if let Some(running) = ours {
            let _ = tokio::task::spawn_blocking(move || drop(running)).await;
        } else if let (Ok(session), Some(address)) = (self.session(handle), &handle.local) {
            let _ = session.quit().await;
            Entry::remove(&address.folder);
        }
        Ok(())
    }

    async fn listing(&self) -> Result<Arc<Listing>> {
        drop(self.running());
        self.spares.iter().for_each(Spares::drop_if_unwanted);
        let slot = |entry: Entry| Slot {
            stereotype: Stereotype { browser_name: entry.browser.name().into(), browser_version: None },
            session: Some(Occupant { session_id: entry.handle.id }),
        };
        let slots =
            self.launcher.registry.entries().into_iter().filter(|entry| entry.in_use).map(slot).collect();
        let node = Node {
            uri: "local".into(),
            availability: "UP".into(),
            max_sessions: self.max_browsers,
            session_timeout: None,
            slots,
        };
        Ok(Arc::new(Listing::of(vec![node])))
    }

    fn custody(&self, handle: &Handle) -> Custody {
        if handle.home == self.launcher.registry.owner() {
            Custody::Ours
        } else if handle.local.is_none() || self.launcher.registry.is_alive(&handle.home) {
            Custody::Theirs
        } else {
            Custody::Abandoned
        }
    }

    fn addresses(&self) -> Vec<Url> {
        let addresses = self.launcher.registry.entries().into_iter().filter_map(|entry| entry.handle.local);
        addresses.flat_map(|address| [address.driver, address.socket]).collect()
    }

    async fn download_names(&self, handle: &Handle) -> Result<Vec<String>> {
        let entries = std::fs::read_dir(download_folder(handle)?).into_iter().flatten().flatten();
        Ok(entries.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    async fn download(&self, handle: &Handle, name: &str) -> Result<Bytes> {
        let path = download_folder(handle)?.join(name);
        files::check_size(tokio::fs::metadata(&path).await.map_err(unavailable)?.len())?;
        Ok(tokio::fs::read(path).await.map_err(unavailable)?.into())
    }

    async fn stage_upload(&self, handle: &Handle, name: &str, bytes: Bytes) -> Result<String> {
        let folder = handle.local.as_ref().ok_or(DriverError::Gone)?.folder.join(token::unique());
        tokio::fs::create_dir(&folder).await.map_err(unavailable)?;
        let path = folder.join(name);
        tokio::fs::write(&path, bytes).await.map_err(unavailable)?;
        Ok(path.to_string_lossy().into_owned())
    }
}

fn download_folder(handle: &Handle) -> Result<PathBuf, DriverError> {
    handle.download_folder().ok_or(DriverError::Gone)
}

fn unavailable(error: std::io::Error) -> Error {
    Error::DriverUnavailable(format!("a local browser's folder could not be used: {error}"))
}
