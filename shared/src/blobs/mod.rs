//! The blobs seam: bytes under a key, in S3 or a folder.

#[cfg(test)]
pub mod contract;
#[cfg(feature = "local")]
pub(crate) mod folder;
#[cfg(feature = "aws")]
mod s3;

#[cfg(feature = "local")]
pub use folder::Folder;
#[cfg(feature = "aws")]
pub use s3::S3;

use crate::{
    error::Result,
    recordings::inbox::Inbox,
    records::{Paged, Span},
};
use async_trait::async_trait;
use bytes::Bytes;
use futures_util::future::try_join_all;
use std::{path::PathBuf, time::Duration};

const DELETES_AT_ONCE: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub key: String,
    pub size: u64,
    /// Epoch seconds.
    pub created: u64,
}

/// The headers that a blob must be served with.
#[derive(Debug, Clone)]
pub struct Served {
    pub content_type: String,
    pub content_disposition: String,
}

/// Where a client can be sent for a blob's bytes.
#[derive(Debug)]
pub enum Location {
    File(PathBuf),
    /// Presigned and short-lived.
    Url(String),
}

#[async_trait]
pub trait Blobs: Send + Sync {
    /// Writes the whole blob, or nothing. False if the key is taken: nothing is ever overwritten.
    async fn put_new(&self, key: &str, bytes: Bytes) -> Result<bool>;

    async fn get(&self, key: &str) -> Result<Option<Bytes>>;

    async fn head(&self, key: &str) -> Result<Option<Blob>>;

    /// The blobs whose keys start with the span's prefix, in key order. `next` is the last key given.
    async fn list(&self, span: Span) -> Result<Paged<Blob>>;

    /// A missing blob is no error.
    async fn delete(&self, key: &str) -> Result<()>;

    async fn locate(&self, key: &str, served: &Served) -> Result<Location>;

    /// The inbox that `recording.inbox` names.
    fn inbox(&self, place: &str) -> Box<dyn Inbox>;

    /// A URL that takes the blob by `PUT`, if the store has its own. Otherwise our server takes it.
    async fn upload_url(&self, _key: &str, _lasts: Duration) -> Result<Option<String>> {
        Ok(None)
    }

    /// Removes what was made under a folder before a time, where no lifecycle rule does.
    async fn purge(&self, _folder: &str, _made_before: u64) -> Result<()> {
        Ok(())
    }
}

impl dyn Blobs {
    pub async fn list_all(&self, prefix: &str) -> Result<Vec<Blob>> {
        Paged::all(prefix, |span| self.list(span)).await
    }

    pub async fn delete_each(&self, blobs: &[Blob]) -> Result<()> {
        for some in blobs.chunks(DELETES_AT_ONCE) {
            try_join_all(some.iter().map(|blob| self.delete(&blob.key))).await?;
        }
        Ok(())
    }

    pub async fn delete_all(&self, prefix: &str) -> Result<()> {
        self.delete_each(&self.list_all(prefix).await?).await
    }
}
