use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    error::Result,
    http::Function,
    workspace::{Party, Purpose},
};
use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct EndBrowser;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    success: bool,
    workspace: String,
}

impl Tool for EndBrowser {
    const NAME: &'static str = "end_browser";
    const DESCRIPTION: &'static str = "Quit the browser when done. Settings and files stay.";
    const EFFECTS: Effects = Effects::Replaces;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route { function: Function::EndBrowser, ..Route::new(Method::DELETE, "/browser") }]
    }
}

impl ServerTool for EndBrowser {
    async fn run(call: &Call, _args: Args) -> Result<Output> {
        let workspace = call.workspace()?;
        let mut turn = call.in_store(workspace.take_turn(Purpose::end())).await?;
        let ended = match turn.refuse_if_controlled().await {
            Ok(()) => call.in_browser(turn.end(Party::Caller)).await,
            refused => refused,
        };
        call.finish(turn, Self::NAME, None, ended).await?;
        Ok(Output { success: true, workspace: workspace.name.to_string() })
    }
}
