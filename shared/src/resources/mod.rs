//! What can be read without taking a turn. Each is an MCP resource, a GET route, and a `uri` for `read_resource`.

mod capture;
mod current;
mod files;
mod flows;
pub mod skill;

pub use capture::har;

use crate::{
    call::Call,
    error::{Error, Result},
    text::{decode_segment, head},
};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;
use std::collections::HashMap;
use url::form_urlencoded;

/// The values of a URI's `{name}` segments and of its query.
pub type Parameters = HashMap<String, String>;

pub struct Resource {
    /// With a `{name}` for each segment that varies.
    pub uri: &'static str,
    pub route: &'static str,
    pub query: &'static [&'static str],
    pub name: &'static str,
    pub description: &'static str,
    pub read: for<'a> fn(&'a Call, &'a Parameters) -> BoxFuture<'a, Result<Document>>,
}

pub enum Document {
    Json(Value),
    Markdown(&'static str),
}

static RESOURCES: &[Resource] = &[
    current::CURRENT,
    files::ALL,
    files::FOLDER,
    files::FILE,
    files::UPLOAD_LINK,
    crate::secrets::routes::RESOURCE,
    crate::site_data::routes::RESOURCE,
    capture::CONSOLE,
    capture::NETWORK,
    capture::HAR,
    capture::REQUEST,
    flows::ALL,
    flows::ONE,
    flows::SCHEMA,
    skill::SKILL,
    skill::REFERENCE,
];

pub fn all() -> &'static [Resource] {
    RESOURCES
}

pub fn find(uri: &str) -> Result<(&'static Resource, Parameters)> {
    let (path, query) = uri.trim().split_once('?').unwrap_or((uri.trim(), ""));
    let found =
        all().iter().find_map(|resource| Some((resource, resource.matches(path.trim_end_matches('/'))?)));
    let (resource, mut parameters) = found.ok_or_else(|| {
        Error::NotFound(format!("there is no resource {}: read_resource() lists them", head(uri, 200)))
    })?;
    parameters.extend(resource.query_parameters(query));
    Ok((resource, parameters))
}

impl Resource {
    /// Whether the URI can be read as it stands.
    pub fn is_fixed(&self) -> bool {
        !self.uri.contains('{')
    }

    pub fn mime_type(&self) -> &'static str {
        if self.uri.starts_with("skill:") { "text/markdown" } else { "application/json" }
    }

    /// As RFC 6570 writes it.
    pub fn template(&self) -> String {
        if self.query.is_empty() {
            self.uri.into()
        } else {
            format!("{}{{?{}}}", self.uri, self.query.join(","))
        }
    }

    pub fn query_parameters(&self, query: &str) -> Parameters {
        let pairs = form_urlencoded::parse(query.as_bytes()).into_owned();
        pairs.filter(|(name, value)| self.query.contains(&name.as_str()) && !value.is_empty()).collect()
    }

    /// Reads it as a call of its own: scrubbed and logged.
    pub async fn serve(&self, call: &Call, parameters: &Parameters) -> Result<Document> {
        let scrubbed = async {
            let mut document = (self.read)(call, parameters).await?;
            if let Document::Json(value) = &mut document {
                call.load_scrubber().await?;
                call.scrubber.value(value);
            }
            Ok(document)
        };
        call.conclude(self.name, scrubbed.await)
    }

    fn matches(&self, path: &str) -> Option<Parameters> {
        let (mut parameters, mut given) = (Parameters::new(), path.split('/'));
        for expected in self.uri.split('/') {
            let segment = given.next()?;
            match expected.strip_prefix('{') {
                Some(name) => {
                    drop(parameters.insert(name.trim_end_matches('}').into(), decode_segment(segment)))
                }
                None if expected == segment => {}
                None => return None,
            }
        }
        given.next().is_none().then_some(parameters)
    }
}

impl Document {
    pub fn json(value: impl Serialize) -> Result<Self> {
        serde_json::to_value(value).map(Self::Json).map_err(Error::internal)
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Json(value) => value.to_string(),
            Self::Markdown(text) => text.into(),
        }
    }
}

/// The value of a `{name}` segment, or of a query parameter if it was given; else empty.
pub fn parameter<'a>(parameters: &'a Parameters, name: &str) -> &'a str {
    parameters.get(name).map_or("", String::as_str)
}

pub fn number(parameters: &Parameters, name: &str) -> Result<Option<usize>> {
    parameters
        .get(name)
        .map(|text| text.parse().map_err(|_| Error::invalid(format!("{name} must be a whole number"))))
        .transpose()
}
