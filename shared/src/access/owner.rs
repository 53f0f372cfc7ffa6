//! Who made a workspace. The item never expires: only an admin's Delete frees the name.

use super::Caller;
use crate::{
    error::{Error, Result},
    records::{Condition, Content, Key},
    workspace::Workspace,
};
use serde::{Deserialize, Serialize};

const SORT: &str = "owner";
/// Every name that is taken, including those whose state has expired or was never written.
pub const OWNED_SHELF: &str = "owned";

#[derive(Serialize, Deserialize)]
struct Owner {
    id: String,
}

impl Workspace {
    pub fn owner_key(&self) -> Key {
        self.key(SORT)
    }
}

impl Caller {
    /// Refuses a workspace that this caller may not reach. True if the caller must claim it before acting in it.
    pub async fn enter(&self, workspace: &Workspace) -> Result<bool> {
        self.check_name(&workspace.name)?;
        if !self.is_subject {
            return Ok(false);
        }
        match workspace.app.records.read(&workspace.owner_key()).await? {
            Some(owner) => self.check_owner(&owner).map(|()| false),
            None => Ok(true),
        }
    }

    /// Every caller does this before storing the first thing in a workspace, or a subject could later take it over.
    pub async fn claim(&self, workspace: &Workspace) -> Result<()> {
        let ours = Content::new(&Owner { id: self.id.clone() }, None)?.on_shelf(OWNED_SHELF);
        let written =
            workspace.app.records.write(&workspace.owner_key(), ours.into(), Condition::Absent).await?;
        match written.found.map(|item| item.read()).transpose()?.flatten() {
            Some(owner) => self.check_owner(&owner),
            None => Ok(()),
        }
    }

    fn check_owner(&self, owner: &Owner) -> Result<()> {
        if self.is_subject && owner.id != self.id {
            return Err(Error::Forbidden("this workspace was made by someone else: use another name".into()));
        }
        Ok(())
    }
}
