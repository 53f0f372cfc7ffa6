use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    error::Result,
    resources::{self, Document},
    schema::{Object, to_object},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

pub struct ReadResource;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    uri: Option<String>,
}

impl Tool for ReadResource {
    const NAME: &'static str = "read_resource";
    const DESCRIPTION: &'static str = "Read a resource, such as workspace://files. No uri lists them.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Object;

    /// Each resource has a GET of its own.
    fn routes() -> Vec<Route> {
        Vec::new()
    }
}

impl ServerTool for ReadResource {
    async fn run(call: &Call, args: Args) -> Result<Object> {
        let Some(uri) = args.uri else {
            let listed = resources::all()
                .iter()
                .map(|resource| json!({"uri": resource.template(), "description": resource.description}));
            return Ok(to_object(json!({"resources": listed.collect::<Vec<_>>()})));
        };
        let (resource, parameters) = resources::find(&uri)?;
        Ok(match (resource.read)(call, &parameters).await? {
            Document::Json(document) => to_object(document),
            Document::Markdown(guide) => to_object(json!({"uri": uri, "guide": guide})),
        })
    }
}
