//! The browsers seam: a Selenium Grid, or drivers on this computer.

mod echoes;
mod grid;
mod listing;
#[cfg(feature = "local")]
mod local;
mod no_browser;

pub use grid::Grid;
pub use listing::{Listing, Node, Slot};
#[cfg(feature = "local")]
pub use local::LocalDrivers;

use crate::{
    bidi::{self, Bidi},
    capabilities::{BrowserKind, Built, Host},
    error::Result,
    schema::Object,
    webdriver::{DriverError, Session, SessionId},
};
use async_trait::async_trait;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::{path::PathBuf, sync::Arc};
use url::Url;

/// What any process needs in order to reach a running browser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handle {
    pub id: SessionId,
    /// Which Grid, or which local process, made it.
    pub home: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub local: Option<LocalAddress>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LocalAddress {
    pub driver: Url,
    pub socket: Url,
    /// Holds the profile, downloads and uploads.
    pub folder: PathBuf,
    /// The browser's.
    #[serde(default)]
    pub pid: Option<u64>,
}

impl Handle {
    /// Whether this computer's `/proc`, if it has one, shows the browser alive and waiting for work.
    pub fn is_seen_running(&self) -> bool {
        let pid = self.local.as_ref().and_then(|local| local.pid);
        let stat = pid.and_then(|pid| std::fs::read_to_string(format!("/proc/{pid}/stat")).ok());
        // The state follows the name, which is in brackets. A killed process may still be shown as running.
        stat.is_some_and(|stat| stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('S')))
    }

    /// Where a local browser must be told to put downloads. A Grid chooses for itself.
    pub fn download_folder(&self) -> Option<PathBuf> {
        self.local.as_ref().map(|local| local.folder.join("downloads"))
    }
}

pub struct Started {
    pub handle: Handle,
    /// As the browser reported them.
    pub capabilities: Object,
}

/// Whose reaper looks after a browser, when several servers share the records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Custody {
    Ours,
    Theirs,
    /// Its process has died, and the browser with it.
    Abandoned,
}

#[async_trait]
pub trait Browsers: Send + Sync {
    /// Where such a browser would run. Refuses what can be known to fail, before the held browser is ended.
    async fn host(&self, browser: BrowserKind, version: Option<&str>) -> Result<Host>;

    /// Dropping the future withdraws the request.
    async fn open(&self, built: &Built) -> Result<Started>;

    fn session(&self, handle: &Handle) -> Result<Session, DriverError>;

    async fn ping(&self, handle: &Handle) -> Result<(), DriverError>;

    async fn quit(&self, handle: &Handle) -> Result<(), DriverError>;

    /// Keeps no browser alive. A large Grid's may be some seconds old: see [`Listing::is_live`].
    async fn listing(&self) -> Result<Arc<Listing>>;

    /// How many requests for a browser are waiting, where that is known.
    async fn queued(&self) -> Option<usize> {
        None
    }

    fn custody(&self, handle: &Handle) -> Custody;

    /// The Grid's or the drivers' own addresses, which no page may be sent to.
    fn addresses(&self) -> Vec<Url>;

    /// The names in the browser's download folder, partial files included.
    async fn download_names(&self, handle: &Handle) -> Result<Vec<String>>;

    async fn download(&self, handle: &Handle, name: &str) -> Result<Bytes>;

    /// Puts a file where the browser can read it, and gives its path there. `name` must be a clean file name.
    async fn stage_upload(&self, handle: &Handle, name: &str, bytes: Bytes) -> Result<String>;
}

impl dyn Browsers {
    /// Like a ping, but also finds a browser that has died behind a driver that has not noticed.
    pub async fn probe(&self, handle: &Handle) -> Result<(), DriverError> {
        self.ping(handle).await?;
        let session = self.session(handle)?;
        if let Ok(socket) = Bidi::connect(&session).await {
            let is_alive = bidi::answers(&socket).await;
            socket.close().await;
            if is_alive {
                return Ok(());
            }
        }
        session.count_tabs().await
    }
}
