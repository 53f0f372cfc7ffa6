//! A workspace's files, for the Files tab.

use super::{Named, Query};
use crate::{
    error::Result,
    files::{FileEntry, FileId, Files, Folder},
    http::Segments,
    recordings::Recordings,
    resources::parameter,
    workspace::Workspace,
};
use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

const PAGE: usize = 48;
/// Links are signed for this and then cut to their path, since the site may load only from its own origin.
const ANY_ORIGIN: &str = "http://site.invalid";

#[derive(Deserialize)]
pub struct Parameters {
    cursor: Option<String>,
}

pub async fn list(
    named: Named,
    Segments(segments): Segments,
    Query(asked): Query<Parameters>,
) -> Result<Json<Value>> {
    let (files, folder) = (files_of(named.workspace.clone()), Folder::parse(parameter(&segments, "folder"))?);
    if folder == Folder::Downloads {
        files.catch_up_on_downloads().await?;
    }
    let awaited = match folder {
        Folder::Recordings => Recordings::of(&named.workspace).collect().await?,
        _ => Vec::new(),
    };
    let cursor = asked.cursor.filter(|cursor| !cursor.is_empty());
    let page = files.list(Some(folder), cursor.as_deref(), PAGE).await?;
    let entries: Vec<FileEntry> = page.items.into_iter().map(on_own_origin).collect();
    Ok(Json(json!({"files": entries, "next": page.next, "awaited": awaited})))
}

pub async fn keep(named: Named, segments: Segments) -> Result<Json<FileEntry>> {
    let id = file_id(segments)?;
    let kept = named.perform("keep_file", async move |named| files_of(named.workspace).keep(&id).await);
    Ok(Json(on_own_origin(kept.await?)))
}

pub async fn delete(named: Named, segments: Segments) -> Result<Json<Value>> {
    let id = file_id(segments)?;
    named.perform("delete_file", async move |named| files_of(named.workspace).delete(&id).await).await?;
    Ok(Json(json!({"success": true})))
}

fn file_id(Segments(segments): Segments) -> Result<FileId> {
    FileId::new(parameter(&segments, "folder"), parameter(&segments, "name"))
}

fn files_of(workspace: Workspace) -> Files {
    Files::new(workspace, ANY_ORIGIN.parse().ok())
}

fn on_own_origin(entry: FileEntry) -> FileEntry {
    FileEntry { url: entry.url.trim_start_matches(ANY_ORIGIN).to_owned(), ..entry }
}
