use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::Page,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Resize;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(range(min = 100, max = 8000))]
    width: Option<u32>,
    #[schemars(range(min = 100, max = 8000))]
    height: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    width: u32,
    height: u32,
}

impl Tool for Resize {
    const NAME: &'static str = "resize";
    const DESCRIPTION: &'static str = "Resize the browser's window, now and for later opens.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/resize")]
    }

    fn check(args: &Args) -> Result<()> {
        args.width.or(args.height).map(drop).ok_or_else(|| Error::invalid("pass width, height or both"))
    }
}

impl PageTool for Resize {
    const GOES_TO_URL_FIRST: bool = false;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let window = page.resize(args.width, args.height).await?;
        Ok(Output { width: window.width, height: window.height })
    }
}
