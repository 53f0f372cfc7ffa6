//! A flow that has passed every check.

use super::{Parameters, Place, Problems, Step, offer};
use crate::{
    loose,
    schema::{self, Object},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::HashSet, sync::LazyLock, time::Duration};

pub const MAX_STEPS: usize = 200;
const DEFAULT_TIMEOUT_SECS: u64 = 120;
const MAX_DESCRIPTION_CHARS: usize = 500;
const MAX_LIST_CHARS: usize = 1_000;

/// Whether a flow outlives this browser, and so its refs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    Saved,
    Unsaved,
}

/// What a listing shows of a flow.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct About {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Fields {
    /// Only a label: a flow is saved under the name that save_flow is given.
    #[serde(rename = "name")]
    _name: Option<String>,
    #[serde(flatten)]
    about: About,
    /// Seconds for the whole run; 120 by default.
    #[schemars(range(min = 1, max = 840))]
    timeout: Option<u64>,
    /// A JSON Schema of type object. A step's args use a property as `${name}`, and a script as `params.name`.
    parameters: Option<Object>,
    #[schemars(required)]
    steps: Option<Vec<Value>>,
}

#[derive(Default)]
pub struct Flow {
    /// As it was written.
    pub document: Object,
    pub about: About,
    pub timeout: Duration,
    pub parameters: Parameters,
    pub steps: Vec<Step>,
}

impl Flow {
    pub fn from_document(document: Object, kept: Kept) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let flow = Self::read(document, kept, &mut problems);
        problems.or(flow)
    }

    /// What it gives is whole only if it added no problem.
    pub(super) fn read(document: Object, kept: Kept, problems: &mut Problems) -> Self {
        static SCHEMA: LazyLock<Object> = LazyLock::new(schema::of_input::<Fields>);
        let root = Place::default();
        let mut tight = problems.tighten(document.clone(), &SCHEMA, &root, "");
        for name in ["sites", "paths", "tags"] {
            let items = tight.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten();
            items
                .for_each(|item| *item = item.as_str().map_or_else(|| item.to_string(), String::from).into());
        }
        let fields: Fields = loose::read(&tight).unwrap_or_else(|message| {
            problems.add(&root, message);
            Fields::default()
        });
        check_about(&fields.about, problems);
        let parameters = Parameters::read(fields.parameters.unwrap_or_default(), problems);
        let steps = fields.steps.map(|steps| read_steps(steps, &parameters, kept, problems));
        Self {
            document,
            about: fields.about,
            timeout: Duration::from_secs(fields.timeout.unwrap_or(DEFAULT_TIMEOUT_SECS)),
            parameters,
            steps: steps.unwrap_or_default(),
        }
    }
}

fn check_about(about: &About, problems: &mut Problems) {
    let root = Place::default();
    if about.description.chars().count() > MAX_DESCRIPTION_CHARS {
        problems
            .add(&root.at("description"), format!("description is over {MAX_DESCRIPTION_CHARS} characters"));
    }
    for (name, items) in [("sites", &about.sites), ("paths", &about.paths), ("tags", &about.tags)] {
        if items.iter().map(|item| item.len() + 1).sum::<usize>() > MAX_LIST_CHARS {
            problems.add(&root.at(name), format!("{name} is over {MAX_LIST_CHARS} characters in all"));
        }
    }
    for (index, _) in about.sites.iter().enumerate().filter(|(_, site)| offer::Site::parse(site).is_none()) {
        let message =
            format!("sites: entry {} must be a host, such as example.org or *.example.org", index + 1);
        problems.add(&root.at("sites").at(index), message);
    }
    for (index, _) in about.paths.iter().enumerate().filter(|(_, path)| !path.starts_with(['/', '*'])) {
        problems.add(&root.at("paths").at(index), format!("paths: entry {} must start with /", index + 1));
    }
}

fn read_steps(
    written: Vec<Value>,
    parameters: &Parameters,
    kept: Kept,
    problems: &mut Problems,
) -> Vec<Step> {
    if !(1..=MAX_STEPS).contains(&written.len()) {
        let message = format!("steps must hold 1 to {MAX_STEPS} steps, not {}", written.len());
        problems.add(&Place::default().at("steps"), message);
        return Vec::new();
    }
    let (mut steps, mut ids) = (Vec::new(), HashSet::new());
    for (index, step) in written.into_iter().enumerate() {
        let place = Place::of_step(index);
        let Some(step) = Step::read(step, &place, parameters, kept, problems) else { continue };
        if step.id.clone().is_some_and(|id| !ids.insert(id)) {
            problems.add(&place.at("id"), "id is that of an earlier step");
        }
        steps.push(step);
    }
    steps
}
