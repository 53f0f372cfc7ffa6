//! `alert`, `confirm`, `prompt` and `beforeunload`. One stays open until it is answered.

use super::Page;
use crate::{
    bidi::{
        activity::Activity,
        context::{ContextId, HandleUserPrompt},
    },
    error::{PageFault, Result},
};
use std::time::Duration;

const MAX_MESSAGE_CHARS: usize = 1_000;
const CLOSING: Duration = Duration::from_secs(1);

impl Page {
    /// A dialog is the current tab's unless it is known to be another's, since it may be raised in a frame's name.
    pub(super) fn dialog_in<'a>(&self, activity: &'a Activity) -> Option<(&'a ContextId, &'a String)> {
        activity.dialogs.iter().find(|(context, _)| !self.is_other_tab(context))
    }

    /// The message of the dialog that is open.
    pub fn dialog(&self) -> Option<String> {
        self.activity(|activity| {
            self.dialog_in(activity).map(|(_, message)| self.cut(message, MAX_MESSAGE_CHARS))
        })
    }

    pub fn require_no_dialog(&self) -> Result<()> {
        self.dialog().map_or(Ok(()), |message| Err(PageFault::DialogOpen(message).into()))
    }

    /// Finds a dialog that opened while no socket was listening.
    pub(super) async fn look_for_dialog(&mut self) -> Result<()> {
        let found = match self.state.has_unattached_tab {
            true => self.state.unattached_dialog.clone(),
            false => self.ask_driver_for_dialog().await?,
        };
        if let Some(message) = found {
            self.link.bidi.activity().send_modify(|activity| {
                if self.dialog_in(activity).is_none() {
                    activity.dialogs.insert(self.tab(), message);
                }
            });
        }
        Ok(())
    }

    async fn ask_driver_for_dialog(&self) -> Result<Option<String>> {
        self.aim_classic_commands().await?;
        match self.link.session.get::<Option<String>>("/alert/text").await {
            Ok(message) => Ok(Some(message.unwrap_or_default())),
            Err(refusal) if refusal.is("no such alert") || refusal.is("timeout") => Ok(None),
            Err(other) => Err(other.into()),
        }
    }

    /// Has chromedriver attach to new tabs while that is safe, so that it can be asked about a later dialog.
    pub(super) async fn show_tabs_to_driver(&mut self) {
        if !self.is_firefox() && self.activity(|activity| activity.dialogs.is_empty()) {
            self.state.has_unattached_tab = self.link.session.count_tabs().await.is_err();
        }
    }

    pub async fn await_dialog(&self, limit: Duration) -> Result<String> {
        self.wait_for(limit, |activity| self.dialog_in(activity).is_some()).await;
        Ok(self.dialog().ok_or(PageFault::NoDialog)?)
    }

    /// Answers the open dialog, and waits for what the page then does.
    pub async fn answer_dialog(&mut self, accept: bool, user_text: Option<&str>) -> Result<()> {
        let context = self.activity(|activity| self.dialog_in(activity).map(|(context, _)| context.clone()));
        let (context, since) = (context.ok_or(PageFault::NoDialog)?, self.clock());
        self.link.permit.act()?;
        let answered = self.link.bidi.send(HandleUserPrompt { context: &context, accept, user_text }).await;
        if answered.as_ref().is_err_and(|refusal| refusal.is("no such alert")) {
            self.link.bidi.activity().send_modify(|activity| drop(activity.dialogs.remove(&context)));
            return Err(PageFault::NoDialog.into());
        }
        answered?;
        // The reply can overtake the event that says it has closed.
        self.wait_for(CLOSING, |activity| activity.dialog_closed > since).await;
        self.settle(&self.tab(), since).await.map(drop)
    }
}
