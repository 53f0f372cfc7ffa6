use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    files::{FileId, clean_name},
    page::{Page, Sought},
};
use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_INLINE_BYTES: usize = 4 << 20;

pub struct UploadFile;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    text: Option<String>,
    content: Option<String>,
    file: Option<String>,
    filename: Option<String>,
    mime_type: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    filename: String,
    bytes: usize,
}

/// Base64 as tools print it: wrapped or not, padded or not.
fn decode(content: &str) -> Result<Vec<u8>> {
    let compact: String = content.split_ascii_whitespace().collect();
    BASE64_STANDARD_NO_PAD
        .decode(compact.trim_end_matches('='))
        .map_err(|_| Error::invalid("content is not base64: for plain text, pass text"))
}

/// A browser takes a file's type from its extension, so a name without one gets the type's.
fn typed_name(name: String, mime_type: Option<&str>) -> String {
    const USUAL: [&str; 9] = ["txt", "jpg", "md", "js", "svg", "mp3", "docx", "xlsx", "pptx"];
    let Some(mime_type) = mime_type.filter(|_| !name.contains('.')) else { return name };
    let mut extensions = USUAL.into_iter().chain(mime_type.rsplit('/').next());
    let fitting = extensions
        .find(|extension| mime_guess::from_ext(extension).iter_raw().any(|known| known == mime_type));
    fitting.map_or_else(|| name.clone(), |extension| format!("{name}.{extension}"))
}

impl Tool for UploadFile {
    const NAME: &'static str = "upload_file";
    const DESCRIPTION: &'static str = "Give a file to a file input, or to the button that opens one. Pass one of text, content (base64) or file (a \
        workspace://files uri).";
    const EFFECTS: Effects = Effects::Inputs;
    /// Room for the largest inline file in base64.
    const MAX_BYTES: usize = 6 << 20;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/upload")]
    }

    fn check(args: &Args) -> Result<()> {
        let sources = [&args.text, &args.content, &args.file].map(Option::as_deref);
        // An empty string is an empty file when it stands alone, and otherwise unset.
        if sources.iter().all(Option::is_none)
            || sources.iter().flatten().filter(|source| !source.is_empty()).count() > 1
        {
            return Err(Error::invalid("pass exactly one of text, content and file"));
        }
        Ok(())
    }
}

impl PageTool for UploadFile {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let is_inline = args.file.is_none();
        let (bytes, default_name): (Bytes, String) = match (args.file, args.content, args.text) {
            (Some(uri), ..) => {
                let id = FileId::from_uri(&uri)?;
                (page.link.call.files()?.read(&id).await?, id.given_name().into())
            }
            (None, Some(content), _) if !content.is_empty() => (decode(&content)?.into(), "upload".into()),
            (None, _, text) => (
                text.unwrap_or_default().into(),
                if args.mime_type.is_some() { "upload" } else { "upload.txt" }.into(),
            ),
        };
        if bytes.len() > MAX_INLINE_BYTES && is_inline {
            return Err(Error::TooLarge(
                "an inline file is at most 4 MiB: send it to an upload link, then pass file".into(),
            ));
        }
        let filename =
            typed_name(clean_name(&args.filename.unwrap_or(default_name)), args.mime_type.as_deref());
        let size = bytes.len();
        page.upload(&args.sought, &filename, bytes).await?;
        Ok(Output { filename, bytes: size })
    }
}
