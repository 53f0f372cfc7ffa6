//! Sends the SDK's requests through reqwest. The SDK's own client would add HTTP/2 to every zip, and a second load of
//! the root certificates to every cold start.

use aws_smithy_runtime_api::client::{
    http::{HttpConnector, HttpConnectorFuture},
    orchestrator::{HttpRequest, HttpResponse},
    result::ConnectorError,
};
use aws_smithy_types::body::SdkBody;
use axum::http;
use bytes::Bytes;

#[derive(Debug, Clone)]
pub struct Connector(pub reqwest::Client);

impl HttpConnector for Connector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(send(self.0.clone(), request))
    }
}

async fn send(client: reqwest::Client, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
    let request = request.try_into_http1x().map_err(|error| ConnectorError::user(error.into()))?;
    let request = reqwest::Request::try_from(request.map(reqwest::Body::wrap))
        .map_err(|error| ConnectorError::user(error.into()))?;

    // The SDK retries I/O errors, such as that of a pooled connection which died while the process was frozen.
    let broken = |error: reqwest::Error| ConnectorError::io(error.without_url().into());
    let mut reply = client.execute(request).await.map_err(broken)?;
    let (status, headers) = (reply.status(), std::mem::take(reply.headers_mut()));
    // Read whole, so that the SDK's timeouts and retries cover the body too.
    let body: Bytes = reply.bytes().await.map_err(broken)?;

    let mut response = http::Response::new(SdkBody::from(body));
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    HttpResponse::try_from(response).map_err(|error| ConnectorError::other(error.into(), None))
}
