//! MCP over stdio, for one client and one workspace.

use super::{BootError, DataDir, run_until_stopped};
use crate::{
    App,
    call::Connection,
    mcp::Server,
    token,
    workspace::{Workspace, WorkspaceName, reaper},
};
use rmcp::ServiceExt;
use std::{
    fs::{self, File, TryLockError},
    io,
    sync::Arc,
};

pub async fn serve_stdio(app: &Arc<App>, data_dir: &DataDir, named: Option<&str>) -> Result<(), BootError> {
    let (name, _claim) = match named {
        Some(name) => (WorkspaceName::parse(name)?, None),
        None => claim_name(data_dir).map(|(name, claim)| (name, Some(claim)))?,
    };
    let server = Server::over_stdio(app.clone(), Connection::direct("stdio", name.clone()));
    let serve = async {
        // A client that leaves before it has said anything is no fault of ours.
        if let Ok(running) = server.serve(rmcp::transport::io::stdio_pipes()).await {
            let _ = running.waiting().await;
        }
    };
    run_until_stopped(app, serve).await?;
    Ok(reaper::put_away(&Workspace::new(app, name)).await?)
}

/// The working directory's name and a mark of its path, so that two projects called `app` do not share a sign-in. While
/// a running process holds that name, the next gets `-2`.
fn claim_name(data_dir: &DataDir) -> io::Result<(WorkspaceName, File)> {
    let (directory, claims) = (std::env::current_dir()?, data_dir.path().join("names"));
    fs::create_dir_all(&claims)?;
    let stem = directory.file_name().unwrap_or_default().to_string_lossy();
    let mark = token::fingerprint(&directory.to_string_lossy()).replace(['-', '_'], "0").to_lowercase();
    let mut number = 1;
    loop {
        let suffix =
            if number == 1 { format!("-{}", &mark[..4]) } else { format!("-{}-{number}", &mark[..4]) };
        let name = WorkspaceName::made_from(&stem, &suffix);
        let claim = File::create(claims.join(name.folder()))?;
        match claim.try_lock() {
            Ok(()) => return Ok((name, claim)),
            Err(TryLockError::WouldBlock) => number += 1,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}
