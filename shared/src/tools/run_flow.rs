use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::{Call, CallNotes, Reply},
    error::{Error, Result},
    flows::{self, Detail, Flow, Kept, Offers, Plan, Report},
    schema::{Object, to_object},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub struct RunFlow;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    name: Option<String>,
    #[schemars(with = "Option<Vec<Object>>")]
    steps: Option<Value>,
    yaml: Option<String>,
    params: Option<Object>,
    verbose: Option<bool>,
}

/// The call path has made the reply already.
#[derive(Serialize, JsonSchema)]
#[schemars(with = "Shape")]
pub struct Output {
    #[serde(skip)]
    reply: Reply,
}

#[derive(Serialize, JsonSchema)]
struct Shape {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    notes: CallNotes,
    #[serde(flatten)]
    offers: Offers,
}

impl Tool for RunFlow {
    const NAME: &'static str = "run_flow";
    const DESCRIPTION: &'static str = "Do many page tools in one call, such as a whole form: steps=[{tool, args}], refs \
        allowed. Or run a saved flow by name (flow://flows, flows_here) with params. Stops at a failed step: check status.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/flows/{name}/runs"), Route::post("/browser/steps")]
    }

    fn present(Output { reply }: Output) -> Result<Reply> {
        Ok(reply)
    }
}

impl ServerTool for RunFlow {
    async fn run(call: &Call, args: Args) -> Result<Output> {
        let (workspace, params) = (call.workspace()?, args.params.unwrap_or_default());
        let (flow, is_global, detail) = match (&args.name, args.steps, args.yaml) {
            (Some(name), None, None) => {
                let (yaml, listed) = call.in_store(workspace.flow_text(name)).await?;
                (Flow::from_yaml(&yaml)??, listed.is_global, Detail::Marked)
            }
            (None, None, Some(yaml)) => (Flow::from_yaml(&yaml)??, false, Detail::Marked),
            (None, Some(steps), None) => {
                let properties: Object = params.keys().map(|name| (name.clone(), json!({}))).collect();
                let document = json!({"parameters": {"properties": properties}, "steps": steps});
                (Flow::from_document(to_object(document), Kept::Unsaved)?, false, Detail::Reads)
            }
            _ => return Err(Error::invalid("pass exactly one of name, steps and yaml")),
        };
        let plan = Plan { name: args.name, is_global, ..Plan::new(call, &flow, params)? };
        let detail = if args.verbose == Some(true) { Detail::All } else { detail };
        flows::run(call, Self::NAME, &plan, detail).await.map(|reply| Output { reply })
    }
}
