//! Browsers from chromedriver and geckodriver on this computer, one driver for each.

mod display;
mod guarded;
mod programs;
mod registry;

use super::{
    Browsers, Custody, Handle, Listing, LocalAddress, Node, Slot, Started,
    listing::{Occupant, Stereotype},
    no_browser,
};
use crate::{
    capabilities::{BrowserKind, Built, Host},
    config::Config,
    error::{Error, Result},
    files, token,
    webdriver::{self, Connections, Driver, DriverError, Session, SessionId},
};
use async_trait::async_trait;
use bytes::Bytes;
use display::Display;
use guarded::Guarded;
use programs::Programs;
use registry::{Entry, Registry};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tempfile::TempDir;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

const LAUNCH_TIMEOUT: Duration = Duration::from_secs(90);

pub struct LocalDrivers {
    client: reqwest::Client,
    programs: Programs,
    registry: Registry,
    display: Display,
    max_browsers: usize,
    slots: Arc<Semaphore>,
    running: Mutex<HashMap<SessionId, Running>>,
}

/// Dropping it kills the driver and its browser, removes their folder, and frees the slot, in that order.
struct Running {
    _driver: Guarded,
    folder: TempDir,
    _slot: OwnedSemaphorePermit,
}

impl LocalDrivers {
    pub fn new(config: &Config, data_dir: &Path) -> Result<Self> {
        let registry = Registry::join(data_dir).map_err(unavailable)?;
        Ok(Self {
            client: webdriver::client(Connections::Kept, false)?,
            programs: Programs::new(config),
            display: Display::new(registry.folder()),
            registry,
            max_browsers: config.local.max_browsers,
            slots: Arc::new(Semaphore::new(config.local.max_browsers.min(Semaphore::MAX_PERMITS))),
            running: Mutex::default(),
        })
    }

    /// Checks what a headful browser needs too, and gives the driver's path.
    pub async fn inspect(&self, browser: BrowserKind) -> Result<&Path> {
        self.display.variables().await?;
        Ok(&self.programs.find(browser).await?.driver)
    }

    /// Forgets, and so stops, the drivers whose browser another process has quit.
    fn running(&self) -> MutexGuard<'_, HashMap<SessionId, Running>> {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        running.retain(|_, each| Entry::exists(each.folder.path()));
        running
    }

    async fn start_driver(&self, built: &Built, folder: &Path) -> Result<(Guarded, Url)> {
        let mut command = Guarded::command(&self.programs.find(built.browser).await?.driver);
        command.env("TMPDIR", folder);
        if !built.headless {
            command.envs(self.display.variables().await?);
        }
        // Any page can reach the driver's port. geckodriver refuses a page's Origin; chromedriver gets a secret path.
        let (path, announcement) = match built.browser {
            BrowserKind::Chrome => {
                let path = token::secret();
                command.args(["--port=0", &format!("--url-base={path}")]);
                (path, "successfully on port ")
            }
            BrowserKind::Firefox => {
                command.args(["--port=0", "--websocket-port=0"]);
                (String::new(), "Listening on 127.0.0.1:")
            }
        };
        let port = |line: &str| line.split_once(announcement)?.1.trim_end_matches('.').parse::<u16>().ok();
        let (driver, port) = Guarded::start(command, port).await.map_err(|cause| {
            Error::DriverUnavailable(format!(
                "the driver for {} did not start: {cause}",
                built.browser.name()
            ))
        })?;
        Ok((driver, Url::parse(&format!("http://127.0.0.1:{port}/{path}")).map_err(Error::internal)?))
    }
}

#[async_trait]
impl Browsers for LocalDrivers {
    async fn host(&self, browser: BrowserKind, version: Option<&str>) -> Result<Host> {
        let found = self.programs.find(browser).await?;
        if version.is_some() {
            programs::check_version(version, found.browser_version().await.as_deref())?;
        }
        Ok(Host::Local { root: rustix::process::geteuid().is_root(), binary: found.binary_to_send.clone() })
    }

    async fn open(&self, built: &Built) -> Result<Started> {
        drop(self.running());
        let slot =
            self.slots.clone().try_acquire_owned().map_err(|_| Error::TooManyBrowsers(self.max_browsers))?;
        // A short name, since Chrome puts a socket in here and a socket's path is at most 104 bytes.
        let folder =
            tempfile::Builder::new().prefix("").tempdir_in(self.registry.folder()).map_err(unavailable)?;
        let (process, url) = self.start_driver(built, folder.path()).await?;
        let running = Running { _driver: process, folder, _slot: slot };

        let made =
            Driver::new(self.client.clone(), url.clone()).new_session(built.send(), LAUNCH_TIMEOUT).await;
        let made = made.map_err(|error| no_browser::explain(error, built))?;
        let reported = |key: &str| made.capabilities.get(key).and_then(|value| value.as_str());
        programs::check_version(built.version.as_deref(), reported("browserVersion"))?;
        let socket = reported("webSocketUrl").and_then(|url| Url::parse(&url.replacen("ws", "http", 1)).ok());
        let socket = socket.ok_or_else(|| {
            Error::DriverUnavailable("this driver has no WebDriver BiDi: upgrade it".into())
        })?;

        let address = LocalAddress { driver: url, socket, folder: running.folder.path().into() };
        let handle = Handle { id: made.session_id, home: self.registry.owner().into(), local: Some(address) };
        std::fs::create_dir(download_folder(&handle)?).map_err(unavailable)?;
        Entry { handle: handle.clone(), browser: built.browser }
            .write(running.folder.path())
            .map_err(unavailable)?;
        self.running().insert(handle.id.clone(), running);
        Ok(Started { handle, capabilities: made.capabilities })
    }

    fn session(&self, handle: &Handle) -> Result<Session, DriverError> {
        // Once its process is dead, the driver's port may be anybody's.
        let address = handle
            .local
            .as_ref()
            .filter(|_| self.custody(handle) != Custody::Abandoned)
            .ok_or(DriverError::Gone)?;
        Ok(Driver::new(self.client.clone(), address.driver.clone())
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

    async fn listing(&self) -> Result<Listing> {
        drop(self.running());
        let slot = |entry: Entry| Slot {
            stereotype: Stereotype { browser_name: entry.browser.name().into(), browser_version: None },
            session: Some(Occupant { session_id: entry.handle.id }),
        };
        let slots = self.registry.entries().into_iter().map(slot).collect();
        let node = Node {
            uri: "local".into(),
            availability: "UP".into(),
            max_sessions: self.max_browsers,
            session_timeout: None,
            slots,
        };
        Ok(Listing { nodes: vec![node] })
    }

    fn custody(&self, handle: &Handle) -> Custody {
        if handle.home == self.registry.owner() {
            Custody::Ours
        } else if handle.local.is_none() || self.registry.is_alive(&handle.home) {
            Custody::Theirs
        } else {
            Custody::Abandoned
        }
    }

    fn addresses(&self) -> Vec<Url> {
        let addresses = self.registry.entries().into_iter().filter_map(|entry| entry.handle.local);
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
