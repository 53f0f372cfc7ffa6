use super::{Document, Parameters, Resource, parameter};
use crate::{
    call::Call,
    error::{Error, Result},
    flows::{self, Flow, Listed},
    schema::to_object,
};
use serde_json::{Value, json};

const PAGE: usize = 30;

pub const ALL: Resource = Resource {
    uri: "flow://flows",
    route: "/flows",
    query: &["search", "cursor"],
    name: "flows",
    description: "The flows that this workspace can run: its own, and the global ones.",
    read: |call, parameters| Box::pin(list(call, parameters)),
};

pub const ONE: Resource = Resource {
    uri: "flow://flows/{name}",
    route: "/flows/{name}",
    query: &["format"],
    name: "flow",
    description: "One flow. With format=yaml, its text as it was saved.",
    read: |call, parameters| Box::pin(read(call, parameters)),
};

pub const SCHEMA: Resource = Resource {
    uri: "flow://schema",
    route: "/schemas/flow",
    query: &[],
    name: "flow_schema",
    description: "The JSON Schema of a flow.",
    read: |_, _| Box::pin(async { Ok(Document::Json(flows::json_schema::document())) }),
};

async fn list(call: &Call, parameters: &Parameters) -> Result<Document> {
    let mut flows = flows::in_effect(call.workspace()?.flows().await?);
    flows.sort_by(|a, b| a.name.cmp(&b.name));
    let (search, cursor) = (parameter(parameters, "search").to_lowercase(), parameter(parameters, "cursor"));
    flows.retain(|flow| flow.name.as_str() > cursor && flow.mentions(&search));
    let next = flows.get(PAGE).and(flows.get(PAGE - 1)).map(|last| last.name.clone());
    let page: Vec<Value> = flows.iter().take(PAGE).map(Listed::to_json).collect();
    Document::json(json!({"flows": page, "next": next}))
}

async fn read(call: &Call, parameters: &Parameters) -> Result<Document> {
    let name = parameter(parameters, "name");
    let (yaml, Listed { is_global, .. }) = call.workspace()?.flow_text(name).await?;
    let mut shown = to_object(json!({"name": name, "global": is_global}));
    // A text that no longer passes the checks must still be readable, or it could not be mended.
    match (parameter(parameters, "format"), Flow::from_yaml(&yaml)?) {
        ("" | "json", Ok(flow)) => shown.extend(flow.document.into_iter().filter(|(key, _)| key != "name")),
        ("" | "json" | "yaml", _) => drop(shown.insert("yaml".into(), yaml.into())),
        _ => return Err(Error::invalid("format must be json or yaml")),
    }
    Ok(Document::Json(shown.into()))
}
