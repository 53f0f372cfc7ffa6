//! Signed links, which open one file to whoever holds them, for a while.

use super::{FileId, Files, Folder, clean_name};
use crate::{
    access::pass::{expiry_of, sign, verify},
    blobs::{Location, Served},
    clock,
    error::{Error, Result},
    text::{encode_segment, join_url},
    token,
};
use axum::http::Method;
use bytes::Bytes;
use serde::Serialize;
use std::time::Duration;
use url::Url;

/// What a browser may show in place. Anything else, HTML and SVG above all, is an attachment, so that it cannot run
/// script on our origin.
const INLINE: [&str; 8] = [
    "image/png",
    "image/jpeg",
    "image/gif",
    "image/webp",
    "video/mp4",
    "video/webm",
    "text/plain",
    "application/json",
];

/// How far the store's clock may be ahead of ours.
const SKEW_SECS: u64 = 2;

#[derive(Serialize)]
pub struct UploadLink {
    uri: String,
    url: String,
    method: &'static str,
    expires: u64,
}

impl Files {
    pub(super) async fn link(&self, id: &FileId) -> Result<String> {
        match &self.base_url {
            Some(base) => self.signed(base, &Method::GET, id),
            None => self.direct(id).await,
        }
    }

    pub async fn upload_link(&self, name: &str) -> Result<UploadLink> {
        let (app, name) = (&self.workspace.app, format!("{}-{}", token::unique(), clean_name(name)));
        let id = FileId { folder: Folder::Uploads, name };
        let presigned =
            app.blobs.upload_url(&self.key(&id), Duration::from_secs(app.config.link_ttl)).await?;
        let url = match (presigned, &self.base_url) {
            (Some(presigned), _) => presigned,
            (None, Some(base)) => self.signed(base, &Method::PUT, &id)?,
            (None, None) => {
                return Err(Error::invalid(
                    "upload links need `gridwright serve`; over stdio, pass content to upload_file",
                ));
            }
        };
        Ok(UploadLink { uri: id.uri(), url, method: "PUT", expires: clock::now_secs() + app.config.link_ttl })
    }

    /// Where the bytes of a link's file are.
    pub async fn follow_link(&self, id: &FileId, pass: &str) -> Result<(Location, Served)> {
        verify(&self.workspace.app, &self.subject(&Method::GET, id), pass)?;
        // A file made since the link was signed is another of the same name, and may be another owner's.
        let signed = expiry_of(pass).saturating_sub(self.workspace.app.config.link_ttl);
        if self.existing(id).await?.created > signed + SKEW_SECS {
            return Err(id.not_found());
        }
        let served = served(id);
        Ok((self.workspace.app.blobs.locate(&self.key(id), &served).await?, served))
    }

    /// `body` is read only once the link has been checked.
    pub async fn take_upload(
        &self,
        id: &FileId,
        pass: &str,
        body: impl Future<Output = Result<Bytes>>,
    ) -> Result<()> {
        verify(&self.workspace.app, &self.subject(&Method::PUT, id), pass)?;
        match self.workspace.app.blobs.put_new(&self.key(id), body.await?).await? {
            true => Ok(()),
            false => Err(Error::Forbidden("this link has been used: ask for a new one".into())),
        }
    }

    fn subject(&self, method: &Method, id: &FileId) -> String {
        format!("{method} {}", self.key(id))
    }

    fn signed(&self, base: &Url, method: &Method, id: &FileId) -> Result<String> {
        let app = &self.workspace.app;
        let pass = sign(app, &self.subject(method, id), app.config.link_ttl)?;
        Ok(join_url(base, &format!("/links/{}/{}?pass={pass}", self.workspace.name, id.path())))
    }

    async fn direct(&self, id: &FileId) -> Result<String> {
        Ok(match self.workspace.app.blobs.locate(&self.key(id), &served(id)).await? {
            Location::File(path) => {
                Url::from_file_path(&path).map_or_else(|()| path.display().to_string(), String::from)
            }
            Location::Url(url) => url,
        })
    }
}

fn served(id: &FileId) -> Served {
    let content_type = id.content_type();
    let disposition = if INLINE.contains(&content_type.as_str()) { "inline" } else { "attachment" };
    Served {
        content_disposition: format!("{disposition}; filename*=UTF-8''{}", encode_segment(id.given_name())),
        content_type,
    }
}
