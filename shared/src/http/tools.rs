//! The routes of the tools and the resources.

use super::{Endpoint, Function, Segments, read_json};
use crate::{
    access::Access,
    call::Call,
    error::{Error, Result},
    resources::{self, Resource},
    tools::{self, Declaration},
};
use axum::{
    Json,
    body::Body,
    extract::RawQuery,
    http::{Method, header::CONTENT_TYPE},
    response::IntoResponse,
};
use serde_json::Value;

pub fn endpoints() -> Vec<Endpoint> {
    let tools = tools::all().iter().flat_map(|tool| {
        tool.routes.iter().map(move |route| {
            let handler = move |call, segments, body| run(tool, call, segments, body);
            Endpoint::new(route.method.clone(), route.path, route.function, Access::Caller, handler)
        })
    });
    let resources = resources::all().iter().map(|resource| {
        let handler = move |call, segments, query| read(resource, call, segments, query);
        Endpoint::new(Method::GET, resource.route, Function::Actions, Access::Caller, handler)
    });
    tools.chain(resources).collect()
}

async fn run(
    tool: &'static Declaration,
    call: Call,
    Segments(segments): Segments,
    body: Body,
) -> Result<Json<Value>> {
    let mut arguments = read_json(body, tool.max_bytes).await?;
    for (name, in_path) in
        (tool.path_arguments)(segments.into_iter().map(|(name, value)| (name, value.into())).collect())
    {
        if arguments
            .insert(name.clone(), in_path.clone())
            .is_some_and(|in_body| !in_body.is_null() && in_body != in_path)
        {
            return Err(Error::invalid(format!("the body's {name} differs from the path's: leave it out")));
        }
    }
    Ok(Json(call.run(tool, arguments).await?.into_json()))
}

async fn read(
    resource: &Resource,
    call: Call,
    Segments(mut parameters): Segments,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse + use<>> {
    parameters.extend(resource.query_parameters(&query.unwrap_or_default()));
    let document = resource.serve(&call, &parameters).await?;
    Ok(([(CONTENT_TYPE, resource.mime_type())], document.into_text()))
}
