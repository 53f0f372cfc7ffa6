use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    error::{Error, Result},
    flows::{self, Library},
};
use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct DeleteFlow;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    deleted: String,
}

impl Tool for DeleteFlow {
    const NAME: &'static str = "delete_flow";
    const DESCRIPTION: &'static str = "Delete a saved flow.";
    const EFFECTS: Effects = Effects::Replaces;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::new(Method::DELETE, "/flows/{name}")]
    }
}

impl ServerTool for DeleteFlow {
    async fn run(call: &Call, Args { name }: Args) -> Result<Output> {
        let workspace = call.workspace()?;
        if call.in_store(Library::of(&workspace).delete(&name)).await? {
            return Ok(Output { deleted: name });
        }
        let others = workspace.flows().await?;
        if others.iter().any(|flow| flow.is_global && flow.name == name) {
            return Err(Error::Forbidden(format!("{name} is a global flow, which only an admin can delete")));
        }
        Err(flows::not_found(&name, &others))
    }
}
