//! Where site data rests: sealed in a blob, with its key in a record that expires with the workspace's.
//!
//! So the file store alone reveals no sign-in, and one whose record has gone is unreadable from that moment on.

use super::data::SiteData;
use crate::{
    App, clock,
    error::{Error, Result},
    records::{Condition, Content, Item, Key, Span},
    seal::Seal,
    token,
    workspace::{Workspace, WorkspaceName},
};
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, sync::Arc};

pub const ITEM: &str = "site-data";
/// No file's name or link leads under it.
const FOLDER: &str = "private/";
const PURGE_EVERY_SECS: u64 = 3600;
const PURGE_PAGE: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// By `save_site_data`.
    Saved,
    /// By the reaper.
    Snapshot,
}

pub struct Kept {
    pub kind: Kind,
    pub at: u64,
    pub data: SiteData,
}

/// Saving drops the snapshot, so a snapshot is always the newer of the two.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Index {
    saved: Option<Version>,
    snapshot: Option<Version>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Version {
    blob: String,
    key: String,
    at: u64,
}

impl Index {
    fn blobs(self) -> impl Iterator<Item = String> {
        self.saved.into_iter().chain(self.snapshot).map(|version| version.blob)
    }
}

/// The newest that can be read.
pub async fn read(workspace: &Workspace) -> Result<Option<Kept>> {
    let index: Index = workspace.app.records.read(&workspace.key(ITEM)).await?.unwrap_or_default();
    for (kind, version) in [(Kind::Snapshot, index.snapshot), (Kind::Saved, index.saved)] {
        let Some(Version { blob, key, at }) = version else { continue };
        let (sealed, seal) = (workspace.app.blobs.get(&blob).await?, Seal::new(&key, ITEM)?);
        match sealed.and_then(|sealed| serde_json::from_slice(&seal.open(sealed.into())?).ok()) {
            Some(data) => return Ok(Some(Kept { kind, at, data })),
            None => {
                tracing::warn!(workspace = workspace.name.as_str(), "stored site data is missing or damaged")
            }
        }
    }
    Ok(None)
}

/// What was there stays until the new data is whole and named by the record.
pub async fn write(workspace: &Workspace, kind: Kind, data: &SiteData) -> Result<()> {
    let blob = format!("{}{}", prefix(workspace), token::secret());
    let version = Version { blob, key: token::secret() + &token::secret(), at: clock::now_secs() };
    let sealed = Seal::new(&version.key, ITEM)?.close(serde_json::to_vec(data).map_err(Error::internal)?)?;
    workspace.app.blobs.put_new(&version.blob, sealed.into()).await?;
    update(workspace, |index| match kind {
        Kind::Saved => Index { saved: Some(version.clone()), snapshot: None },
        Kind::Snapshot => Index { snapshot: Some(version.clone()), ..index },
    })
    .await
}

pub async fn discard_snapshot(workspace: &Workspace) -> Result<()> {
    update(workspace, |index| Index { snapshot: None, ..index }).await
}

/// The saved data and the snapshot.
pub async fn delete(workspace: &Workspace) -> Result<()> {
    workspace.app.records.delete(&workspace.key(ITEM), Condition::Always).await?;
    workspace.app.blobs.delete_all(&prefix(workspace)).await
}

async fn update(workspace: &Workspace, change: impl Fn(Index) -> Index) -> Result<()> {
    let mut dropped = Vec::new();
    let decide = |item: Option<&Item>| {
        let before: Index = Item::read_or_default(item)?;
        let after = change(before.clone());
        if after == before {
            return Ok(None);
        }
        let content = Content::new(&after, item.and_then(|item| item.unexpired()?.expires))?;
        let named: Vec<String> = after.blobs().collect();
        dropped = before.blobs().filter(|blob| !named.contains(blob)).collect();
        Ok(Some(content.into()))
    };
    if workspace.app.records.amend(&workspace.key(ITEM), decide).await? {
        for blob in dropped {
            // Its key has gone, and the purge takes what this leaves.
            let _ = workspace.app.blobs.delete(&blob).await;
        }
    }
    Ok(())
}

fn prefix(workspace: &Workspace) -> String {
    format!("{FOLDER}{}/", workspace.name.folder())
}

#[derive(Default, Serialize, Deserialize)]
struct Purge {
    due: u64,
    after: Option<String>,
}

/// Removes blobs that no record names, one page an hour. A lifecycle rule could not: it counts from when a blob was
/// made, and a record from when it was last used.
pub async fn purge(app: &Arc<App>) -> Result<()> {
    let (key, now) = (Key::new("reaper", ITEM), clock::now_secs());
    let (Purge { due, after }, pause) =
        (app.records.read(&key).await?.unwrap_or_default(), PURGE_EVERY_SECS.min(app.config.workspace.ttl));
    if now < due {
        return Ok(());
    }
    let mut page = app.blobs.list(Span::new(FOLDER, PURGE_PAGE).after(after)).await?;
    // A new blob is written before the record that names it.
    page.items.retain(|blob| blob.created + pause < now);
    let owners = page.items.iter().filter_map(|blob| WorkspaceName::from_folder(blob.key.split('/').nth(1)?));
    let indexes: Vec<Key> = owners.map(|name| Key::new(name.partition(), ITEM)).collect();
    let mut named = HashSet::new();
    for item in app.records.get_many(&indexes).await? {
        named.extend(item.read::<Index>()?.into_iter().flat_map(Index::blobs));
    }
    for blob in page.items.iter().filter(|blob| !named.contains(&blob.key)) {
        app.blobs.delete(&blob.key).await?;
    }
    app.records.put(&key, Content::new(&Purge { due: now + pause, after: page.next }, None)?).await
}
