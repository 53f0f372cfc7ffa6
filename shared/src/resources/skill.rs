use super::{Document, Resource, parameter};
use crate::error::{Error, Result};

const REFERENCES: &[(&str, &str)] =
    &[("troubleshooting.md", include_str!("../../skill/references/troubleshooting.md"))];

pub const SKILL: Resource = Resource {
    uri: "skill://gridwright/SKILL.md",
    route: "/skill/SKILL.md",
    query: &[],
    name: "skill",
    description: "A short guide to these tools.",
    read: |_, _| Box::pin(async { Ok(Document::Markdown(include_str!("../../skill/SKILL.md"))) }),
};

pub const REFERENCE: Resource = Resource {
    uri: "skill://gridwright/references/{name}",
    route: "/skill/references/{name}",
    query: &[],
    name: "skill_reference",
    description: "A page that the guide links to.",
    read: |_, parameters| Box::pin(async { reference(parameter(parameters, "name")) }),
};

fn reference(wanted: &str) -> Result<Document> {
    let found = REFERENCES.iter().find(|(name, _)| *name == wanted);
    let names = || REFERENCES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    found
        .map(|(_, text)| Document::Markdown(text))
        .ok_or_else(|| Error::NotFound(format!("the guide's pages are {}", names())))
}
