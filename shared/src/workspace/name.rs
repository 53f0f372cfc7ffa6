//! A workspace's name, which is safe in a key, a path and a URL.

use crate::error::{Error, Result};
use std::{fmt, sync::Arc};

const MAX_LENGTH: usize = 64;
const PARTITION_PREFIX: &str = "ws#";

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WorkspaceName(Arc<str>);

impl WorkspaceName {
    /// Flows are named by the same rule.
    pub const RULE: &str = "1 to 64 letters, digits, '.', '-' or '_', starting with a letter or digit";

    pub fn follows_rule(name: &str) -> bool {
        name.len() <= MAX_LENGTH
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(is_allowed)
    }

    pub fn parse(name: &str) -> Result<Self> {
        if !Self::follows_rule(name) {
            return Err(Error::BadWorkspace(format!("a workspace's name is {}", Self::RULE)));
        }
        if name.eq_ignore_ascii_case("global") {
            return Err(Error::BadWorkspace("the name global is reserved".into()));
        }
        Ok(Self(name.into()))
    }

    /// The closest valid name to `text`, ending in `suffix`.
    pub fn made_from(text: &str, suffix: &str) -> Self {
        let cleaned: String = text.chars().map(|each| if is_allowed(each) { each } else { '-' }).collect();
        let stem = crate::text::head(cleaned.trim_start_matches(['.', '-', '_']), MAX_LENGTH - suffix.len());
        Self::parse(&format!("{stem}{suffix}")).unwrap_or_else(|_| Self(format!("workspace{suffix}").into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The partition that holds all of this workspace's records.
    pub fn partition(&self) -> String {
        Self::partition_prefix(&self.0)
    }

    /// What the partitions of the workspaces whose names start so begin with.
    pub fn partition_prefix(start: &str) -> String {
        format!("{PARTITION_PREFIX}{start}")
    }

    pub fn from_partition(partition: &str) -> Option<Self> {
        Self::parse(partition.strip_prefix(PARTITION_PREFIX)?).ok()
    }

    /// The name as a folder. Capitals are marked, since macOS would give `Shop` and `shop` the same files.
    pub fn folder(&self) -> String {
        self.0
            .chars()
            .flat_map(|each| [each.is_ascii_uppercase().then_some('!'), Some(each)])
            .flatten()
            .collect()
    }

    pub fn from_folder(folder: &str) -> Option<Self> {
        Self::parse(&folder.replace('!', "")).ok()
    }
}

fn is_allowed(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '-' | '_')
}

impl fmt::Display for WorkspaceName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn takes_only_valid_names() {
        for name in ["a", "9", "Shop_1.a-b", &"x".repeat(64)] {
            assert_eq!(WorkspaceName::parse(name).unwrap().as_str(), name);
        }
        for name in ["", ".a", "-a", "a/b", "a b", "é", "global", "Global", &"x".repeat(65)] {
            assert_eq!(WorkspaceName::parse(name).unwrap_err().code(), "bad_workspace", "{name}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn any_text_makes_a_valid_name(text in "(global|\\PC{0,80})", suffix in "(|-2)") {
            let name = WorkspaceName::made_from(&text, &suffix);
            prop_assert!(name.as_str().ends_with(&suffix));
            prop_assert_eq!(WorkspaceName::from_folder(&name.folder()), Some(name.clone()));
            prop_assert_eq!(WorkspaceName::from_partition(&name.partition()), Some(name));
        }
    }
}
