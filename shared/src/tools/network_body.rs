use super::{Effects, PageTool, Route, Tool};
use crate::{
    capture::Capture,
    error::Result,
    files::{FileEntry, Folder},
    page::Page,
    text::head,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const TEXT_CHARS: usize = 5_000;

pub struct NetworkBody;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    id: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    mime: String,
    /// Bytes.
    size: usize,
    /// Null for a body that is not text.
    text: Option<String>,
    truncated: bool,
    /// The whole body, when `text` is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<FileEntry>,
}

impl Tool for NetworkBody {
    const NAME: &'static str = "network_body";
    const DESCRIPTION: &'static str = "Read a response listed in workspace://network.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/network-body")]
    }
}

impl PageTool for NetworkBody {
    const GOES_TO_URL_FIRST: bool = false;

    async fn run(page: &mut Page, Args { id }: Args) -> Result<Output> {
        let (link, call) = (&page.link, &page.link.call);
        let (mime, bytes) = Capture::of(&call.workspace()?).body(id, &link.held.handle, &link.bidi).await?;
        let size = bytes.len();
        let (text, whole) = match String::from_utf8(bytes) {
            Ok(text) => {
                // Before the cut, which could leave part of a secret, and before it is stored.
                let clean = call.scrubber.text(text);
                let shown = head(&clean, TEXT_CHARS).to_owned();
                let is_cut = shown.len() < clean.len();
                (Some(shown), is_cut.then(|| clean.into_bytes()))
            }
            Err(binary) => (None, Some(binary.into_bytes())),
        };
        let file = match whole {
            Some(whole) => Some(
                call.files()?
                    .save(Folder::Downloads, &file_name(id, &mime, text.is_some()), whole.into())
                    .await?,
            ),
            None => None,
        };
        Ok(Output { mime, size, text, truncated: file.is_some(), file })
    }
}

/// A file's type goes by its extension.
fn file_name(id: u64, mime: &str, is_text: bool) -> String {
    let subtype =
        mime.split(';').next().and_then(|essence| essence.rsplit(['/', '+']).next()).unwrap_or_default();
    let known = Some(subtype.trim()).filter(|subtype| mime_guess::from_ext(subtype).first().is_some());
    format!("response-{id}.{}", known.unwrap_or(if is_text { "txt" } else { "bin" }))
}
