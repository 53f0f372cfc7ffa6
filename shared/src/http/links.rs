//! The routes behind signed links.

use super::{Endpoint, Function, Segments, read_bytes};
use crate::{
    App,
    access::Access,
    blobs::Location,
    error::{Error, Result},
    files::{self, FileId, Files},
    resources::parameter,
    workspace::{Workspace, WorkspaceName},
};
use axum::{
    Json,
    extract::{Request, State},
    http::{Method, header},
    response::{IntoResponse, Redirect, Response},
};
use serde_json::{Value, json};
use std::sync::Arc;
use tower_http::services::ServeFile;
use url::form_urlencoded;

const PATH: &str = "/links/{workspace}/{folder}/{name}";

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Method::GET, PATH, Function::Actions, Access::Public, get),
        Endpoint::new(Method::PUT, PATH, Function::Actions, Access::Public, put),
    ]
}

fn parse(app: &Arc<App>, Segments(segments): Segments, request: &Request) -> Result<(Files, FileId, String)> {
    let workspace = Workspace::new(app, WorkspaceName::parse(parameter(&segments, "workspace"))?);
    let id = FileId::new(parameter(&segments, "folder"), parameter(&segments, "name"))?;
    let mut query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let pass = query.find(|(name, _)| name == "pass").map(|(_, pass)| pass.into_owned());
    Ok((Files::new(workspace, None), id, pass.unwrap_or_default()))
}

async fn get(State(app): State<Arc<App>>, segments: Segments, request: Request) -> Result<Response> {
    let (files, id, pass) = parse(&app, segments, &request)?;
    match files.follow_link(&id, &pass).await? {
        (Location::Url(presigned), _) => Ok(Redirect::temporary(&presigned).into_response()),
        (Location::File(path), served) => {
            let file = ServeFile::new(path).try_call(request).await.map_err(Error::blobs)?;
            let headers = [
                (header::CONTENT_TYPE, served.content_type),
                (header::CONTENT_DISPOSITION, served.content_disposition),
                (header::CONTENT_SECURITY_POLICY, "sandbox".into()),
            ];
            Ok((headers, file).into_response())
        }
    }
}

async fn put(State(app): State<Arc<App>>, segments: Segments, request: Request) -> Result<Json<Value>> {
    let (files, id, pass) = parse(&app, segments, &request)?;
    files.take_upload(&id, &pass, read_bytes(request.into_body(), files::MAX_BYTES as usize)).await?;
    Ok(Json(json!({"uri": id.uri()})))
}
