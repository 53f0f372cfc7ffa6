use super::{Effects, PageTool, Route, Tool};
use crate::{
    call::Reply,
    error::Result,
    page::{Element, Page, Query, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DEFAULT_LIMIT: u32 = 50;

pub struct Outline;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    text: Option<String>,
    #[schemars(range(min = 1, max = 500))]
    limit: Option<u32>,
    offset: Option<u32>,
    interactive: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    count: usize,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// How to get the rest, when the list was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    elements: Vec<Element>,
}

impl Tool for Outline {
    const NAME: &'static str = "outline";
    const DESCRIPTION: &'static str = "List the page's controls with refs (e12), across frames; those in view first. text searches names and nearby text on \
        the whole page. interactive=false adds headings and text. In every tool, selector is a ref, CSS, xpath=…, \
        text=… or role=button[name=\"Save\"], awaited for wait_timeout (10 s), and url goes there first.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/outline")]
    }

    fn present(output: Output) -> Result<Reply> {
        let lines: Vec<String> = output.elements.iter().map(Element::to_string).collect();
        Ok(Reply::of(&output)?.with_lines("elements", lines.join("\n")))
    }
}

impl PageTool for Outline {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let query = Query {
            text: args.text.filter(|text| !text.trim().is_empty()),
            interactive: args.interactive.unwrap_or(true),
            offset: args.offset.unwrap_or(0) as usize,
            limit: args.limit.unwrap_or(DEFAULT_LIMIT) as usize,
        };
        let outline = page.outline(&args.sought, &query).await?;
        let count = outline.elements.len();
        let next_offset = Some(query.offset + count).filter(|next| count > 0 && *next < outline.total);
        let note = next_offset.map(|next| format!("cut: pass offset={next} for more, or text= to search"));
        Ok(Output { count, total: outline.total, next_offset, note, elements: outline.elements })
    }
}
