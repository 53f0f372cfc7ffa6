//! Finds a browser's driver: in a setting, on PATH, or by Selenium Manager.

use crate::{
    capabilities::BrowserKind,
    config::{Config, Local},
    error::{Error, Result},
    schema::Object,
};
use serde_json::Value;
use std::path::PathBuf;
use tokio::{process::Command, sync::OnceCell};

const CHROME_BINARIES: [&str; 6] = [
    "chrome",
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const FIREFOX_BINARIES: [&str; 3] =
    ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

pub struct Programs {
    settings: Local,
    capabilities: Object,
    chrome: OnceCell<Found>,
    firefox: OnceCell<Found>,
}

pub struct Found {
    pub driver: PathBuf,
    binary: Option<PathBuf>,
    /// Set when the driver would not find the browser by itself.
    pub binary_to_send: Option<String>,
}

impl Programs {
    pub fn new(config: &Config) -> Self {
        let (settings, capabilities) = (config.local.clone(), config.session.capabilities.clone());
        Self { settings, capabilities, chrome: OnceCell::new(), firefox: OnceCell::new() }
    }

    pub async fn find(&self, browser: BrowserKind) -> Result<&Found> {
        let (found, name, setting, binaries) = match browser {
            BrowserKind::Chrome => {
                (&self.chrome, "chromedriver", &self.settings.chromedriver, &CHROME_BINARIES[..])
            }
            BrowserKind::Firefox => {
                (&self.firefox, "geckodriver", &self.settings.geckodriver, &FIREFOX_BINARIES[..])
            }
        };
        found
            .get_or_try_init(async || {
                let (driver, binary_to_send) =
                    match (setting, which::which(setting.clone().unwrap_or(name.into()))) {
                        (_, Ok(driver)) => (driver, None),
                        (Some(_), Err(_)) => {
                            return Err(Error::DriverUnavailable(format!("local.{name} is not a program")));
                        }
                        (None, Err(_)) => self.ask_selenium_manager(browser).await.ok_or_else(|| {
                            Error::DriverUnavailable(format!(
                                "{name} was not found: install it and {}, or set local.{name}, or grid.url",
                                browser.name()
                            ))
                        })?,
                    };
                let configured =
                    self.capabilities.get(browser.vendor_block()).and_then(|block| block["binary"].as_str());
                let named = configured.or(binary_to_send.as_deref()).map(PathBuf::from);
                let binary = named.or_else(|| binaries.iter().find_map(|name| which::which(name).ok()));
                Ok(Found { driver, binary, binary_to_send })
            })
            .await
    }

    async fn ask_selenium_manager(&self, browser: BrowserKind) -> Option<(PathBuf, Option<String>)> {
        let mut manager =
            Command::new(self.settings.selenium_manager.clone().unwrap_or("selenium-manager".into()));
        let output = manager
            .args(["--browser", browser.name(), "--output", "json", "--avoid-stats"])
            .output()
            .await
            .ok()?;
        let reply: Value = serde_json::from_slice(&output.stdout).ok()?;
        let path =
            |key: &str| reply["result"][key].as_str().filter(|path| !path.is_empty()).map(String::from);
        Some((path("driver_path")?.into(), path("browser_path")))
    }
}

impl Found {
    /// Asked afresh each time, since browsers update themselves.
    pub async fn browser_version(&self) -> Option<String> {
        let output = Command::new(self.binary.as_ref()?).arg("--version").output().await.ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        text.split_whitespace()
            .find(|word| word.starts_with(|first: char| first.is_ascii_digit()))
            .map(String::from)
    }
}

/// `156` and `156.0` both match `156.0.8078.73`.
pub fn check_version(asked: Option<&str>, installed: Option<&str>) -> Result<()> {
    match asked.zip(installed) {
        Some((asked, installed)) if !format!("{installed}.").starts_with(&format!("{asked}.")) => {
            Err(Error::VersionNotInstalled { asked: asked.into(), installed: installed.into() })
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_matches_by_whole_parts() {
        let matches = |asked| check_version(Some(asked), Some("156.0.8078.73")).is_ok();
        assert_eq!(
            ["156", "156.0", "156.0.8078.73", "15", "157"].map(matches),
            [true, true, true, false, false]
        );
    }
}
