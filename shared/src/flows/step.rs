//! One step of a flow: a page tool, and its arguments with their placeholders.

use super::{Kept, Parameters, Place, Problems, template};
use crate::{
    destination, loose,
    page::Selector,
    schema::{self, Object},
    text::{head, nearest},
    tools::{self, Declaration, Handler, PageAction},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::sync::LazyLock;

/// The arguments that name an element.
pub const SELECTORS: [&str; 2] = ["selector", "to"];
/// A parameter may neither choose a secret nor become code.
pub const NOT_TEMPLATES: [&str; 2] = ["secret", "script"];
/// Any text will do for these, so a step whose parameters fill only these can be checked as a whole when it is saved.
const FREE_TEXT: [&str; 6] = ["selector", "to", "url", "text", "message", "filename"];
const MAX_UNKNOWN_NAMES: usize = 10;
const MAX_LABEL_CHARS: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct Fields {
    tool: String,
    args: Option<Object>,
    /// Names the step in the report.
    id: Option<String>,
    /// The step's summary in the report.
    note: Option<String>,
    #[serde(rename = "onError")]
    on_error: Option<OnError>,
    /// Puts the step's result in the report.
    #[serde(rename = "return")]
    returns: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OnError {
    Abort,
    Continue,
}

#[derive(Clone)]
pub struct Step {
    pub tool: &'static Declaration,
    pub action: &'static PageAction,
    pub args: Object,
    pub id: Option<String>,
    pub note: Option<String>,
    pub continues_on_error: bool,
    pub returns: Option<bool>,
}

/// The tools that can be steps.
pub fn page_tools() -> impl Iterator<Item = (&'static Declaration, &'static PageAction)> {
    tools::all().iter().filter_map(|tool| match &tool.handler {
        Handler::Page(action) => Some((tool, action)),
        Handler::Server(_) => None,
    })
}

pub fn is_ref(selector: &Value) -> bool {
    Selector::deserialize(selector).is_ok_and(|selector| selector.reference().is_some())
}

impl Step {
    pub(super) fn read(
        written: Value,
        place: &Place,
        parameters: &Parameters,
        kept: Kept,
        problems: &mut Problems,
    ) -> Option<Self> {
        static SCHEMA: LazyLock<Object> = LazyLock::new(schema::of_input::<Fields>);
        let Ok(Value::Object(written)) = loose::tighten_value(written, &ANY_OBJECT, "") else {
            problems
                .add(place, "a step must be an object, such as {tool: navigate, args: {url: example.org}}");
            return None;
        };
        let tight = problems.tighten(written, &SCHEMA, place, "");
        tight.get("tool")?;
        let fields: Fields = loose::read(&tight).map_err(|message| problems.add(place, message)).ok()?;
        let (tool, action) =
            find_tool(&fields.tool).map_err(|why| problems.add(&place.at("tool"), why)).ok()?;
        for (name, label) in [("id", &fields.id), ("note", &fields.note)] {
            if label.as_ref().is_some_and(|label| label.chars().count() > MAX_LABEL_CHARS) {
                problems.add(&place.at(name), format!("{name} is over {MAX_LABEL_CHARS} characters"));
            }
        }
        let step = Self {
            tool,
            action,
            args: fields.args.unwrap_or_default(),
            id: fields.id,
            note: fields.note,
            continues_on_error: fields.on_error == Some(OnError::Continue),
            returns: fields.returns,
        };
        if step.continues_on_error && tool.name == "assert" {
            let message = "onError: continue is refused on assert, which would then check nothing";
            problems.add(&place.at("onError"), message);
        }
        step.check_args(&place.at("args"), parameters, kept, problems);
        Some(step)
    }

    fn check_args(&self, place: &Place, parameters: &Parameters, kept: Kept, problems: &mut Problems) {
        let before = problems.count();
        let (mut schema, mut args, mut is_whole) = (self.tool.input_schema().clone(), Object::new(), true);
        for (name, value) in &self.args {
            if problems.is_full() {
                return;
            }
            let mut report =
                |why: String| problems.add(&place.at(name), format!("args.{} {why}", head(name, 64)));
            if kept == Kept::Saved && SELECTORS.contains(&name.as_str()) && is_ref(value) {
                report("is a ref, which means nothing on a later visit: use CSS, text= or role=, or save_flow(last=N)".into());
            }
            if check_placeholders(name, value, parameters, &mut report) {
                // Its type is known only when the flow runs.
                if let Some(property) = schema["properties"].get_mut(name) {
                    *property = Object::new().into();
                }
                is_whole &= FREE_TEXT.contains(&name.as_str());
                args.insert(name.clone(), "about:blank".into());
            } else {
                args.insert(name.clone(), value.clone());
            }
        }
        let mut args = problems.tighten(args, &schema, place, "args.");
        if let Some(Value::String(url)) = args.get_mut("url") {
            match destination::check(url, &[]) {
                Ok(absolute) => *url = absolute.into(),
                Err(refusal) => problems.add(&place.at("url"), format!("args.url: {refusal}")),
            }
        }
        if is_whole
            && problems.count() == before
            && let Err(refusal) = (self.action.check)(&args)
        {
            problems.add(place, format!("args: {refusal}"));
        }
    }
}

static ANY_OBJECT: LazyLock<Object> = LazyLock::new(|| Object::from_iter([("type".into(), "object".into())]));

/// Whether the argument will be filled in when the flow runs.
fn check_placeholders(
    name: &str,
    value: &Value,
    parameters: &Parameters,
    report: &mut impl FnMut(String),
) -> bool {
    let texts = template::texts(value);
    match name {
        "secret" if texts.iter().any(|text| text.contains("${")) => {
            report("cannot hold ${…}: a flow names its secrets itself".into());
        }
        "script" => {
            // Any other `${…}` is the script's own template literal.
            let mut used: Vec<&str> = texts.iter().flat_map(|text| template::names_in_script(text)).collect();
            used.dedup();
            for name in used.into_iter().filter(|name| parameters.declares(name)) {
                report(format!("holds ${{{name}}}, which is not filled in a script: read params.{name}"));
            }
        }
        _ => {}
    }
    if NOT_TEMPLATES.contains(&name) {
        return false;
    }
    let Some(names) = texts.into_iter().map(template::names).collect::<Option<Vec<_>>>() else {
        report("has a ${ that is not ${name}: write $${ for a literal ${".into());
        return false;
    };
    let names = names.concat();
    for name in names.iter().filter(|name| !parameters.declares(name)).take(MAX_UNKNOWN_NAMES) {
        let advice = match nearest(name, parameters.names()) {
            Some(meant) => format!("did you mean ${{{meant}}}?"),
            None => "declare it, or write $${ for a literal ${".into(),
        };
        report(format!("holds ${{{}}}, which is not a parameter: {advice}", head(name, 64)));
    }
    !names.is_empty()
}

fn find_tool(written: &str) -> Result<(&'static Declaration, &'static PageAction), String> {
    let name = written.trim().to_lowercase().replace('-', "_");
    page_tools().find(|(tool, _)| tool.name == name).ok_or_else(|| {
        let names: Vec<&str> = page_tools().map(|(tool, _)| tool.name).collect();
        match nearest(&name, names.iter().copied()) {
            _ if tools::named(&name).is_some() => format!("{name} cannot be a step: only page tools can"),
            _ if ["click", "hover", "check", "uncheck", "scroll"].contains(&name.as_str()) => {
                format!("there is no tool {name}: use interact, with action: {name}")
            }
            Some(meant) => format!("there is no tool {}: did you mean {meant}?", head(&name, 64)),
            None => format!("there is no tool {}: a step is one of {}", head(&name, 64), names.join(", ")),
        }
    })
}
