use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    error::Result,
    files::{self, FileEntry, FileId},
    schema::{Object, to_object},
};
use axum::http::Method;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub struct KeepFile;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    uri: String,
}

impl Tool for KeepFile {
    const NAME: &'static str = "keep_file";
    const DESCRIPTION: &'static str = "Keep a screenshot or download for good; others expire.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = FileEntry;

    fn routes() -> Vec<Route> {
        vec![Route::new(Method::PUT, "/files/{folder}/{name}/kept")]
    }

    fn path_arguments(segments: Object) -> Object {
        let segment = |name| segments.get(name).and_then(Value::as_str).unwrap_or_default();
        to_object(json!({"uri": files::uri(segment("folder"), segment("name"))}))
    }
}

impl ServerTool for KeepFile {
    async fn run(call: &Call, args: Args) -> Result<FileEntry> {
        call.files()?.keep(&FileId::from_uri(&args.uri)?).await
    }
}
