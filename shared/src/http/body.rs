//! A request's body and path, with our own errors.

use crate::{
    error::{Error, Result},
    loose,
    resources::Parameters,
    schema::Object,
};
use axum::{
    body::{Body, HttpBody},
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub const MAX_JSON_BYTES: usize = 1 << 20;

pub async fn read_bytes(body: Body, max_bytes: usize) -> Result<Bytes> {
    let too_large = || Error::TooLarge(format!("the body is over {} MiB", max_bytes >> 20));
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large());
    }
    axum::body::to_bytes(body, max_bytes).await.map_err(|_| too_large())
}

/// No body means no arguments. The `Content-Type` is not looked at, since `curl -d` sends a wrong one.
pub async fn read_json(body: Body, max_bytes: usize) -> Result<Object> {
    let bytes = read_bytes(body, max_bytes).await?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
    match serde_json::from_slice(if json.is_empty() { b"{}" } else { json }) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err(Error::invalid("the body must be a JSON object")),
        Err(error) if error.to_string().starts_with("recursion limit") => {
            Err(Error::TooLarge("the body is nested over 64 deep".into()))
        }
        Err(error) => Err(Error::invalid(format!("the body is not JSON in UTF-8: {error}"))),
    }
}

/// A JSON body of the usual size, as a `T`.
pub async fn read_as<T: DeserializeOwned>(body: Body) -> Result<T> {
    loose::read(&read_json(body, MAX_JSON_BYTES).await?).map_err(Error::InvalidArgument)
}

/// The values of a route's `{name}` segments.
pub struct Segments(pub Parameters);

impl<S: Send + Sync> FromRequestParts<S> for Segments {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self> {
        let segments = RawPathParams::from_request_parts(request, state)
            .await
            .map_err(|_| Error::invalid("the path is not UTF-8"))?;
        Ok(Self(segments.iter().map(|(name, value)| (name.into(), value.into())).collect()))
    }
}
