//! Tabs have short names (`t2`) that last as long as they do. A new one becomes current, and a closed one hands over
//! to its opener.

use super::{
    Page, PageState,
    frames::{FRAME_PATIENCE, if_frame_answers},
    sandbox::PAUSE,
    settle::STARTING,
    state::Tab,
};
use crate::{
    bidi::{
        Sent,
        context::{Activate, Close, ContextId, ContextInfo, Create, GetTree, Tree},
    },
    error::{Error, Result},
    text::head,
    webdriver::DriverError,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use std::time::Instant;

/// Context ids are random, so this much of one tells a browser's tabs apart and keeps the state small.
const KEY_CHARS: usize = 8;
const MAX_TABS: usize = 30;

#[derive(Serialize, JsonSchema)]
pub struct TabInfo {
    id: String,
    url: String,
    title: String,
}

pub(super) fn key(context: &ContextId) -> &str {
    context.0.get(context.0.len().saturating_sub(KEY_CHARS)..).unwrap_or(&context.0)
}

fn name(number: u32) -> String {
    format!("t{number}")
}

impl PageState {
    fn known(&self, context: &ContextId) -> Option<&Tab> {
        self.tabs.iter().find(|Tab(_, known, _)| known == key(context))
    }

    /// Which of the open tabs is current now: the newest that no call has seen, else the last current or its opener.
    pub fn tab_among<'a>(&self, open: &'a [ContextInfo]) -> Option<&'a ContextInfo> {
        let opener = self.known(&self.tab).map(|Tab(.., opener)| opener);
        (open.iter().rfind(|tab| self.known(&tab.context).is_none()))
            .or_else(|| open.iter().find(|tab| tab.context == self.tab))
            .or_else(|| {
                open.iter().find(|tab| self.known(&tab.context).map(|Tab(number, ..)| number) == opener)
            })
            .or(open.last())
    }
}

impl Page {
    fn number_of(&self, context: &ContextId) -> Option<u32> {
        self.state.known(context).map(|Tab(number, ..)| *number)
    }

    pub(super) fn is_other_tab(&self, context: &ContextId) -> bool {
        *context != self.state.tab && self.number_of(context).is_some()
    }

    pub fn tab_name(&self) -> String {
        name(self.number_of(&self.state.tab).unwrap_or_default())
    }

    pub(super) fn request_tabs(&self) -> Sent<Tree> {
        self.link.bidi.activity().send_modify(|activity| activity.tabs_changed = false);
        self.link.bidi.send(GetTree { max_depth: 0 })
    }

    /// Catches up with tabs that have opened or closed, and tells whether another has become current.
    pub(super) async fn follow_tabs(&mut self) -> Result<bool> {
        if !self.activity(|activity| activity.tabs_changed) {
            return Ok(false);
        }
        let (started, mut has_moved) = (Instant::now(), false);
        loop {
            let tabs = self.request_tabs().await?;
            has_moved |= self.adopt_tabs(tabs.contexts).await?;
            if self.activity(|activity| activity.coming_tabs.is_empty()) {
                return Ok(has_moved);
            }
            if started.elapsed() > STARTING {
                // It may never come. `tabs_changed` stays up for one more look.
                self.link.bidi.activity().send_modify(|activity| activity.coming_tabs.clear());
                return Ok(has_moved);
            }
            tokio::time::sleep(PAUSE).await;
        }
    }

    pub(super) async fn adopt_tabs(&mut self, open: Vec<ContextInfo>) -> Result<bool> {
        let listed = open.iter().map(|tab| tab.context.clone()).collect();
        self.link.bidi.activity().send_modify(|activity| activity.note_listed(listed));
        let is_first_look = self.state.tabs.is_empty();
        let next = self.state.tab_among(&open).ok_or(DriverError::Gone)?;
        let closed = self
            .state
            .tabs
            .extract_if(.., |Tab(_, known, _)| !open.iter().any(|tab| key(&tab.context) == known));
        self.news.closed.extend(closed.map(|Tab(number, ..)| name(number)));

        for tab in &open {
            if self.number_of(&tab.context).is_none() {
                self.state.last_tab += 1;
                self.state.has_unattached_tab |= !is_first_look && !self.is_firefox();
                let opener = tab.original_opener.as_ref().and_then(|opener| self.number_of(opener));
                self.state.tabs.push(Tab(
                    self.state.last_tab,
                    key(&tab.context).into(),
                    opener.unwrap_or_default(),
                ));
                self.news.opened.extend((!is_first_look).then(|| name(self.state.last_tab)));
            }
        }
        let has_moved = next.context != self.state.tab;
        if is_first_look {
            self.state.tab = next.context.clone();
            self.take_up_devtools().await?;
        } else if has_moved {
            self.make_current(next).await?;
        } else if !self.knows_place && self.dialog().is_some() && next.url != self.state.url {
            (self.state.url, self.state.title) = (self.kept_url(&next.url), String::new());
        }
        Ok(has_moved)
    }

    async fn make_current(&mut self, tab: &ContextInfo) -> Result<()> {
        self.state.leave_for(tab.context.clone());
        (self.state.url, self.state.title, self.knows_place) =
            (self.kept_url(&tab.url), String::new(), false);
        self.take_up_devtools().await?;
        self.mute_network_unless_captured();
        self.state.in_new_popup = tab.original_opener.is_some() && !self.is_firefox();
        // Chrome does not paint a tab in the background. One that has closed again is caught up with later.
        let activated =
            self.served(FRAME_PATIENCE, self.link.bidi.send(Activate { context: &tab.context })).await;
        match activated {
            Err(Error::Page(_) | Error::Driver(DriverError::Refused { .. })) => Ok(()),
            other => other.map(drop),
        }
    }

    async fn tab_named(&self, id: &str) -> Result<ContextInfo> {
        let wanted: Option<u32> = id.trim().trim_start_matches(['t', 'T']).parse().ok();
        let open = self.link.bidi.send(GetTree { max_depth: 0 }).await?.contexts;
        open.into_iter().find(|tab| wanted.is_some() && self.number_of(&tab.context) == wanted).ok_or_else(
            || {
                let names: Vec<String> =
                    self.state.tabs.iter().map(|Tab(number, ..)| name(*number)).collect();
                Error::invalid(format!(
                    "there is no tab {:?}: the tabs are {}",
                    head(id, 20),
                    names.join(", ")
                ))
            },
        )
    }

    pub async fn tabs(&mut self) -> Result<Vec<TabInfo>> {
        let mut open = self.link.bidi.send(GetTree { max_depth: 0 }).await?.contexts;
        open.sort_by_key(|tab| self.number_of(&tab.context));
        let mut tabs = Vec::new();
        for ContextInfo { context, url, .. } in open {
            let Some(number) = self.number_of(&context) else { continue };
            let is_blocked =
                self.dialog().is_some() || self.activity(|activity| activity.dialogs.contains_key(&context));
            let answer = match is_blocked {
                true => None,
                false => if_frame_answers(
                    self.ask_within::<()>(FRAME_PATIENCE, &context, "place", json!({})).await,
                )?,
            };
            let title = answer.map(|answer| answer.place.title).unwrap_or_default();
            tabs.push(TabInfo { id: name(number), url: self.cut(&url, 200), title: self.cut(&title, 80) });
        }
        Ok(tabs)
    }

    pub async fn open_tab(&mut self) -> Result<()> {
        if self.state.tabs.len() >= MAX_TABS {
            return Err(Error::invalid(format!("{MAX_TABS} tabs are open: close one first")));
        }
        self.link.permit.act()?;
        self.link.bidi.send(Create { r#type: "tab" }).await?;
        let tabs = self.request_tabs().await?;
        self.adopt_tabs(tabs.contexts).await.map(drop)
    }

    pub async fn switch_tab(&mut self, id: &str) -> Result<()> {
        let tab = self.tab_named(id).await?;
        self.make_current(&tab).await?;
        self.show_head(self.clock()).await
    }

    pub async fn close_tab(&mut self, id: Option<&str>) -> Result<()> {
        let context = match id {
            Some(id) => self.tab_named(id).await?.context,
            None => self.tab(),
        };
        if self.state.tabs.len() == 1 {
            return Err(Error::invalid("that is the last tab: navigate it elsewhere, or call end_browser"));
        }
        self.link.permit.act()?;
        self.link.bidi.send(Close { context: &context }).await?;
        let mut open = self.request_tabs().await?.contexts;
        open.retain(|tab| tab.context != context);
        if self.adopt_tabs(open).await? {
            self.show_head(self.clock()).await?;
        }
        Ok(())
    }
}
