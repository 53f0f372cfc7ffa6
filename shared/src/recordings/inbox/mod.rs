//! Where the Grid's recorder delivers videos: a prefix of the bucket, or a folder. Their names hold session ids, so no
//! error quotes one.

#[cfg(feature = "local")]
mod folder;
#[cfg(feature = "aws")]
mod s3;

#[cfg(feature = "local")]
pub use folder::FolderInbox;
#[cfg(feature = "aws")]
pub use s3::S3Inbox;

use crate::error::Result;
use async_trait::async_trait;

#[async_trait]
pub trait Inbox: Send + Sync {
    /// The names of its files, at any depth.
    async fn list(&self) -> Result<Vec<String>>;

    /// Makes the blob `key` of a delivery, without holding it in memory. Does nothing if the delivery is gone or is
    /// still being written.
    async fn copy(&self, delivery: &str, key: &str) -> Result<()>;

    /// A missing one is no error.
    async fn remove(&self, delivery: &str) -> Result<()>;
}
