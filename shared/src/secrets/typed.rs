//! The record of what has been typed in a workspace, which is what gets scrubbed there.
//!
//! It keeps each value, sealed, rather than only its name: a page may go on showing a value that has since been
//! rotated or deleted, and the reaper needs no right to read secrets.

use super::{Redactor, SecretRef, Typeable};
use crate::{
    error::{Error, Result},
    records::{Condition, Content, Item},
    seal::Seal,
    token,
    workspace::Workspace,
};
use parking_lot::{Mutex, MutexGuard};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, sync::Arc};

pub const ITEM: &str = "typed";
/// A record holds 400 KB.
const MAX_BYTES: usize = 256 << 10;
/// Older codes are of no use to anyone.
const CODES_KEPT: usize = 20;
const CACHED: usize = 256;

/// The secrets typed in a workspace at one moment.
#[derive(Clone)]
pub struct Typed {
    /// The workspace's state holds it, so a call can tell that it needs no read.
    pub version: String,
    pub redactor: Arc<Redactor>,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    version: String,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    secret: SecretRef,
    is_code: bool,
    /// Sealed in the store, and plain in an open record.
    value: String,
}

/// Redactors by version. A version's content never changes, so nothing here goes stale.
#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, Arc<Redactor>>>);

fn cache(workspace: &Workspace) -> MutexGuard<'_, HashMap<String, Arc<Redactor>>> {
    workspace.app.secrets.redactors.0.lock()
}

pub fn cached(workspace: &Workspace, version: &str) -> Option<Typed> {
    Some(Typed { version: version.into(), redactor: cache(workspace).get(version)?.clone() })
}

/// None if nothing was ever typed there.
pub async fn read(workspace: &Workspace) -> Result<Option<Typed>> {
    let Some(item) = workspace.app.records.get(&workspace.key(ITEM)).await? else { return Ok(None) };
    let Some(mut record) = item.read::<Record>()? else { return Ok(None) };
    if let Some(typed) = cached(workspace, &record.version) {
        return Ok(Some(typed));
    }
    if record.open(workspace).await? {
        // For the functions that may not read secrets. If this fails, the next process to read it tries again.
        let content =
            Content::new(&record.sealed(workspace)?, item.content.and_then(|content| content.expires))?;
        let _ = workspace.app.records.write(&item.key, content.into(), Condition::Stamp(item.stamp)).await;
    }
    Ok(Some(record.compile(workspace)))
}

/// Must succeed before the value goes to the page.
pub async fn add(workspace: &Workspace, secret: &SecretRef, typeable: &Typeable) -> Result<Typed> {
    let (records, key, value) = (&workspace.app.records, workspace.key(ITEM), typeable.text.expose_secret());
    let item = records.get(&key).await?;
    let mut record: Record = Item::read_or_default(item.as_ref())?;
    record.open(workspace).await?;
    if record.entries.iter().any(|entry| entry.value == value) {
        return Ok(record.compile(workspace));
    }
    record.version = token::unique();
    record.entries.push(Entry { secret: secret.clone(), is_code: typeable.is_code, value: value.into() });
    if record.entries.iter().filter(|entry| entry.is_code).count() > CODES_KEPT
        && let Some(oldest) = record.entries.iter().position(|entry| entry.is_code)
    {
        record.entries.remove(oldest);
    }
    let content = Content::new(&record.sealed(workspace)?, None)?;
    if content.body.len() > MAX_BYTES {
        return Err(Error::TooLarge(
            "the secrets typed in this workspace come to 256 KiB: use another".into(),
        ));
    }
    let unchanged = item.map_or(Condition::Absent, |item| Condition::Stamp(item.stamp));
    let written = records.write(&key, content.into(), unchanged).await?;
    if written.applied { Ok(record.compile(workspace)) } else { Err(Error::LeaseLost) }
}

/// Every function has the key that signs links, and neither store holds it.
pub fn seal(workspace: &Workspace) -> Result<Seal> {
    let key = workspace
        .app
        .config
        .link_key
        .as_ref()
        .ok_or_else(|| Error::CannotScrub("link_key is not set".into()))?;
    Seal::new(key.expose(), &format!("typed in {}", workspace.name))
}

impl Record {
    /// True if it was sealed with another key, so that current values had to stand in.
    async fn open(&mut self, workspace: &Workspace) -> Result<bool> {
        let (seal, mut is_stale) = (seal(workspace)?, false);
        for entry in &mut self.entries {
            let opened = seal.open_text(&entry.value);
            is_stale |= opened.is_none();
            entry.value = match opened {
                Some(value) => value,
                None if entry.is_code => String::new(),
                None => current_value(workspace, &entry.secret).await?,
            };
        }
        Ok(is_stale)
    }

    fn sealed(&self, workspace: &Workspace) -> Result<Self> {
        let seal = seal(workspace)?;
        let close = |entry: &Entry| {
            Ok(Entry { secret: entry.secret.clone(), value: seal.close_text(&entry.value)?, ..*entry })
        };
        Ok(Self {
            version: self.version.clone(),
            entries: self.entries.iter().map(close).collect::<Result<_>>()?,
        })
    }

    fn compile(self, workspace: &Workspace) -> Typed {
        let values = self.entries.iter().map(|entry| (entry.value.as_str(), entry.secret.placeholder()));
        let redactor = Arc::new(Redactor::new(values));
        let mut cache = cache(workspace);
        if cache.len() >= CACHED {
            cache.clear();
        }
        cache.insert(self.version.clone(), redactor.clone());
        Typed { version: self.version, redactor }
    }
}

/// Stands in for a value that was sealed before `link_key` changed.
async fn current_value(workspace: &Workspace, secret: &SecretRef) -> Result<String> {
    let found = workspace.app.secrets.read(&secret.name).await.ok().flatten();
    let typeable = found.and_then(|found| found.typeable(&secret.key).ok()).ok_or_else(|| {
        let SecretRef { name, key } = secret;
        Error::CannotScrub(format!(
            "link_key has changed and {name}/{key} cannot be read. An operator must restore one of them, or delete the workspace"
        ))
    })?;
    Ok(typeable.text.expose_secret().into())
}
