//! The frames of the current tab: finding a ref in them, reaching into them, and switching to one.

use super::{Hit, Page, Sought, locate::Effect};
use crate::{
    bidi::{
        context::{ContextId, ContextInfo, GetFrames},
        input::Point,
    },
    error::{ElementCode, Error, PageFault, Result},
};
use serde_json::json;
use std::time::Duration;

/// One frame that hangs, such as an advert, must not cost the whole page.
pub(super) const FRAME_PATIENCE: Duration = Duration::from_secs(2);

/// Each frame with its parent, parents first.
fn flatten(parent: ContextInfo, frames: &mut Vec<(ContextId, ContextId)>) {
    for child in parent.children.unwrap_or_default() {
        frames.push((child.context.clone(), parent.context.clone()));
        flatten(child, frames);
    }
}

/// None when the frame has gone or does not answer.
pub(super) fn if_frame_answers<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Page(PageFault::Replaced | PageFault::Unresponsive)) => Ok(None),
        other => other.map(Some),
    }
}

impl Page {
    async fn frames(&self) -> Result<Vec<(ContextId, ContextId)>> {
        let mut frames = Vec::new();
        for tab in self.link.bidi.send(GetFrames { root: &self.state.tab }).await?.contexts {
            flatten(tab, &mut frames);
        }
        Ok(frames)
    }

    pub(super) async fn has_frame(&self, context: &ContextId) -> Result<bool> {
        Ok(self.frames().await?.iter().any(|(frame, _)| frame == context))
    }

    pub(super) async fn frame_holding(&mut self, reference: &str) -> Result<Option<ContextId>> {
        for (frame, _) in self.frames().await? {
            let asked = self.ask_within(FRAME_PATIENCE, &frame, "holds", json!({"ref": reference})).await;
            if if_frame_answers(asked)?.is_some_and(|answer| answer.value) {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    /// A selector meant for a frame that has gone must not be tried on the page around it.
    pub(super) async fn require_scope(&mut self) -> Result<()> {
        match self.state.frame.clone() {
            Some(frame) if !self.has_frame(&frame).await? => {
                self.state.frame = None;
                Err(PageFault::FrameGone.into())
            }
            _ => Ok(()),
        }
    }

    /// The documents around `context`, from the inside out, each with the index under which it knows the next frame in.
    async fn surroundings(&mut self, context: &ContextId) -> Result<Vec<(ContextId, usize)>> {
        let (mut inner, mut around) = (context.clone(), Vec::new());
        if inner == self.state.tab {
            return Ok(around);
        }
        for (frame, parent) in self.frames().await?.into_iter().rev() {
            if frame == inner {
                let listed = self.ask::<Vec<usize>>(&parent, "frames", json!({})).await?;
                let index =
                    listed.value.iter().position(|handle| listed.window(*handle).as_ref() == Some(&frame));
                around.push((parent.clone(), index.ok_or(PageFault::Replaced)?));
                inner = parent;
            }
        }
        Ok(around)
    }

    /// Carries a point of `context` up to the tab. With `through`, each document on the way also brings it into view,
    /// checks that nothing covers it and begins the action; `translate` only does the sums.
    pub(super) async fn carry_up(
        &mut self,
        context: &ContextId,
        mut point: Point,
        command: &str,
    ) -> Result<Point> {
        for (parent, index) in self.surroundings(context).await? {
            point = self.ask(&parent, command, json!({"index": index, "point": point})).await?.value;
        }
        Ok(point)
    }

    /// Durable selectors for the frames that lead to `context`, from the top down.
    pub(super) async fn frame_selectors(&mut self, context: &ContextId) -> Result<Vec<String>> {
        let mut selectors = Vec::new();
        for (parent, index) in self.surroundings(context).await?.into_iter().rev() {
            selectors.push(self.ask(&parent, "frameSelector", json!({"index": index})).await?.value);
        }
        Ok(selectors)
    }

    /// The frame that keys would go to.
    pub(super) async fn focused_frame(&mut self) -> Result<ContextId> {
        let mut context = self.scope();
        loop {
            let focused = self.read::<usize>(&context, "focusedFrame", json!({})).await?;
            match focused.window(focused.value) {
                Some(inner) => context = inner,
                None => return Ok(context),
            }
        }
    }

    pub async fn enter_frame(&mut self, sought: &Sought) -> Result<()> {
        let (context, answer) =
            self.on_element::<(usize, Hit)>(sought, Effect::None, "frameWindow", json!({})).await?;
        let frame = answer.window(answer.value.0).ok_or(PageFault::Replaced)?;
        self.note_hit(&context, Some(answer.value.1)).await?;
        self.state.frame = Some(frame);
        Ok(())
    }

    /// `index` counts from 0, in document order.
    pub async fn enter_nth_frame(&mut self, index: usize) -> Result<()> {
        let listed = self.read::<Vec<usize>>(&self.scope(), "frames", json!({})).await?;
        let frame = listed.value.get(index).and_then(|handle| listed.window(*handle));
        let message = format!("There is no frame {index}: {} are here, counted from 0.", listed.value.len());
        self.state.frame = Some(frame.ok_or(PageFault::element(ElementCode::NotFound, message))?);
        Ok(())
    }

    pub async fn enter_parent_frame(&mut self) -> Result<()> {
        let parent =
            self.frames().await?.into_iter().find(|(frame, _)| Some(frame) == self.state.frame.as_ref());
        self.state.frame = parent.map(|(_, parent)| parent).filter(|parent| *parent != self.state.tab);
        Ok(())
    }

    pub fn leave_frames(&mut self) {
        self.state.frame = None;
    }
}
