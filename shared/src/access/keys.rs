//! Keys: a credential for each agent, stored hashed and shown once.

use super::{Caller, Grants, caller::matches_any};
use crate::{
    App, clock,
    config::Secret,
    error::{Error, Result},
    records::{Condition, Content, Key},
    token,
    workspace::WorkspaceName,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{collections::HashMap, sync::Arc};

/// A key is `gwk_<id>_<secret>`.
pub(super) const PREFIX: &str = "gwk_";
const PARTITION: &str = "keys";
/// A revoked key must stop within 30 s on every instance.
const CACHE_SECS: u64 = 20;
const MAX_PATTERNS: usize = 100;
const MAX_TEXT_BYTES: usize = 128;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub name: String,
    #[serde(flatten)]
    pub grants: Grants,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub created: u64,
    #[serde(flatten)]
    pub draft: Draft,
}

#[derive(Serialize)]
pub struct Minted {
    /// The only time that it is shown.
    pub key: String,
    #[serde(flatten)]
    pub listed: Listed,
}

#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    hash: String,
    #[serde(flatten)]
    listed: Listed,
}

/// Keys by id, each with when it was read. By the wall clock, since a function's process is frozen between calls.
#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, (u64, Stored)>>);

impl Cache {
    fn entries(&self) -> MutexGuard<'_, HashMap<String, (u64, Stored)>> {
        self.0.lock()
    }
}

pub async fn mint(app: &App, draft: Draft) -> Result<Minted> {
    check(&draft)?;
    let listed = Listed { id: token::unique(), created: clock::now_secs(), draft };
    let key = format!("{PREFIX}{}_{}", listed.id, token::secret());
    let stored = Stored { hash: hash(&key), listed };
    app.records.put(&Key::new(PARTITION, &stored.listed.id), Content::new(&stored, None)?).await?;
    Ok(Minted { key, listed: stored.listed })
}

/// Newest first.
pub async fn list(app: &App) -> Result<Vec<Listed>> {
    let items = app.records.query_all(PARTITION, "").await?;
    let mut keys: Vec<Listed> =
        items.iter().filter_map(|item| item.read().transpose()).collect::<Result<_>>()?;
    keys.sort_by_key(|key| std::cmp::Reverse(key.created));
    Ok(keys)
}

pub async fn revoke(app: &App, id: &str) -> Result<()> {
    read(app, id).await?.ok_or_else(|| Error::NotFound("there is no such key".into()))?;
    app.records.delete(&Key::new(PARTITION, id), Condition::Always).await?;
    app.credentials.keys.entries().remove(id);
    Ok(())
}

pub(super) async fn authenticate(app: &App, offered: &str) -> Result<Caller> {
    let (id, now) = (offered.split('_').nth(1).unwrap_or_default(), clock::now_secs());
    let cached = app.credentials.keys.entries().get(id).filter(|(at, _)| now < at + CACHE_SECS).cloned();
    let stored = match cached {
        Some((_, stored)) => stored,
        None => {
            let stored = read(app, id).await?.ok_or(Error::Unauthorized)?;
            app.credentials.keys.entries().insert(id.into(), (now, stored.clone()));
            stored
        }
    };
    if !Secret::from(stored.hash).matches(&hash(offered)) {
        return Err(Error::Unauthorized);
    }
    let Draft { name, grants } = stored.listed.draft;
    Ok(Caller {
        who: format!("key:{name}"),
        id: format!("key:{id}"),
        is_subject: false,
        grants: Some(Arc::new(grants)),
    })
}

async fn read(app: &App, id: &str) -> Result<Option<Stored>> {
    if id.is_empty() || id.len() > MAX_TEXT_BYTES {
        return Ok(None);
    }
    app.records.read(&Key::new(PARTITION, id)).await
}

/// A key is random and long, so a slow hash would add nothing.
fn hash(key: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(key))
}

fn check(Draft { name, grants }: &Draft) -> Result<()> {
    if name.len() > MAX_TEXT_BYTES || name.contains(char::is_control) {
        return Err(Error::invalid(format!("name must be one line of at most {MAX_TEXT_BYTES} bytes")));
    }
    if !(1..=MAX_PATTERNS).contains(&grants.workspaces.len()) {
        return Err(Error::invalid(format!(
            "workspaces must hold 1 to {MAX_PATTERNS} patterns, such as shop-*"
        )));
    }
    if grants.secrets.len() > MAX_PATTERNS
        || grants.secrets.iter().any(|secret| secret.len() > MAX_TEXT_BYTES)
    {
        return Err(Error::invalid(format!(
            "secrets must hold at most {MAX_PATTERNS} names of {MAX_TEXT_BYTES} bytes"
        )));
    }
    if let Some(at) =
        grants.workspaces.iter().position(|pattern| WorkspaceName::parse(&pattern.replace('*', "x")).is_err())
    {
        return Err(Error::invalid(format!(
            "workspaces[{at}] must be a workspace's name, with * for any characters"
        )));
    }
    match &grants.default_workspace {
        Some(name) if WorkspaceName::parse(name).is_err() || !matches_any(&grants.workspaces, name) => {
            Err(Error::invalid("default_workspace must be a name that matches one of workspaces"))
        }
        _ => Ok(()),
    }
}
