//! The OpenAPI document of the caller routes, derived from the tools and the resources.

use crate::{
    call::DEFAULTS,
    http::Function,
    resources::{self, Resource},
    schema::{self, Object},
    tools::{self, Declaration, Route},
    workspace::Settings,
};
use serde_json::{Value, json};

const ERRORS: [(&str, &str); 7] = [
    ("400", "The request or the page is at fault"),
    ("401", "The credential is missing or wrong"),
    ("403", "The credential, `Host` or `Origin` is not allowed this"),
    ("404", "There is no such file, flow or record"),
    ("409", "The workspace is busy, or its browser was ended or reopened"),
    ("413", "The request is too large or too deep"),
    ("503", "The Grid or a store is unavailable; a retry may work"),
];

const OPEN_REFUSALS: [(&str, &str); 2] = [
    (
        "400",
        "Refused before the held browser is touched: a bad setting or URL; `record` while `recording.enabled` is off \
         (`recording_off`) or with `headless` (`record_needs_window`); `capabilities` that is not an object; or \
         `capability_refused`, for `browserName`, `browserVersion`, `acceptInsecureCerts`, `se:recordVideo`, \
         `se:videoName`, `timeouts`, `unhandledPromptBehavior`, `se:downloadsEnabled`, `webSocketUrl`, a headless arg, \
         `MOZ_HEADLESS`, or a vendor block of the wrong shape. Or `node_refused`: a node rejected the raw capabilities \
         or the version",
    ),
    (
        "503",
        "No browser was made: `no_node_took`, `grid_unavailable` or `node_failed`. Or a store is unavailable",
    ),
];

pub fn document(server: &str) -> Value {
    let mut paths = json!({});
    for tool in tools::all() {
        for (index, route) in tool.routes.iter().enumerate() {
            paths[route.path][route.method.as_str().to_lowercase()] = tool_operation(tool, route, index);
        }
    }
    for resource in resources::all() {
        paths[resource.route]["get"] = resource_operation(resource);
    }
    let text = json!({"type": "string"});
    json!({
        "openapi": "3.1.0",
        "info": {"title": "gridwright", "version": env!("CARGO_PKG_VERSION"), "description": "Real browsers for AI agents."},
        "servers": [{"url": server}],
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "parameters": {
                "workspace": {"name": "workspace", "in": "query", "description": "The workspace, unless `X-Workspace` names it",
                              "schema": {"type": "string", "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"}},
                "X-Workspace": {"name": "X-Workspace", "in": "header", "schema": text},
            },
            "schemas": {"Error": {"type": "object", "required": ["error", "code"], "properties": {"error": text, "code": text}}},
            "responses": ERRORS.iter().map(|(status, description)| (format!("E{status}"), error(description))).collect::<Object>(),
        },
    })
}

fn tool_operation(tool: &Declaration, route: &Route, index: usize) -> Value {
    let mut body = tool.input_schema().clone();
    let mut parameters = parameters(route.path, &body);
    let in_path = (tool.path_arguments)(segments(route.path).map(|name| (name.into(), "".into())).collect());
    body["properties"] = schema::properties(&body)
        .filter(|(name, _)| !in_path.contains_key(*name))
        .map(|(name, schema)| (name.clone(), json!(schema)))
        .collect();
    if let Some(Value::Array(required)) = body.get_mut("required") {
        required.retain(|name| !name.as_str().is_some_and(|name| in_path.contains_key(name)));
    }
    body.insert("additionalProperties".into(), false.into());

    let mut responses = responses("application/json", (tool.output_schema)().into());
    if route.function == Function::OpenSession {
        responses.extend(OPEN_REFUSALS.map(|(status, description)| (status.into(), error(description))));
        let settings = schema::of_input::<Settings>();
        for (name, header) in DEFAULTS {
            let schema = &settings["properties"][name];
            let description = format!("The connection's default {name}");
            parameters.extend([(name, "query"), (header, "header")].map(|(name, place)| json!({"name": name, "in": place, "description": description, "schema": schema})));
        }
    }
    let id = if index == 0 { tool.name.to_owned() } else { format!("{}_{}", tool.name, index + 1) };
    let mut operation = json!({"operationId": id, "description": tool.description, "parameters": parameters, "responses": responses});
    if schema::properties(&body).next().is_some() {
        operation["requestBody"] = json!({"content": {"application/json": {"schema": body}}});
    }
    operation
}

fn resource_operation(resource: &Resource) -> Value {
    let mut parameters = parameters(resource.route, &Object::new());
    parameters.extend(
        resource.query.iter().map(|name| json!({"name": name, "in": "query", "schema": {"type": "string"}})),
    );
    let kind = if resource.mime_type() == "application/json" { "object" } else { "string" };
    json!({
        "operationId": format!("read_{}", resource.name),
        "description": resource.description,
        "parameters": parameters,
        "responses": responses(resource.mime_type(), json!({"type": kind})),
    })
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
}

fn parameters(path: &str, arguments: &Object) -> Vec<Value> {
    let in_path = segments(path).map(|name| {
        let schema = schema::properties(arguments)
            .find(|(argument, _)| *argument == name)
            .map_or(json!({"type": "string"}), |(_, schema)| json!(schema));
        json!({"name": name, "in": "path", "required": true, "schema": schema})
    });
    in_path
        .chain(
            ["workspace", "X-Workspace"]
                .map(|name| json!({"$ref": format!("#/components/parameters/{name}")})),
        )
        .collect()
}

fn responses(mime_type: &str, schema: Value) -> Object {
    let success =
        ("200".to_owned(), json!({"description": "The result", "content": {mime_type: {"schema": schema}}}));
    let errors = ERRORS
        .map(|(status, _)| (status.to_owned(), json!({"$ref": format!("#/components/responses/E{status}")})));
    std::iter::once(success).chain(errors).collect()
}

fn error(description: &str) -> Value {
    json!({"description": description, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}})
}
