//! A virtual display for headful browsers on a computer that has none.

use super::guarded::Guarded;
use crate::error::{Error, Result};
use std::path::{Path, PathBuf};
use tokio::sync::Mutex;
use uuid::Uuid;

pub struct Display {
    authority: PathBuf,
    xvfb: Mutex<Option<(Guarded, u16)>>,
}

impl Display {
    pub fn new(folder: &Path) -> Self {
        Self { authority: folder.join("Xauthority"), xvfb: Mutex::default() }
    }

    /// Whether windows go to an Xvfb of ours, where nobody sees them.
    pub fn is_virtual(&self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        !(cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
    }

    /// What a browser's environment needs in order to open a window. Starts Xvfb on first use.
    pub async fn variables(&self) -> Result<Vec<(&'static str, String)>> {
        if !self.is_virtual() {
            return Ok(Vec::new());
        }
        let mut xvfb = self.xvfb.lock().await;
        xvfb.take_if(|(process, _)| process.has_exited());
        let number = match &*xvfb {
            Some((_, number)) => *number,
            None => xvfb.insert(self.start().await.map_err(no_display)?).1,
        };
        Ok(vec![
            ("DISPLAY", format!(":{number}")),
            ("XAUTHORITY", self.authority.to_string_lossy().into_owned()),
        ])
    }

    async fn start(&self) -> Result<(Guarded, u16), String> {
        let program = which::which("Xvfb").map_err(|_| "it is not on PATH")?;
        std::fs::write(&self.authority, authority_entry()).map_err(|error| error.to_string())?;
        let mut command = Guarded::command(&program);
        command.args(["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]);
        command.arg("-auth").arg(&self.authority);
        Guarded::start(&mut command, |line| line.trim().parse().ok()).await.map_err(|cause| cause.to_string())
    }
}

/// A random cookie for any address and display, so that this computer's other users cannot watch the screen.
fn authority_entry() -> Vec<u8> {
    let cookie = Uuid::new_v4();
    let fields: [&[u8]; 4] = [b"", b"", b"MIT-MAGIC-COOKIE-1", cookie.as_bytes()];
    let mut entry = vec![0xFF, 0xFF];
    for field in fields {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    entry
}

fn no_display(cause: String) -> Error {
    Error::DriverUnavailable(format!(
        "there is no display, and Xvfb did not start ({cause}): install xvfb, or pass headless=true, which needs none"
    ))
}
