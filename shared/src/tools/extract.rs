use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::Result,
    page::{Extracted, Format, Page, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In tokens, leaving room under 5,000 for the other fields.
const BUDGET: u32 = 4_700;

pub struct Extract;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    format: Option<Format>,
    offset: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
    /// Where the rest begins, when the text was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<u64>,
}

impl Tool for Extract {
    const NAME: &'static str = "extract";
    const DESCRIPTION: &'static str =
        "Read the text of the page or of one element. When it is cut, pass next_offset as offset.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/extract")]
    }
}

impl PageTool for Extract {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let format = args.format.unwrap_or_default();
        let Extracted { text, next_offset, .. } =
            page.extract(&args.sought, format, args.offset.unwrap_or(0), Some(BUDGET)).await?;
        let (text, html) = if format == Format::Html { (None, Some(text)) } else { (Some(text), None) };
        Ok(Output { text, html, next_offset })
    }
}
