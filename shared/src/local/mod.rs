//! gridwright in one process: SQLite, a folder, and local drivers or a Grid.

mod data_dir;
pub mod doctor;
mod run_file;
mod stdio;

pub use data_dir::DataDir;
pub use run_file::{RunOptions, run_file};
pub use stdio::serve_stdio;

use crate::{
    App, Runtime,
    blobs::Folder,
    browsers::{Browsers, Grid, LocalDrivers},
    clock,
    config::{Config, ConfigError},
    error::Result,
    files,
    records::Sqlite,
    secrets::Secrets,
    site_data,
    webdriver::Connections,
    workspace::reaper,
};
use std::{sync::Arc, time::Duration};
use tokio::signal::unix::{SignalKind, signal};
use url::Url;

const PURGE_EVERY_SECS: u64 = 3600;
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

/// Why the process cannot start.
pub type BootError = Box<dyn std::error::Error + Send + Sync>;

pub fn app(config: Config, data_dir: &DataDir, listener: Option<Url>) -> Result<Arc<App>, BootError> {
    let records = Arc::new(Sqlite::open(&data_dir.path().join("records.db"))?);
    let blobs = Arc::new(Folder::new(data_dir.path().join("blobs")));
    let browsers: Arc<dyn Browsers> = match grid(&config)? {
        Some(grid) => Arc::new(grid),
        None => {
            let (drivers, config) = (Arc::new(LocalDrivers::new(&config, data_dir.path())?), config.clone());
            let ordering = drivers.clone();
            tokio::spawn(async move { ordering.order_first_spare(&config).await });
            drivers
        }
    };
    let secrets = Secrets::new(&config);
    Ok(App::new(config, records, blobs, browsers, secrets, Runtime::Local(listener)))
}

fn grid(config: &Config) -> Result<Option<Grid>, ConfigError> {
    let open_timeout = Duration::from_secs(config.grid.open_timeout);
    let grid = config.grid_url()?.map(|url| Grid::new(url, open_timeout, Connections::Kept));
    grid.transpose().map_err(|error| ConfigError(format!("grid.url: {error}")))
}

/// Runs `serve` with the reaper beside it until it ends or the process is told to stop. Then lets running calls finish,
/// and puts away the browsers that would die with the process.
pub async fn run_until_stopped<T>(
    app: &Arc<App>,
    serve: impl Future<Output = T>,
) -> Result<Option<T>, BootError> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let reaper = tokio::spawn(reap_for_ever(app.clone()));
    let ended = tokio::select! {
        ended = serve => Some(ended),
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    reaper.abort();
    app.tasks.close();
    let _ = tokio::time::timeout(SHUTDOWN_GRACE, app.tasks.wait()).await;
    let _ =
        tokio::time::timeout(SHUTDOWN_GRACE + site_data::SNAPSHOT_TIMEOUT, reaper::put_away_local(app)).await;
    Ok(ended)
}

async fn reap_for_ever(app: Arc<App>) {
    let mut next_purge = 0;
    loop {
        // A task of its own, so that stopping the process does not drop it while it holds a lease.
        let sweeping = app.clone();
        match app.tasks.spawn(async move { reaper::sweep(&sweeping).await }).await {
            Ok(Ok(swept)) if swept.reaped + swept.lost + swept.failed > 0 => {
                tracing::info!(reaped = swept.reaped, lost = swept.lost, failed = swept.failed, "sweep");
            }
            Ok(Err(error)) => tracing::warn!(code = error.code(), "the sweep failed"),
            _ => {}
        }
        if clock::now_secs() >= next_purge {
            next_purge = clock::now_secs() + PURGE_EVERY_SECS.min(app.config.files.ttl);
            if let Err(error) = purge(&app).await {
                tracing::warn!(code = error.code(), "expired records and files were not removed");
            }
        }
        tokio::time::sleep(Duration::from_secs(app.config.reaper.interval)).await;
    }
}

/// What DynamoDB's TTL and S3's lifecycle rule do on AWS.
async fn purge(app: &App) -> Result<()> {
    app.records.purge().await?;
    app.blobs.purge(files::EXPIRING, clock::now_secs().saturating_sub(app.config.files.ttl)).await
}
