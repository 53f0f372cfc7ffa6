//! A tool's result, and its two renderings.

use crate::{
    error::{Error, Result},
    schema::{Object, to_object},
};
use serde::Serialize;
use serde_json::Value;

/// Over MCP these leave the JSON for a plain block, where they need no escaping and are marked as the page's.
const PAGE_TEXT: [&str; 4] = ["elements", "text", "html", "changes"];
const PAGE_TEXT_MARK: &str = "(page content)";

#[derive(Debug, Default)]
pub struct Reply {
    pub fields: Object,
    /// How structured fields read over MCP, by name: `elements` as one line each.
    pub lines: Object,
    /// A PNG in base64.
    pub image: Option<String>,
}

impl Reply {
    pub fn of(output: &impl Serialize) -> Result<Self> {
        Self::default().and(output)
    }

    /// Adds the fields of `more` that it does not have yet.
    pub fn and(mut self, more: &impl Serialize) -> Result<Self> {
        for (name, value) in to_object(serde_json::to_value(more).map_err(Error::internal)?) {
            self.fields.entry(name).or_insert(value);
        }
        Ok(self)
    }

    pub fn with_lines(mut self, field: &str, lines: String) -> Self {
        self.lines.insert(field.into(), lines.into());
        self
    }

    pub fn with_image(self, png_base64: String) -> Self {
        Self { image: Some(png_base64), ..self }
    }

    pub fn into_json(mut self) -> Value {
        self.fields.extend(self.image.map(|image| ("image".into(), image.into())));
        self.fields.into()
    }

    /// The JSON on one line, and the page's text if there is any.
    pub fn to_blocks(&self) -> (String, Option<String>) {
        let (mut brief, mut page_text) = (Object::new(), Vec::new());
        for (name, value) in &self.fields {
            match self.lines.get(name).unwrap_or(value).as_str() {
                Some(text)
                    if !text.is_empty()
                        && (PAGE_TEXT.contains(&name.as_str()) || self.lines.contains_key(name)) =>
                {
                    page_text.push(format!("{name} {PAGE_TEXT_MARK}:\n{text}"));
                }
                _ => drop(brief.insert(name.clone(), value.clone())),
            }
        }
        (Value::Object(brief).to_string(), (!page_text.is_empty()).then(|| page_text.join("\n")))
    }
}
