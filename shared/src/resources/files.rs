use super::{Document, Parameters, Resource, number, parameter};
use crate::{
    call::{Call, Reply},
    error::Result,
    files::{FileId, Folder},
    recordings::Recordings,
    text::head,
};
use serde_json::json;

/// An entry costs about 110 tokens, most of them its link.
const DEFAULT_PAGE: usize = 15;
const MAX_PAGE: usize = 50;
const TEXT_CHARS: usize = 6_000;

pub const ALL: Resource = Resource {
    uri: "workspace://files",
    route: "/files",
    query: &["cursor", "limit"],
    name: "files",
    description: "This workspace's files, in pages.",
    read: |call, parameters| Box::pin(list(call, parameters)),
};

pub const FOLDER: Resource = Resource {
    uri: "workspace://files/{folder}",
    route: "/files/{folder}",
    name: "folder",
    description: "One folder: screenshots, downloads, recordings, uploads or kept.",
    ..ALL
};

pub const FILE: Resource = Resource {
    uri: "workspace://files/{folder}/{name}",
    route: "/files/{folder}/{name}",
    query: &["offset"],
    name: "file",
    description: "One file, with a fresh link, and its text if it is text.",
    read: |call, parameters| Box::pin(read(call, parameters)),
};

pub const UPLOAD_LINK: Resource = Resource {
    uri: "workspace://upload-link/{name}",
    route: "/files/uploads/{name}/link",
    query: &[],
    name: "upload_link",
    description: "A link to PUT a file of up to 100 MiB to, and the uri that then names it in upload_file.",
    read: |call, parameters| Box::pin(upload_link(call, parameters)),
};

async fn list(call: &Call, parameters: &Parameters) -> Result<Document> {
    let (files, folder) =
        (call.files()?, parameters.get("folder").map(|name| Folder::parse(name)).transpose()?);
    let limit = number(parameters, "limit")?.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    if matches!(folder, None | Some(Folder::Downloads)) {
        files.catch_up_on_downloads().await?;
    }
    let awaited = match folder {
        None | Some(Folder::Recordings) => Recordings::of(&call.workspace()?).collect().await?,
        Some(_) => Vec::new(),
    };
    let page = files.list(folder, parameters.get("cursor").map(String::as_str), limit).await?;
    let mut listing = json!({"files": page.items, "next": page.next});
    if !awaited.is_empty() {
        listing["awaited"] = json!(awaited);
    }
    Ok(Document::Json(listing))
}

async fn read(call: &Call, parameters: &Parameters) -> Result<Document> {
    let (files, id) =
        (call.files()?, FileId::new(parameter(parameters, "folder"), parameter(parameters, "name"))?);
    let entry = files.entry(&id).await?;
    let mut reply = Reply::of(&entry)?;
    if entry.is_text() {
        let (bytes, offset) = (files.read(&id).await?, number(parameters, "offset")?.unwrap_or_default());
        // An upload, or a file from before a secret was typed, is stored whole, and half a value is not recognised.
        call.load_scrubber().await?;
        let whole = call.scrubber.text(String::from_utf8_lossy(&bytes).into_owned());
        let rest = &whole[head(&whole, offset).len()..];
        let text = head(rest, TEXT_CHARS);
        reply = reply.and(&json!({"text": text}))?;
        if text.len() < rest.len() {
            reply = reply.and(&json!({"next_offset": offset + TEXT_CHARS}))?;
        }
    }
    Ok(Document::Json(reply.into_json()))
}

async fn upload_link(call: &Call, parameters: &Parameters) -> Result<Document> {
    call.claim_workspace().await?;
    Document::json(call.files()?.upload_link(parameter(parameters, "name")).await?)
}
