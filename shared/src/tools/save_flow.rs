use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    error::{Error, Result},
    flows::{self, Flow, Kept, Library, Namesake},
    schema::{Object, to_object},
};
use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_STEPS_SHOWN: usize = 50;

pub struct SaveFlow;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    name: String,
    #[schemars(range(min = 1, max = 200))]
    last: Option<usize>,
    yaml: Option<String>,
    #[serde(flatten)]
    document: Document,
}

/// Only the outer shapes are checked here, so that the flow's own check can list every problem.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Document {
    description: Option<String>,
    #[schemars(with = "Option<Vec<String>>")]
    sites: Option<Value>,
    #[schemars(with = "Option<Vec<String>>")]
    paths: Option<Value>,
    #[schemars(with = "Option<Vec<String>>")]
    tags: Option<Value>,
    #[schemars(with = "Option<i32>")]
    timeout: Option<Value>,
    parameters: Option<Object>,
    #[schemars(with = "Option<Vec<Object>>")]
    steps: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    name: String,
    steps_total: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    replaced: bool,
    /// What run_flow takes in `params`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<String>,
    /// With `last`, the URL that the flow loads first. Without one, it starts on whichever page is current.
    #[serde(skip_serializing_if = "Option::is_none")]
    starts_on: Option<String>,
    /// What `last` wrote, a step a line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<String>,
}

impl Tool for SaveFlow {
    const NAME: &'static str = "save_flow";
    const DESCRIPTION: &'static str = "Save a flow for run_flow, from one of: last (your last N successful actions; reads \
        don't count; passwords become params), steps (no refs; ${x} uses parameters, a JSON Schema), yaml.";
    const EFFECTS: Effects = Effects::Replaces;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::new(Method::PUT, "/flows/{name}")]
    }

    fn check(args: &Args) -> Result<()> {
        flows::check_name(&args.name)?;
        match (args.last, &args.yaml, &args.document.steps) {
            (None, Some(_), None) if !args.document.given().is_empty() => {
                Err(Error::invalid("yaml is the whole flow: put the other fields in it"))
            }
            (Some(_), None, None) | (None, Some(_), None) | (None, None, Some(_)) => Ok(()),
            _ => Err(Error::invalid("pass exactly one of last, steps and yaml")),
        }
    }
}

impl ServerTool for SaveFlow {
    async fn run(call: &Call, args: Args) -> Result<Output> {
        let workspace = call.workspace()?;
        let (flow, yaml) = match args.yaml {
            Some(yaml) => (Flow::from_yaml(&yaml)??, yaml),
            None => {
                let mut document = args.document.given();
                if let Some(last) = args.last {
                    add_draft(&mut document, flows::draft(call.in_store(workspace.recorded()).await?, last)?);
                }
                let yaml = flows::to_yaml(&document)?;
                flows::check_size(yaml.len())?;
                (Flow::from_document(document, Kept::Saved)?, yaml)
            }
        };
        call.claim_workspace().await?;
        let library = Library::of(&workspace);
        let replaced = call.in_store(library.save(&args.name, yaml, &flow, Namesake::Replace)).await?;
        let drafted = if args.last.is_some() { flow.steps.as_slice() } else { &[] };
        let shown = drafted.iter().take(MAX_STEPS_SHOWN);
        Ok(Output {
            name: args.name,
            steps_total: flow.steps.len(),
            replaced,
            parameters: flow.parameters.names().map(String::from).collect(),
            starts_on: drafted.first().and_then(|step| step.args.get("url")?.as_str()).map(String::from),
            steps: shown.map(|step| format!("{}: {}", step.tool.name, step.summary(&[]))).collect(),
        })
    }
}

impl Document {
    fn given(&self) -> Object {
        let mut fields = to_object(serde_json::to_value(self).unwrap_or_default());
        fields.retain(|_, value| !value.is_null());
        fields
    }
}

/// What the caller gave wins, but the parameters that the drafted steps use stay declared.
fn add_draft(document: &mut Object, mut draft: Object) {
    if document.contains_key("sites") {
        draft.shift_remove("paths");
    }
    if let (Some(Value::Object(given)), Some(drafted)) =
        (document.get_mut("parameters"), draft.get("parameters"))
        && let Value::Object(properties) = given.entry("properties").or_insert_with(|| Object::new().into())
    {
        for (name, rule) in to_object(drafted["properties"].clone()) {
            properties.entry(name).or_insert(rule);
        }
    }
    for (name, value) in draft {
        document.entry(name).or_insert(value);
    }
}
