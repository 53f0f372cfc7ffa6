//! Starts one driver with one browser.

use super::{
    display::Display,
    guarded::{Guarded, NotStarted},
    programs::{self, Programs},
    registry::{Entry, Registry},
    unavailable,
};
use crate::{
    browsers::{Handle, LocalAddress, Started, no_browser},
    capabilities::{BrowserKind, Built, Host},
    config::Config,
    error::{Error, Result},
    token,
    webdriver::{self, Connections, Driver},
};
use std::{path::Path, time::Duration};
use tempfile::TempDir;
use url::Url;

const LAUNCH_TIMEOUT: Duration = Duration::from_secs(90);
/// chromedriver takes a free IPv6 port, and exits if the same IPv4 port is in use, as on a busy computer it often is.
const DRIVER_STARTS: usize = 8;

pub struct Launcher {
    pub client: reqwest::Client,
    pub programs: Programs,
    pub registry: Registry,
    pub display: Display,
}

/// Dropping it kills the driver and its browser, and then removes their folder.
pub struct Running {
    _driver: Guarded,
    pub folder: TempDir,
}

impl Launcher {
    pub fn new(config: &Config, data_dir: &Path) -> Result<Self> {
        let registry = Registry::join(data_dir).map_err(unavailable)?;
        Ok(Self {
            client: webdriver::client(Connections::Kept, false)?,
            programs: Programs::new(config),
            display: Display::new(registry.folder()),
            registry,
        })
    }

    pub async fn host(&self, browser: BrowserKind, version: Option<&str>) -> Result<Host> {
        let found = self.programs.find(browser).await?;
        if version.is_some() {
            programs::check_version(version, found.browser_version().await.as_deref())?;
        }
        Ok(Host::Local { root: rustix::process::geteuid().is_root(), binary: found.binary_to_send.clone() })
    }

    pub async fn launch(&self, built: &Built) -> Result<(Running, Started)> {
        // A short name, since Chrome puts a socket in here and a socket's path is at most 104 bytes.
        let folder =
            tempfile::Builder::new().prefix("").tempdir_in(self.registry.folder()).map_err(unavailable)?;
        let (process, url) = self.start_driver(built, folder.path()).await?;
        let running = Running { _driver: process, folder };

        let made =
            Driver::new(self.client.clone(), url.clone()).new_session(built.send(), LAUNCH_TIMEOUT).await;
        let made = made.map_err(|error| no_browser::explain(error, built))?;
        let reported = |key: &str| made.capabilities.get(key).and_then(|value| value.as_str());
        programs::check_version(built.version.as_deref(), reported("browserVersion"))?;
        let socket = reported("webSocketUrl").and_then(|url| Url::parse(&url.replacen("ws", "http", 1)).ok());
        let socket = socket.ok_or_else(|| {
            Error::DriverUnavailable("this driver has no WebDriver BiDi: upgrade it".into())
        })?;

        let pid =
            ["goog:processID", "moz:processID"].iter().find_map(|key| made.capabilities.get(*key)?.as_u64());
        let address = LocalAddress { driver: url, socket, folder: running.folder.path().into(), pid };
        let handle = Handle { id: made.session_id, home: self.registry.owner().into(), local: Some(address) };
        handle.download_folder().map_or(Ok(()), std::fs::create_dir).map_err(unavailable)?;
        let entry = Entry { handle: handle.clone(), browser: built.browser, in_use: false };
        entry.write(running.folder.path()).map_err(unavailable)?;
        Ok((running, Started { handle, capabilities: made.capabilities }))
    }

    async fn start_driver(&self, built: &Built, folder: &Path) -> Result<(Guarded, Url)> {
        let mut command = Guarded::command(&self.programs.find(built.browser).await?.driver);
        command.env("TMPDIR", folder);
        // In the C locale, as in a container or a service, Chrome on Linux can name no file outside ASCII.
        if cfg!(target_os = "linux") {
            command.env("LC_CTYPE", "C.UTF-8").env_remove("LC_ALL");
        }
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
        let mut starts = 1;
        let started = loop {
            match Guarded::start(&mut command, port).await {
                Err(NotStarted::Exited) if starts < DRIVER_STARTS => starts += 1,
                started => break started,
            }
        };
        let (driver, port) = started.map_err(|cause| {
            Error::DriverUnavailable(format!(
                "the driver for {} did not start: {cause}",
                built.browser.name()
            ))
        })?;
        Ok((driver, Url::parse(&format!("http://127.0.0.1:{port}/{path}")).map_err(Error::internal)?))
    }
}
