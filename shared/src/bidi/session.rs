//! The `session` and `browser` modules.

use super::commands;
use serde::{Serialize, de::IgnoredAny};
use std::path::Path;

commands! {
    Subscribe<'_> => "session.subscribe" -> IgnoredAny;
    SetDownloadBehavior<'_> => "browser.setDownloadBehavior" -> IgnoredAny;
}

#[derive(Serialize)]
pub struct Subscribe<'a> {
    pub events: &'a [&'a str],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetDownloadBehavior<'a> {
    pub download_behavior: DownloadBehavior<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum DownloadBehavior<'a> {
    Allowed { destination_folder: &'a Path },
}
