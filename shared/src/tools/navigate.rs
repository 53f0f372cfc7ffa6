use super::{Effects, PageTool, Route, Tool};
use crate::{error::Result, page::Page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub struct Navigate;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(with = "String")]
    url: Url,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {}

impl Tool for Navigate {
    const NAME: &'static str = "navigate";
    const DESCRIPTION: &'static str = "Go to a URL.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/navigate")]
    }
}

impl PageTool for Navigate {
    const GOES_TO_URL_FIRST: bool = false;
    const OPENS_FIRST_BROWSER: bool = true;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        page.go_to(&args.url).await.map(|()| Output {})
    }
}
