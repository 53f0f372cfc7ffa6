//! A flow with its parameters filled in. Every step is checked before the first one runs.

use super::{Flow, NOT_TEMPLATES, Place, Problems, Step, template, template::Filler};
use crate::{call::Call, error::Result, schema::Object, tools::Effects};
use std::time::Duration;

pub struct Plan {
    pub steps: Vec<Planned>,
    pub params: Object,
    pub timeout: Duration,
    /// The saved flow's name.
    pub name: Option<String>,
    pub is_global: bool,
}

pub struct Planned {
    /// With its arguments as the tool takes them.
    pub step: Step,
    /// The arguments that hold a password parameter.
    pub private: Vec<String>,
}

impl Plan {
    pub fn new(call: &Call, flow: &Flow, given: Object) -> Result<Self> {
        let mut problems = Problems::default();
        let params = flow.parameters.bind(given, &mut problems);
        let mut problems = problems.or(Problems::default())?;
        let (mut filler, mut steps) = (Filler::new(&params), Vec::new());
        for (index, step) in flow.steps.iter().enumerate() {
            let is_private = |value| {
                let mut names = template::texts(value).into_iter().filter_map(template::names).flatten();
                names.any(|name| flow.parameters.is_password(name))
            };
            let private =
                step.args.iter().filter(|(_, value)| is_private(value)).map(|(name, _)| name.clone());
            match fill(call, step, &mut filler) {
                Ok(args) => {
                    steps.push(Planned { step: Step { args, ..step.clone() }, private: private.collect() })
                }
                Err(message) => problems.add(&Place::of_step(index), message),
            }
        }
        Ok(problems.or(Self { steps, params, timeout: flow.timeout, name: None, is_global: false })?)
    }

    /// What it may do to the page that is there now. Input after a `navigate` goes to a page that it loaded itself.
    pub fn effects(&self) -> Effects {
        let steps = || self.steps.iter().map(|planned| &planned.step);
        let mut on_this_page =
            steps().take_while(|step| !(step.action.opens_first_browser && step.args.contains_key("url")));
        if on_this_page.any(|step| step.tool.effects_of(&step.args) == Effects::Inputs) {
            Effects::Inputs
        } else if steps()
            .all(|step| step.tool.effects_of(&step.args) == Effects::Reads && !step.args.contains_key("url"))
        {
            Effects::Reads
        } else {
            Effects::Moves
        }
    }
}

fn fill(call: &Call, step: &Step, filler: &mut Filler) -> Result<Object, String> {
    let mut args = step.args.clone();
    for (name, value) in args.iter_mut().filter(|(name, _)| !NOT_TEMPLATES.contains(&name.as_str())) {
        let was_set = template::texts(value).iter().any(|text| !text.trim().is_empty());
        *value = filler.fill(name, value).map_err(|why| format!("args.{name} {why}"))?;
        // Blank means unset, and the step would then act on whichever page or field happens to be current.
        let is_blank = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        if was_set && is_blank && ["selector", "to", "url"].contains(&name.as_str()) {
            return Err(format!("args.{name} is empty once its parameters are filled in"));
        }
    }
    let checked = call.parse(step.tool, args).and_then(|args| (step.action.check)(&args).map(|()| args));
    checked.map_err(|refusal| format!("args: {refusal}"))
}
