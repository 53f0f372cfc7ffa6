//! The prompts that a person can pick in an MCP client. Their text lies with the skill.

use crate::{
    error::{Error, Result},
    schema::Object,
    text::head,
};
use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};

struct Template {
    name: &'static str,
    description: &'static str,
    /// Each with its description, and whether it is required.
    arguments: &'static [(&'static str, &'static str, bool)],
    text: &'static str,
}

const PROMPTS: [Template; 2] = [
    Template {
        name: "build_flow",
        description: "Do a job in the browser once, and save it as a flow that replays in one call",
        arguments: &[
            ("goal", "What the flow should do", true),
            ("url", "The page to start on", false),
            ("name", "The name to save it under", false),
        ],
        text: include_str!("../../prompts/build_flow.md"),
    },
    Template {
        name: "repair_flow",
        description: "Find out why a saved flow fails, and mend it",
        arguments: &[("name", "The flow's name", true), ("error", "What went wrong, if you know", false)],
        text: include_str!("../../prompts/repair_flow.md"),
    },
];

pub fn list() -> Vec<Prompt> {
    let argument = |(name, description, required): &(&str, &str, bool)| {
        PromptArgument::new(*name).with_description(*description).with_required(*required)
    };
    let describe = |each: &Template| {
        Prompt::new(each.name, Some(each.description), Some(each.arguments.iter().map(argument).collect()))
    };
    PROMPTS.iter().map(describe).collect()
}

pub fn get(name: &str, given: &Object) -> Result<GetPromptResult> {
    let prompt = PROMPTS.iter().find(|prompt| prompt.name == name).ok_or_else(|| {
        Error::invalid(format!("there is no prompt {}: use build_flow or repair_flow", head(name, 64)))
    })?;
    let mut text = format!("{}\n", prompt.text);
    for (name, _, required) in prompt.arguments {
        match given
            .get(*name)
            .and_then(|value| value.as_str())
            .map(str::trim)
            .filter(|value| !value.is_empty())
        {
            Some(value) => text.push_str(&format!("{name}: {value}\n")),
            None if *required => return Err(Error::invalid(format!("{name} is required"))),
            None => {}
        }
    }
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
        .with_description(prompt.description))
}
