//! Blobs in one S3 bucket. Its lifecycle rules, in template.yaml, remove what has expired.

use super::{Blob, Blobs, Location, Served};
use crate::{
    aws::{explain, timeouts},
    error::{Error, Result},
    recordings::inbox::{Inbox, S3Inbox},
    records::{Paged, Span},
    token,
};
use async_trait::async_trait;
use aws_sdk_s3::{
    Client,
    config::{Builder, RequestChecksumCalculation, ResponseChecksumValidation},
    error::{ProvideErrorMetadata, SdkError},
    operation::head_object::HeadObjectOutput,
    presigning::PresigningConfig,
    primitives::DateTime,
    types::Object,
};
use aws_types::SdkConfig;
use bytes::Bytes;
use std::time::Duration;

/// The metadata that names the write which made an object.
const WRITER: &str = "writer";
/// Long enough to seek through a video. A presigned URL also dies with the function's credentials.
const DOWNLOAD_URL_LIFE: Duration = Duration::from_secs(900);
const RACE_ATTEMPTS: u32 = 4;
const MAX_PAGE: usize = 1000;

#[derive(Clone)]
pub struct S3 {
    pub(crate) client: Client,
    pub(crate) bucket: String,
}

impl S3 {
    pub fn new(sdk: &SdkConfig, bucket: String) -> Self {
        let config = Builder::from(sdk)
            // An emulator has no host name for each bucket.
            .force_path_style(sdk.endpoint_url().is_some())
            // The signature already covers a hash of the body.
            .request_checksum_calculation(RequestChecksumCalculation::WhenRequired)
            .response_checksum_validation(ResponseChecksumValidation::WhenRequired)
            // An attempt may carry 100 MiB.
            .timeout_config(timeouts(12, 20));
        Self { client: Client::from_conf(config.build()), bucket }
    }

    async fn head_object(&self, key: &str) -> Result<Option<HeadObjectOutput>> {
        match self.client.head_object().bucket(&self.bucket).key(key).send().await {
            Err(error) if status(&error) == Some(404) => Ok(None),
            outcome => outcome.map(Some).map_err(failed),
        }
    }
}

#[async_trait]
impl Blobs for S3 {
    async fn put_new(&self, key: &str, bytes: Bytes) -> Result<bool> {
        let writer = token::unique();
        let mut attempt = 1;
        loop {
            let put = self
                .client
                .put_object()
                .bucket(&self.bucket)
                .key(key)
                .if_none_match("*")
                .metadata(WRITER, &writer);
            let Err(error) = put.body(bytes.clone().into()).send().await else { return Ok(true) };
            match status(&error) {
                // Taken, perhaps by this very write, if the SDK retried after its reply was lost.
                Some(412) => {
                    let metadata = self.head_object(key).await?.and_then(|object| object.metadata);
                    return Ok(metadata.is_some_and(|metadata| metadata.get(WRITER) == Some(&writer)));
                }
                // Another write to the key is under way, and may yet fail.
                Some(409) if attempt < RACE_ATTEMPTS => {
                    tokio::time::sleep(Duration::from_millis(50) * attempt).await
                }
                _ => return Err(failed(error)),
            }
            attempt += 1;
        }
    }

    async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        match self.client.get_object().bucket(&self.bucket).key(key).send().await {
            Ok(object) => Ok(Some(object.body.collect().await.map_err(Error::blobs)?.into_bytes())),
            Err(error) if error.code() == Some("NoSuchKey") => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }

    async fn head(&self, key: &str) -> Result<Option<Blob>> {
        Ok(self
            .head_object(key)
            .await?
            .map(|object| blob(key.to_owned(), object.content_length, object.last_modified)))
    }

    async fn list(&self, span: Span) -> Result<Paged<Blob>> {
        let list = self
            .client
            .list_objects_v2()
            .bucket(&self.bucket)
            .prefix(span.prefix)
            .set_start_after(span.after);
        let reply = list.max_keys(span.limit.clamp(1, MAX_PAGE) as i32).send().await.map_err(failed)?;
        let listed = |object: Object| Some(blob(object.key?, object.size, object.last_modified));
        let items: Vec<Blob> = reply.contents.into_iter().flatten().filter_map(listed).collect();
        let next = items.last().filter(|_| reply.is_truncated == Some(true)).map(|last| last.key.clone());
        Ok(Paged { items, next })
    }

    async fn delete(&self, key: &str) -> Result<()> {
        self.client.delete_object().bucket(&self.bucket).key(key).send().await.map(drop).map_err(failed)
    }

    async fn locate(&self, key: &str, served: &Served) -> Result<Location> {
        let get = self.client.get_object().bucket(&self.bucket).key(key);
        let get = get
            .response_content_type(&served.content_type)
            .response_content_disposition(&served.content_disposition);
        Ok(Location::Url(get.presigned(lasting(DOWNLOAD_URL_LIFE)?).await.map_err(failed)?.uri().to_owned()))
    }

    fn inbox(&self, place: &str) -> Box<dyn Inbox> {
        Box::new(S3Inbox { store: self.clone(), prefix: format!("{}/", place.trim_matches('/')) })
    }

    /// It can be used again until it expires: `If-None-Match` would be a header that every client had to send.
    async fn upload_url(&self, key: &str, lasts: Duration) -> Result<Option<String>> {
        let put = self.client.put_object().bucket(&self.bucket).key(key);
        Ok(Some(put.presigned(lasting(lasts)?).await.map_err(failed)?.uri().to_owned()))
    }
}

fn blob(key: String, size: Option<i64>, modified: Option<DateTime>) -> Blob {
    Blob {
        key,
        size: size.unwrap_or(0).unsigned_abs(),
        created: modified.map_or(0, |time| time.secs().unsigned_abs()),
    }
}

fn lasting(life: Duration) -> Result<PresigningConfig> {
    PresigningConfig::expires_in(life).map_err(Error::internal)
}

fn status<E>(error: &SdkError<E>) -> Option<u16> {
    error.raw_response().map(|response| response.status().as_u16())
}

fn failed(error: SdkError<impl ProvideErrorMetadata>) -> Error {
    Error::blobs(explain("S3", &error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aws::emulator::Emulator;
    use std::sync::Arc;

    async fn check_on(name: &str) {
        let emulator = Emulator::start(name).await;
        let store = Arc::new(S3::new(&emulator.sdk, "blobs".into()));
        store.client.create_bucket().bucket(&store.bucket).send().await.unwrap();
        super::super::contract::check(store.clone()).await;
        presigned_urls_work(&store, &emulator.http).await;
    }

    async fn presigned_urls_work(store: &S3, http: &reqwest::Client) {
        let key = "files/w/uploads/é +.txt";
        let upload = store.upload_url(key, Duration::from_secs(60)).await.unwrap().unwrap();
        assert_eq!(http.put(upload).body("0123456789").send().await.unwrap().status(), 200);

        let served = Served {
            content_type: "text/plain".into(),
            content_disposition: "attachment; filename=\"a b\"".into(),
        };
        let Location::Url(url) = store.locate(key, &served).await.unwrap() else { panic!("S3 gives a URL") };
        let part = http.get(url).header("range", "bytes=2-4").send().await.unwrap();
        assert_eq!(part.headers()["content-type"], served.content_type);
        assert_eq!(part.headers()["content-disposition"], served.content_disposition);
        assert_eq!((part.status().as_u16(), part.bytes().await.unwrap()), (206, "234".into()));
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn keeps_the_contract_on_ministack() {
        check_on("ministack").await;
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn keeps_the_contract_on_localstack() {
        check_on("localstack").await;
    }
}
