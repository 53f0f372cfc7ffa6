//! What a run says of itself. An agent pays for every word of it, so a step that went as written says little.

use super::{Step, plan::Planned};
use crate::{
    call::{Reply, place},
    error::Error,
    files::FileEntry,
    page::PageFields,
    schema::Object,
    text::head,
    tools::Effects,
};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_SUMMARY_CHARS: usize = 100;
/// A longer run lists only this many of its last steps, and the earlier ones that have something to say.
const MAX_PLAIN_STEPS: usize = 50;
/// The parts of a result that say a step did not go quite as written.
const SURPRISES: [&str; 3] = ["matched", "status", "value"];

/// Which steps' results the report holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Those marked `return`.
    Marked,
    /// Also those that are run only for their result, as in a batch.
    Reads,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Failed,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = with_run_status)]
pub struct Report {
    pub status: Status,
    /// A step that failed counts.
    pub steps_run: usize,
    pub steps_total: usize,
    #[serde(flatten)]
    pub page: PageFields,
    pub steps: Vec<StepReport>,
    /// The page after a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<FileEntry>,
    /// The head of its outline, an element a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<String>,
}

/// The page fields have a `status` too, which a report leaves out.
fn with_run_status(schema: &mut Schema) {
    if let Some(status) = schema.get_mut("properties").and_then(|properties| properties.get_mut("status")) {
        *status = crate::schema::of_output::<Status>().into();
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct StepReport {
    pub n: usize,
    pub tool: String,
    pub ok: bool,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The tool's own fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Value>,
}

impl StepReport {
    pub fn plain(index: usize, planned: &Planned) -> Self {
        let step = &planned.step;
        Self {
            n: index + 1,
            tool: step.tool.name.into(),
            ok: true,
            summary: step.summary(&planned.private),
            id: step.id.clone(),
            error: None,
            code: None,
            result: None,
            file: None,
        }
    }

    pub fn failed(self, error: &Error) -> Self {
        Self { ok: false, error: Some(error.to_string()), code: Some(error.code().into()), ..self }
    }

    pub fn succeeded(self, planned: &Planned, reply: Reply, detail: Detail) -> Self {
        let (step, mut result) = (&planned.step, reply.fields);
        let file = result.shift_remove("file").filter(|file| !file.is_null());
        result.extend(reply.lines);
        if !planned.private.is_empty() {
            result.shift_remove("value");
        }
        let is_for_its_result =
            step.tool.effects == Effects::Reads && file.is_none() || result.contains_key("result");
        let returns = step.returns.unwrap_or(detail == Detail::Reads && is_for_its_result);
        if !returns && detail != Detail::All {
            let typed = step.args.get("text").and_then(Value::as_str).unwrap_or_default();
            // A long value comes back cut, with its length.
            let is_whole = result.get("length").is_some_and(|length| *length == typed.chars().count());
            let as_written = |value: &Value| {
                value.is_null() || value.as_str().is_some_and(|kept| is_whole || kept == typed)
            };
            result.retain(|name, value| SURPRISES.contains(&name.as_str()) && !as_written(value));
        }
        Self { result: (returns || !result.is_empty()).then(|| result.into()), file, ..self }
    }

    fn is_plain(&self) -> bool {
        self.ok && self.result.is_none() && self.file.is_none() && self.id.is_none()
    }
}

pub fn abridged(mut steps: Vec<StepReport>, detail: Detail) -> Vec<StepReport> {
    let count = steps.len();
    steps.retain(|step| detail == Detail::All || step.n + MAX_PLAIN_STEPS > count || !step.is_plain());
    steps
}

impl Step {
    /// Its note, else what it is aimed at. Never typed text.
    pub fn summary(&self, private: &[String]) -> String {
        self.note.clone().unwrap_or_else(|| summary(self.tool.name, &self.args, private))
    }
}

pub fn summary(tool: &str, args: &Object, private: &[String]) -> String {
    let shown = |name: &str| args.get(name).filter(|_| !private.iter().any(|each| each == name));
    let text = |name: &str| Some(super::template::texts(shown(name)?).join(" "));
    let aim = text("selector").or_else(|| place(shown("url")?.as_str()?));
    // One character may be part of a password.
    let key = text("key").filter(|key| key.chars().count() > 1);
    let words: Vec<String> = [text("action"), text("history"), key, aim].into_iter().flatten().collect();
    if words.is_empty() { tool.into() } else { head(&words.join(" "), MAX_SUMMARY_CHARS).into() }
}
