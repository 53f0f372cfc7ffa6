use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{History, Page},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub struct Navigate;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(with = "Option<String>")]
    url: Option<Url>,
    history: Option<History>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {}

impl Tool for Navigate {
    const NAME: &'static str = "navigate";
    const DESCRIPTION: &'static str =
        "Go to a url, or through history. The reply has the head of the page's outline, with refs to act on.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/navigate")]
    }

    fn check(args: &Args) -> Result<()> {
        if args.url.is_some() == args.history.is_some() {
            return Err(Error::invalid("pass either url or history"));
        }
        Ok(())
    }
}

impl PageTool for Navigate {
    const GOES_TO_URL_FIRST: bool = false;
    const OPENS_FIRST_BROWSER: bool = true;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        match (args.url, args.history) {
            (Some(url), _) => page.go_to(&url).await?,
            (None, step) => page.go_through_history(step.unwrap_or(History::Reload)).await?,
        }
        Ok(Output {})
    }
}
