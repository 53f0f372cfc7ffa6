use super::{Effects, PageTool, Route, Tool};
use crate::{error::Result, page::Page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct ExecuteScript;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    script: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    result: Value,
}

impl Tool for ExecuteScript {
    const NAME: &'static str = "execute_script";
    const DESCRIPTION: &'static str =
        "Run a JavaScript function body in the page and get what it returns. It may await.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/script")]
    }
}

impl PageTool for ExecuteScript {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        Ok(Output { result: page.run_script(&args.script).await? })
    }
}
