use super::{Effects, PageTool, Route, Tool};
use crate::{
    call::Reply,
    clock,
    error::Result,
    files::{FileEntry, Folder},
    page::{Page, Region, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_INLINE_SIDE: u32 = 2_000;

/// Adds the extension unless the name has it.
pub(super) fn with_extension(name: &str, extension: &str) -> String {
    let has_it = name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension));
    if has_it { name.into() } else { format!("{name}.{extension}") }
}

pub struct Screenshot;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    full_page: Option<bool>,
    #[schemars(range(min = 100, max = 8000))]
    width: Option<u32>,
    #[schemars(range(min = 100, max = 8000))]
    height: Option<u32>,
    save: Option<bool>,
    filename: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The size as taken, which is the file's.
    width: u32,
    height: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<FileEntry>,
    /// Says so when the inline image is smaller.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// A PNG in base64. Over MCP it is an image block.
    image: String,
}

impl Tool for Screenshot {
    const NAME: &'static str = "screenshot";
    const DESCRIPTION: &'static str = "See the view, one element or the full page. width and height size the view for this picture. It is also saved \
        as a file unless save=false. outline and extract cost far fewer tokens.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/screenshot")]
    }

    fn present(mut output: Output) -> Result<Reply> {
        let image = std::mem::take(&mut output.image);
        let mut reply = Reply::of(&output)?.with_image(image);
        reply.fields.shift_remove("image");
        Ok(reply)
    }
}

impl PageTool for Screenshot {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let region = match (&args.sought.selector, args.full_page) {
            (Some(_), _) => Region::Element(&args.sought),
            (None, Some(true)) => Region::Page,
            (None, _) => Region::View,
        };
        let picture = page.screenshot(region, args.width, args.height).await?;
        let small = page.shrink(&picture, MAX_INLINE_SIDE).await?;
        let mut file = None;
        if args.save != Some(false) {
            let name = with_extension(
                args.filename.as_deref().unwrap_or(&format!("screenshot-{}", clock::now_ms())),
                "png",
            );
            file = Some(page.link.call.files()?.save(Folder::Screenshots, &name, picture.bytes()?).await?);
        }
        let note = small.as_ref().map(|small| {
            format!(
                "the inline image is scaled down to {} by {}, to fit {MAX_INLINE_SIDE} px",
                small.size.width, small.size.height
            )
        });
        let (width, height) = (picture.size.width, picture.size.height);
        Ok(Output { width, height, file, note, image: small.unwrap_or(picture).png })
    }
}
