//! What a function's process keeps between calls: its clients, and the app that its settings describe.

use super::{monitor::MonitorFunction, sdk, settings::Settings};
use crate::{
    App, Runtime,
    blobs::S3,
    browsers::Grid,
    clock,
    config::{Config, ConfigError},
    http::{self, Function},
    records::DynamoDb,
    secrets::{Manager, Secrets},
};
use axum::Router;
use std::{sync::Arc, time::Duration};
use tokio::sync::Mutex;

const DEFAULT_SETTINGS_MAX_AGE: u64 = 300;
/// After a failed refresh, so that a sick Secrets Manager does not slow every call.
const REFRESH_RETRY_SECS: u64 = 30;

#[derive(Clone)]
pub struct Running {
    pub app: Arc<App>,
    pub router: Router,
}

pub struct Instance {
    parts: Parts,
    settings_max_age: u64,
    loaded: Mutex<Loaded>,
}

struct Parts {
    /// None for a function that serves no HTTP.
    function: Option<Function>,
    records: Arc<DynamoDb>,
    blobs: Arc<S3>,
    secrets: aws_sdk_secretsmanager::Client,
    secret_ids: Vec<String>,
}

struct Loaded {
    settings: Settings,
    running: Running,
    /// By the wall clock, which runs on while the process is frozen.
    refresh_at: u64,
}

impl Instance {
    pub async fn boot(function: Option<Function>) -> Result<Self, ConfigError> {
        let sdk = sdk::configure(variable)?;
        let secret_ids = variable("SETTINGS_SECRETS").unwrap_or_default();
        let parts = Parts {
            function,
            records: Arc::new(DynamoDb::new(&sdk, sdk::required(variable, "RECORDS_TABLE")?)),
            blobs: Arc::new(S3::new(&sdk, sdk::required(variable, "BLOBS_BUCKET")?)),
            secrets: aws_sdk_secretsmanager::Client::new(&sdk),
            secret_ids: secret_ids.split_terminator(',').map(|id| id.trim().to_owned()).collect(),
        };
        let settings_max_age = variable("SETTINGS_MAX_AGE")
            .map_or(Ok(DEFAULT_SETTINGS_MAX_AGE), |seconds| seconds.parse())
            .map_err(|_| ConfigError("SETTINGS_MAX_AGE must be a whole number of seconds".into()))?;
        let settings = parts.fetch_settings().await?;
        let running = parts.assemble(&settings)?;
        let refresh_at = clock::now_secs().saturating_add(settings_max_age);
        Ok(Self { parts, settings_max_age, loaded: Mutex::new(Loaded { settings, running, refresh_at }) })
    }

    /// Reads the settings again when they are old, so that a rotated token stops working on a warm instance too.
    pub async fn running(&self) -> Running {
        let mut loaded = self.loaded.lock().await;
        if clock::now_secs() >= loaded.refresh_at {
            let wait = match self.refresh(&mut loaded).await {
                Ok(()) => self.settings_max_age,
                Err(error) => {
                    tracing::error!(%error, "keeping the earlier settings");
                    self.settings_max_age.min(REFRESH_RETRY_SECS)
                }
            };
            loaded.refresh_at = clock::now_secs().saturating_add(wait);
        }
        loaded.running.clone()
    }

    async fn refresh(&self, loaded: &mut Loaded) -> Result<(), ConfigError> {
        let settings = self.parts.fetch_settings().await?;
        if settings != loaded.settings {
            loaded.running = self.parts.assemble(&settings)?;
            loaded.settings = settings;
        }
        Ok(())
    }
}

impl Parts {
    async fn fetch_settings(&self) -> Result<Settings, ConfigError> {
        Settings::fetch(&self.secrets, &self.secret_ids).await
    }

    fn assemble(&self, settings: &Settings) -> Result<Running, ConfigError> {
        let config = settings.config()?;
        let url = config
            .grid_url()?
            .ok_or_else(|| ConfigError("GRID_URL is not set, and a function has no local drivers".into()))?;
        if let Some(name) = missing_credential(&config, self.function) {
            return Err(ConfigError(format!("{name} is not set, and a function generates none")));
        }
        let open_timeout = Duration::from_secs(config.grid.open_timeout);
        let grid = Grid::new(url, open_timeout, Runtime::Function.connections())
            .map_err(|error| ConfigError(error.to_string()))?;
        let manager =
            config.secrets.prefix.clone().map(|prefix| Manager { client: self.secrets.clone(), prefix });
        let secrets = Secrets::new(&config).and(manager);
        let app = App::new(
            config,
            self.records.clone(),
            self.blobs.clone(),
            Arc::new(grid),
            secrets,
            Runtime::Function,
        );
        if let Some(name) = variable("MONITOR_FUNCTION") {
            app.monitor.get_or_init(|| Box::new(MonitorFunction(name)));
        }
        Ok(Running { router: http::router(&app, |function| Some(function) == self.function), app })
    }
}

/// Every function needs the link key, since none can scrub a workspace's typed secrets without it.
fn missing_credential(config: &Config, function: Option<Function>) -> Option<&'static str> {
    let token = function.map(|function| match function {
        Function::Admin | Function::AdminRow => ("ADMIN_TOKEN", &config.admin.token),
        _ => ("AUTH_TOKEN", &config.auth.token),
    });
    let mut needed = token.into_iter().chain([("LINK_KEY", &config.link_key)]);
    needed.find(|(_, value)| value.is_none()).map(|(name, _)| name)
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
