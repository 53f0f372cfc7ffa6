use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{PageFault, Result},
    page::{Page, Wait},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub struct Assert;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    script: String,
    message: Option<String>,
    #[serde(flatten)]
    wait: Wait,
    #[schemars(range(max = 60))]
    stable_for: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    asserted: bool,
}

impl Tool for Assert {
    const NAME: &'static str = "assert";
    const DESCRIPTION: &'static str = "Wait until a JavaScript function body returns true, and stays true for stable_for s. Otherwise fail with message.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/assert")]
    }
}

impl PageTool for Assert {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let stable_for = Duration::try_from_secs_f64(args.stable_for.unwrap_or(0.0)).unwrap_or_default();
        let Err(last) = page.poll_script(&args.script, args.wait.limit(), stable_for).await? else {
            return Ok(Output { asserted: true });
        };
        let message = args.message.as_deref().unwrap_or("The assertion did not hold").trim_end_matches('.');
        Err(PageFault::AssertionFailed(format!("{message}. It must return true, but last {last}")).into())
    }
}
