//! The guide for agents, served as resources and installed as an Agent Skill.

use super::{Document, Resource, parameter};
use crate::error::{Error, Result};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const GUIDE: &str = include_str!("../../skill/SKILL.md");
const REFERENCES: &[(&str, &str)] = &[
    ("browser.md", include_str!("../../skill/references/browser.md")),
    ("signing-in.md", include_str!("../../skill/references/signing-in.md")),
    ("flows.md", include_str!("../../skill/references/flows.md")),
    ("troubleshooting.md", include_str!("../../skill/references/troubleshooting.md")),
];

pub const SKILL: Resource = Resource {
    uri: "skill://gridwright/SKILL.md",
    route: "/skill/SKILL.md",
    query: &[],
    name: "skill",
    description: "A short guide to these tools.",
    read: |_, _| Box::pin(async { Ok(Document::Markdown(GUIDE)) }),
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

/// Writes the skill under `skills`, in a folder of the skill's own name, as the Agent Skills format requires.
pub fn install(skills: &Path) -> io::Result<PathBuf> {
    let folder = skills.join("gridwright");
    fs::create_dir_all(folder.join("references"))?;
    fs::write(folder.join("SKILL.md"), GUIDE)?;
    for (name, text) in REFERENCES {
        fs::write(folder.join("references").join(name), text)?;
    }
    Ok(folder)
}
