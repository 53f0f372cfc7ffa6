//! A workspace's files: screenshots, downloads, recordings, uploads, and those that are kept.

mod downloads;
mod id;
mod links;

pub use id::{FileId, Folder, clean_name, uri};

use crate::{
    blobs::Blob,
    call::Scrubber,
    clock,
    error::{Error, Result},
    records::{Paged, Span},
    workspace::Workspace,
};
use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub const MAX_BYTES: u64 = 100 << 20;
/// The blobs that expire. A lifecycle rule on S3, and the local reaper, remove what is under it.
pub const EXPIRING: &str = "files";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileEntry {
    pub name: String,
    pub size: u64,
    pub created: u64,
    pub content_type: String,
    pub uri: String,
    /// A signed link that needs no token. Over stdio, the file's path.
    pub url: String,
}

impl FileEntry {
    pub fn is_text(&self) -> bool {
        is_text(&self.content_type)
    }
}

fn is_text(content_type: &str) -> bool {
    content_type.starts_with("text/")
        || ["json", "xml", "yaml"].iter().any(|kind| content_type.ends_with(kind))
}

pub fn check_size(size: u64) -> Result<()> {
    if size > MAX_BYTES { Err(Error::TooLarge("the file is over 100 MiB".into())) } else { Ok(()) }
}

pub struct Files {
    workspace: Workspace,
    base_url: Option<Url>,
    scrubber: Scrubber,
}

impl Files {
    pub fn new(workspace: Workspace, base_url: Option<Url>) -> Self {
        Self { workspace, base_url, scrubber: Scrubber::default() }
    }

    /// Saves the read that a scrubber of its own would cost.
    pub fn scrubbed_by(self, scrubber: &Scrubber) -> Self {
        Self { scrubber: scrubber.clone(), ..self }
    }

    /// A name that is taken becomes `name (1).png`. Typed secrets are taken out of the name, and out of text.
    pub async fn save(&self, folder: Folder, name: &str, bytes: Bytes) -> Result<FileEntry> {
        check_size(bytes.len() as u64)?;
        self.scrubber.load(&self.workspace).await?;
        let first = FileId { folder, name: clean_name(&self.scrubber.file_name(name)) };
        // A site chooses the name, so text is known by its bytes too.
        let holds_text = is_text(&first.content_type()) || str::from_utf8(&bytes).is_ok();
        let bytes = if holds_text { self.scrubber.bytes(bytes) } else { bytes };
        let (blobs, size) = (&self.workspace.app.blobs, bytes.len() as u64);
        let mut id = first.clone();
        while !blobs.put_new(&self.key(&id), bytes.clone()).await? {
            let taken = blobs.list_all(&self.key(&first.numbered_prefix())).await?;
            let last = taken.iter().filter_map(|blob| first.number_of(blob.key.rsplit('/').next()?));
            id = first.numbered(last.chain(first.number_of(&id.name)).max().unwrap_or_default() + 1);
        }
        self.describe(&id, size, clock::now_secs()).await
    }

    pub async fn entry(&self, id: &FileId) -> Result<FileEntry> {
        let blob = self.existing(id).await?;
        self.describe(id, blob.size, blob.created).await
    }

    pub async fn read(&self, id: &FileId) -> Result<Bytes> {
        // A presigned upload can be any size.
        check_size(self.existing(id).await?.size)?;
        self.workspace.app.blobs.get(&self.key(id)).await?.ok_or_else(|| id.not_found())
    }

    /// Copies a file to where it never expires. Keeping the same file again gives the same copy.
    pub async fn keep(&self, id: &FileId) -> Result<FileEntry> {
        if id.folder == Folder::Kept {
            return self.entry(id).await;
        }
        let (blobs, bytes) = (&self.workspace.app.blobs, self.read(id).await?);
        let first = FileId { folder: Folder::Kept, name: id.given_name().into() };
        // Racers try the same names in the same order, so they meet at one copy.
        let (mut copy, mut number) = (first.clone(), 0);
        loop {
            let key = self.key(&copy);
            let is_taken = match blobs.head(&key).await? {
                None if blobs.put_new(&key, bytes.clone()).await? => false,
                Some(other) if other.size != bytes.len() as u64 => true,
                _ => blobs.get(&key).await?.is_none_or(|found| found != bytes),
            };
            if !is_taken {
                return self.entry(&copy).await;
            }
            number += 1;
            copy = first.numbered(number);
        }
    }

    pub async fn delete(&self, id: &FileId) -> Result<()> {
        self.existing(id).await?;
        self.workspace.app.blobs.delete(&self.key(id)).await
    }

    /// Kept files too.
    pub async fn delete_all(&self) -> Result<()> {
        for folder in Folder::ALL {
            self.workspace.app.blobs.delete_all(&folder.prefix(&self.workspace.name)).await?;
        }
        Ok(())
    }

    /// By folder and then by name. A cursor is the last `folder/name` given.
    pub async fn list(
        &self,
        only: Option<Folder>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Paged<FileEntry>> {
        let cursor = cursor
            .map(FileId::from_path)
            .transpose()
            .map_err(|_| Error::invalid("cursor must be the next of the page before"))?;
        let is_wanted = |folder: &Folder| {
            only.is_none_or(|only| only == *folder)
                && cursor.as_ref().is_none_or(|last| last.folder <= *folder)
        };
        let mut found: Vec<(FileId, Blob)> = Vec::new();
        for folder in Folder::ALL.into_iter().filter(is_wanted) {
            let prefix = folder.prefix(&self.workspace.name);
            let mut after = cursor.as_ref().filter(|last| last.folder == folder).map(|last| self.key(last));
            while found.len() <= limit {
                let page = self.workspace.app.blobs.list(Span::new(&prefix, limit + 1).after(after)).await?;
                let current = page.items.into_iter().filter(|blob| self.is_current(folder, blob));
                found.extend(
                    current.map(|blob| (FileId { folder, name: blob.key[prefix.len()..].into() }, blob)),
                );
                after = page.next;
                if after.is_none() {
                    break;
                }
            }
        }
        let next = found.get(limit).and(found.get(limit.saturating_sub(1))).map(|(id, _)| id.path());
        let mut items = Vec::new();
        for (id, blob) in found.iter().take(limit) {
            items.push(self.describe(id, blob.size, blob.created).await?);
        }
        Ok(Paged { items, next })
    }

    /// The blob's key for a file that is put in place by other means than [`Self::save`].
    pub fn place_for(&self, folder: Folder, name: &str) -> String {
        self.key(&FileId { folder, name: clean_name(name) })
    }

    fn key(&self, id: &FileId) -> String {
        format!("{}{}", id.folder.prefix(&self.workspace.name), id.name)
    }

    /// Stores remove expired blobs late, so expiry is checked on each read.
    fn is_current(&self, folder: Folder, blob: &Blob) -> bool {
        folder == Folder::Kept || blob.created + self.workspace.app.config.files.ttl > clock::now_secs()
    }

    async fn existing(&self, id: &FileId) -> Result<Blob> {
        let blob = self.workspace.app.blobs.head(&self.key(id)).await?;
        blob.filter(|blob| self.is_current(id.folder, blob)).ok_or_else(|| id.not_found())
    }

    async fn describe(&self, id: &FileId, size: u64, created: u64) -> Result<FileEntry> {
        let url = self.link(id).await?;
        Ok(FileEntry {
            name: id.name.clone(),
            size,
            created,
            content_type: id.content_type(),
            uri: id.uri(),
            url,
        })
    }
}
