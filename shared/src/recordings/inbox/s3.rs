//! An inbox that is a prefix of the bucket. An object appears only when its upload is complete.

use super::Inbox;
use crate::{
    blobs::{Blobs, S3},
    error::{Error, Result},
    text::encode_segment,
};
use async_trait::async_trait;
use aws_sdk_s3::error::{ProvideErrorMetadata, SdkError};

pub struct S3Inbox {
    pub store: S3,
    pub prefix: String,
}

#[async_trait]
impl Inbox for S3Inbox {
    async fn list(&self) -> Result<Vec<String>> {
        Ok(<dyn Blobs>::list_all(&self.store, &self.prefix).await?.into_iter().map(|blob| blob.key).collect())
    }

    /// One CopyObject takes up to 5 GB.
    async fn copy(&self, delivery: &str, key: &str) -> Result<()> {
        let S3 { client, bucket } = &self.store;
        let source: Vec<String> = delivery.split('/').map(encode_segment).collect();
        let copy = client
            .copy_object()
            .bucket(bucket)
            .key(key)
            .copy_source(format!("{bucket}/{}", source.join("/")));
        match copy.send().await {
            Err(error) if error.code() != Some("NoSuchKey") => Err(failed(&error)),
            _ => Ok(()),
        }
    }

    async fn remove(&self, delivery: &str) -> Result<()> {
        let delete = self.store.client.delete_object().bucket(&self.store.bucket).key(delivery);
        delete.send().await.map(drop).map_err(|error| failed(&error))
    }
}

/// Without AWS's message, which can name the object.
fn failed(error: &SdkError<impl ProvideErrorMetadata>) -> Error {
    Error::blobs(format!("recording.inbox: {}", error.code().unwrap_or("S3 did not answer")))
}
