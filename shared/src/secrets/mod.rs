//! Values that an agent types by name, and that no reply shows.

mod folders;
#[cfg(feature = "aws")]
mod manager;
mod otp;
mod redact;
pub mod routes;
mod secret;
pub mod typed;

#[cfg(feature = "aws")]
pub use manager::Manager;
pub use redact::Redactor;
pub use secret::{Listed, MAX_VALUE_BYTES, Secret, Typeable};

use crate::{
    access::Caller,
    config::Config,
    error::{Error, Result},
    text::head,
};
use async_trait::async_trait;
use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const READ_AT_ONCE: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SecretRef {
    pub name: String,
    pub key: String,
}

impl SecretRef {
    pub fn placeholder(&self) -> String {
        format!("[secret:{}/{}]", self.name, self.key)
    }
}

/// Where secrets are kept. Each is read afresh when it is typed, so a rotation takes effect at once.
#[async_trait]
pub trait Source: Send + Sync {
    async fn names(&self) -> Result<Vec<String>>;

    async fn read(&self, name: &str) -> Result<Option<Secret>>;
}

/// The sources, of which the first that has a name wins.
pub struct Secrets {
    sources: Vec<Box<dyn Source>>,
    redactors: typed::Cache,
}

impl Secrets {
    /// From the folders of `secrets.dirs`.
    pub fn new(config: &Config) -> Self {
        let paths = config.secrets.dirs.iter().flat_map(std::env::split_paths);
        let folders = paths.filter(|path| !path.as_os_str().is_empty()).map(folders::Folder);
        Self {
            sources: folders.map(|folder| Box::new(folder) as _).collect(),
            redactors: typed::Cache::default(),
        }
    }

    pub fn and(mut self, source: Option<impl Source + 'static>) -> Self {
        self.sources.extend(source.map(|source| Box::new(source) as _));
        self
    }

    pub fn has_sources(&self) -> bool {
        !self.sources.is_empty()
    }

    /// Those that the caller is granted, by name.
    pub async fn list(&self, caller: &Caller) -> Result<Vec<Listed>> {
        let mut names = BTreeSet::new();
        for source in &self.sources {
            names.extend(source.names().await?.into_iter().filter(|name| caller.may_use_secret(name)));
        }
        let reads = stream::iter(names).map(|name| async move { self.read(&name).await });
        let secrets: Vec<Option<Secret>> = reads.buffered(READ_AT_ONCE).try_collect().await?;
        Ok(secrets.into_iter().flatten().map(Secret::into_listed).collect())
    }

    /// What to type now for a caller, and where it may go.
    pub async fn typeable(&self, caller: &Caller, wanted: &SecretRef) -> Result<Typeable> {
        caller.check_secret(&wanted.name)?;
        let advice = if self.has_sources() {
            "secret://secrets lists them"
        } else {
            "this server has none, since secrets.dirs is not set"
        };
        let missing = || Error::NotFound(format!("there is no secret {}: {advice}", head(&wanted.name, 100)));
        self.read(&wanted.name).await?.ok_or_else(missing)?.typeable(&wanted.key)
    }

    async fn read(&self, name: &str) -> Result<Option<Secret>> {
        for source in &self.sources {
            if let Some(secret) = source.read(name).await? {
                return Ok(Some(secret));
            }
        }
        Ok(None)
    }
}

fn unavailable(cause: impl ToString) -> Error {
    Error::Store { store: "secret store", cause: cause.to_string() }
}
