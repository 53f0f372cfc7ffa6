//! A child process that cannot outlive us, even when we are killed.

use crate::config;
use rustix::process::{Pid, Signal, kill_process_group};
use std::{io, path::Path, process::Stdio, time::Duration};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

/// Runs the program beside a watcher that reads a pipe from us. However we end, the pipe closes, and the watcher kills
/// the process group: the program and all that it started. Unlike a parent-death signal, this also works on macOS.
const WATCHER: &str = r#"exec 3<&0; (read -r _ <&3; kill -KILL 0) >/dev/null & exec "$@" </dev/null 3<&-"#;
const START_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum NotStarted {
    #[error("it exited at once; run `gridwright doctor`")]
    Exited,
    #[error("it took over {} s", START_TIMEOUT.as_secs())]
    TimedOut,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Guarded {
    child: Child,
}

impl Guarded {
    pub fn command(program: &Path) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHER, "gridwright"]).arg(program).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // A browser has no use for our tokens.
        for key in config::keys() {
            command.env_remove(key.variable());
        }
        command
    }

    /// Waits for the line of output in which `ready` finds what the program announces.
    pub async fn start<T>(
        command: &mut Command,
        ready: impl Fn(&str) -> Option<T>,
    ) -> Result<(Self, T), NotStarted> {
        let mut guarded = Self { child: command.spawn()? };
        let mut lines = BufReader::new(guarded.child.stdout.take().ok_or(NotStarted::Exited)?).lines();
        let announcement = async {
            while let Ok(Some(line)) = lines.next_line().await {
                if let Some(announced) = ready(&line) {
                    return Ok(announced);
                }
            }
            Err(NotStarted::Exited)
        };
        let announced =
            tokio::time::timeout(START_TIMEOUT, announcement).await.map_err(|_| NotStarted::TimedOut)??;
        // A full pipe would block the program.
        tokio::spawn(async move { tokio::io::copy(&mut lines.into_inner(), &mut tokio::io::sink()).await });
        Ok((guarded, announced))
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id as i32)) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
