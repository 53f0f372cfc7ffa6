use super::{Effects, PageTool, Route, Tool, screenshot::with_extension};
use crate::{
    error::Result,
    files::{FileEntry, Folder},
    page::{self, Page, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Print;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    format: Option<Format>,
    landscape: Option<bool>,
    background: Option<bool>,
    filename: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    file: FileEntry,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    Pdf,
    Html,
}

impl Tool for Print {
    const NAME: &'static str = "print";
    const DESCRIPTION: &'static str = "Save the page as a PDF or HTML file.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/print")]
    }
}

impl PageTool for Print {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let (extension, bytes) = match args.format.unwrap_or_default() {
            Format::Pdf => {
                ("pdf", page.pdf(args.landscape == Some(true), args.background == Some(true)).await?)
            }
            Format::Html => {
                let markup = page.extract(&Sought::default(), page::Format::Html, 0, None).await?.text;
                // The byte order mark outranks whatever charset the page declared.
                ("html", format!("\u{FEFF}<!doctype html>\n{}", page.link.call.scrubber.text(markup)).into())
            }
        };
        let name = with_extension(args.filename.as_deref().unwrap_or("page"), extension);
        Ok(Output { file: page.link.call.files()?.save(Folder::Downloads, &name, bytes).await? })
    }
}
