//! Where flows are kept: each text is a blob, and one record for each library lists them. Writing that record is what
//! saves or deletes a flow, and one read of two such records is all that `flows_here` costs.

use super::{About, Flow};
use crate::{
    App, clock,
    error::{Error, Result},
    records::{Condition, Content, Item, Key},
    schema::to_object,
    text::{head, nearest},
    token,
    workspace::{Workspace, WorkspaceName},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeMap, sync::Arc};

pub const GLOBAL: &str = "global";
const MAX_FLOWS: usize = 500;
/// A DynamoDB item is at most 400 KB.
const MAX_INDEX_BYTES: usize = 350_000;
/// A save can remove a text between the read of its name and the read of it.
const READ_ATTEMPTS: usize = 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub about: About,
    pub parameters: Vec<String>,
    pub steps: usize,
    pub updated: u64,
    blob: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Index {
    flows: BTreeMap<String, Entry>,
}

/// Whether a save may take the place of a flow of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namesake {
    Replace,
    Refuse,
}

#[derive(Clone)]
pub struct Library {
    app: Arc<App>,
    key: Key,
    folder: String,
}

/// A flow in a listing.
#[derive(Clone)]
pub struct Listed {
    pub name: String,
    pub is_global: bool,
    pub entry: Entry,
}

impl Listed {
    pub fn to_json(&self) -> Value {
        let Entry { about, parameters, steps, updated, .. } = &self.entry;
        let mut shown = to_object(json!({"name": self.name, "global": self.is_global}));
        shown.extend(to_object(json!(about)));
        shown.extend(to_object(json!({"parameters": parameters, "steps_total": steps, "updated": updated})));
        shown.into()
    }

    /// `word` is in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        let About { description, sites, tags, .. } = &self.entry.about;
        [&self.name, description]
            .into_iter()
            .chain(sites)
            .chain(tags)
            .any(|text| text.to_lowercase().contains(word))
    }
}

pub fn check_name(name: &str) -> Result<()> {
    match WorkspaceName::follows_rule(name) {
        true => Ok(()),
        false => Err(Error::invalid(format!("a flow's name is {}", WorkspaceName::RULE))),
    }
}

impl Library {
    pub fn of(workspace: &Workspace) -> Self {
        Self { app: workspace.app.clone(), key: workspace.key("flows"), folder: workspace.name.folder() }
    }

    /// No workspace can have this name.
    pub fn global(app: &Arc<App>) -> Self {
        Self { app: app.clone(), key: Key::new(GLOBAL, "flows"), folder: GLOBAL.into() }
    }

    /// Gives whether it replaced a flow. `yaml` is the text that `flow` is read from.
    pub async fn save(&self, name: &str, yaml: String, flow: &Flow, namesake: Namesake) -> Result<bool> {
        check_name(name)?;
        super::source::check_size(yaml.len())?;
        let entry = Entry {
            about: flow.about.clone(),
            parameters: flow.parameters.names().map(String::from).collect(),
            steps: flow.steps.len(),
            updated: clock::now_secs(),
            blob: token::unique(),
        };
        self.app.blobs.put_new(&self.blob_key(&entry), yaml.into()).await?;
        let put = |index: &mut Index| match index.flows.insert(name.into(), entry.clone()) {
            Some(_) if namesake == Namesake::Refuse => {
                Err(Error::FlowConflict(format!("a flow named {name} is there already")))
            }
            None if index.flows.len() > MAX_FLOWS => Err(full()),
            replaced => Ok(replaced),
        };
        match self.change(put).await {
            // The store may have taken the write all the same, so the text stays.
            Err(unknown @ Error::Store { .. }) => Err(unknown),
            Err(refusal) => self.app.blobs.delete(&self.blob_key(&entry)).await.and(Err(refusal)),
            replaced => replaced,
        }
    }

    /// Gives whether there was such a flow.
    pub async fn delete(&self, name: &str) -> Result<bool> {
        self.change(|index| Ok(index.flows.remove(name))).await
    }

    /// Spares a flow that has been saved again since `read` was listed.
    pub async fn delete_as_read(&self, read: &Listed) -> Result<bool> {
        let is_as_read = |entry: &Entry| entry.blob == read.entry.blob;
        self.change(|Index { flows }| {
            Ok(flows.get(&read.name).is_some_and(is_as_read).then(|| flows.remove(&read.name)).flatten())
        })
        .await
    }

    /// For a workspace that is being deleted.
    pub async fn clear(&self) -> Result<()> {
        self.app.records.delete(&self.key, Condition::Always).await?;
        self.app.blobs.delete_all(&self.prefix()).await
    }

    pub async fn flows(&self) -> Result<Vec<Listed>> {
        list(std::slice::from_ref(self)).await
    }

    pub async fn text(&self, name: &str) -> Result<(String, Listed)> {
        text_from(std::slice::from_ref(self), name).await
    }

    /// Applies `edit` as one write, then removes the text of the entry that it took out.
    async fn change(&self, edit: impl Fn(&mut Index) -> Result<Option<Entry>>) -> Result<bool> {
        let mut removed = None;
        let decide = |item: Option<&Item>| {
            let mut index = read_index(item)?;
            let count = index.flows.len();
            removed = edit(&mut index)?;
            if removed.is_none() && index.flows.len() == count {
                return Ok(None);
            }
            let content = Content::new(&index, None)?;
            if content.body.len() > MAX_INDEX_BYTES { Err(full()) } else { Ok(Some(content.into())) }
        };
        self.app.records.amend(&self.key, decide).await?;
        if let Some(entry) = &removed {
            // Nothing names it any more, so failing to remove it costs only its space.
            let _ = self.app.blobs.delete(&self.blob_key(entry)).await;
        }
        Ok(removed.is_some())
    }

    fn is_global(&self) -> bool {
        self.folder == GLOBAL
    }

    fn prefix(&self) -> String {
        format!("flows/{}/", self.folder)
    }

    fn blob_key(&self, entry: &Entry) -> String {
        format!("{}{}.yaml", self.prefix(), entry.blob)
    }
}

impl Workspace {
    /// Its own flows and then the global ones, each by name. A name can be in both.
    pub async fn flows(&self) -> Result<Vec<Listed>> {
        list(&self.libraries()).await
    }

    /// The flow that `name` means here.
    pub async fn flow_text(&self, name: &str) -> Result<(String, Listed)> {
        text_from(&self.libraries(), name).await
    }

    fn libraries(&self) -> [Library; 2] {
        [Library::of(self), Library::global(&self.app)]
    }
}

/// Leaves out each global flow whose name the workspace has taken.
pub fn in_effect(mut flows: Vec<Listed>) -> Vec<Listed> {
    let mut seen = std::collections::HashSet::new();
    flows.retain(|flow| seen.insert(flow.name.clone()));
    flows
}

async fn list(libraries: &[Library]) -> Result<Vec<Listed>> {
    let Some(first) = libraries.first() else { return Ok(Vec::new()) };
    let keys: Vec<Key> = libraries.iter().map(|library| library.key.clone()).collect();
    let (items, mut listed) = (first.app.records.get_many(&keys).await?, Vec::new());
    for library in libraries {
        let flows = read_index(items.iter().find(|item| item.key == library.key))?.flows;
        let is_global = library.is_global();
        listed.extend(flows.into_iter().map(|(name, entry)| Listed { name, is_global, entry }));
    }
    Ok(listed)
}

async fn text_from(libraries: &[Library], name: &str) -> Result<(String, Listed)> {
    for _ in 0..READ_ATTEMPTS {
        let flows = list(libraries).await?;
        let flow = flows.iter().find(|flow| flow.name == name).ok_or_else(|| not_found(name, &flows))?;
        for library in libraries.iter().filter(|library| library.is_global() == flow.is_global) {
            if let Some(bytes) = library.app.blobs.get(&library.blob_key(&flow.entry)).await? {
                return Ok((String::from_utf8_lossy(&bytes).into_owned(), flow.clone()));
            }
        }
    }
    Err(Error::NotFound(format!("the text of flow {name} is missing from the file store: save it again")))
}

pub fn not_found(name: &str, flows: &[Listed]) -> Error {
    let advice = match nearest(name, flows.iter().map(|flow| flow.name.as_str())) {
        Some(meant) => format!("did you mean {meant}?"),
        None => "flow://flows lists them".into(),
    };
    Error::NotFound(format!("there is no flow {}: {advice}", head(name, 64)))
}

fn read_index(item: Option<&Item>) -> Result<Index> {
    Item::read_or_default(item)
}

fn full() -> Error {
    Error::TooLarge(format!(
        "the library is full ({MAX_FLOWS} flows, or 350 KB of descriptions): delete a flow"
    ))
}
