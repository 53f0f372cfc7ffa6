//! Clicking, hovering, dragging and scrolling.

use super::{Hit, Page, Selector, Sought, input::send_actions, locate::Effect, settle::Verdict};
use crate::{
    bidi::{
        context::ContextId,
        input::{Point, PointerAction, ReleaseActions, Source},
    },
    clock,
    error::{ElementCode, Error, PageFault, Result},
};
use PointerAction::{Down, Move, Up};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A press that the page's guard swallowed reached nobody, so the element can be aimed at again.
const AIMS: usize = 3;
const GLIDE_STEPS: i32 = 12;
/// Drag libraries wait for a few moves before they take a press for a drag.
const DRAG_STEPS: i32 = 4;
const LEFT: u8 = 0;
const RIGHT: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// A click, unless it is in that state already.
    SetChecked(bool),
}

pub enum Destination {
    Element(Selector),
    By(Point),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Position {
    x: i64,
    y: i64,
    max_x: i64,
    max_y: i64,
    /// False when the pane could go no further.
    moved: bool,
}

#[derive(Deserialize)]
struct Aim {
    hit: Hit,
    point: Option<Point>,
    /// The page follows the pointer, and needs a frame between the move and the press.
    #[serde(default)]
    followed: bool,
}

#[derive(Deserialize)]
struct Grip {
    hit: Hit,
    destination: Option<Hit>,
    from: Point,
    to: Option<Point>,
    native: bool,
}

fn path(from: Point, to: Point, steps: i32) -> impl Iterator<Item = PointerAction> {
    let along = move |start: i32, end: i32, step: i32| start + (end - start) * step / steps;
    (1..=steps).map(move |step| Move(Point { x: along(from.x, to.x, step), y: along(from.y, to.y, step) }))
}

impl Gesture {
    /// How often the page sees the left button come up.
    fn releases(self) -> usize {
        match self {
            Self::Click | Self::SetChecked(_) => 1,
            Self::DoubleClick => 2,
            Self::RightClick | Self::Hover => 0,
        }
    }

    fn actions(self, point: Point, glide: bool) -> Vec<PointerAction> {
        let press = |button| [Down { button }, Up { button }];
        let presses = match self {
            Self::Click | Self::SetChecked(_) => press(LEFT).to_vec(),
            Self::DoubleClick => press(LEFT).repeat(2),
            Self::RightClick => press(RIGHT).to_vec(),
            Self::Hover => Vec::new(),
        };
        let nearby = Point { x: (point.x - 120).max(0), y: (point.y - 60).max(0) };
        path(nearby, point, if glide { GLIDE_STEPS } else { 1 }).chain(presses).collect()
    }
}

fn missed() -> Error {
    PageFault::element(
        ElementCode::Moving,
        "The element kept moving from under the pointer, so the page got no input.",
    )
    .into()
}

impl Page {
    /// A mouse with no past, since two quick clicks on one spot would make a double click. Chrome counts clicks for each
    /// source, and is slow to release one. Firefox counts them for the session.
    fn new_mouse(&self) -> impl Fn(Vec<PointerAction>) -> Source + use<> {
        let id = if self.is_firefox() {
            drop(self.link.bidi.send(ReleaseActions { context: &self.state.tab }));
            "mouse".into()
        } else {
            clock::now_ms().to_string()
        };
        move |actions| Source::Pointer { id: id.clone(), actions }
    }

    pub async fn point_at(&mut self, sought: &Sought, gesture: Gesture, glide: bool) -> Result<()> {
        let hover = gesture == Gesture::Hover;
        let checked = if let Gesture::SetChecked(checked) = gesture { Some(checked) } else { None };
        let earlier_hits = self.hits.len();
        for _ in 0..AIMS {
            self.hits.truncate(earlier_hits);
            let mouse = self.new_mouse();
            let args = json!({"hover": hover, "checked": checked});
            let (context, aim) = self.on_element::<Aim>(sought, Effect::None, "aim", args).await?;
            self.note_hit(&context, Some(aim.value.hit)).await?;
            let Some(point) = aim.value.point else { return Ok(()) };
            self.carry_up(&context, point, "through").await?;
            let since = self.clock();
            self.state.took_input |= !hover;
            // Chrome hands a move to the page in a frame, which its BiDi waits for. Firefox has to be asked for one.
            let pauses = aim.value.followed && !hover && self.is_firefox();
            if pauses {
                self.perform(&context, mouse(Gesture::Hover.actions(point, glide))).await?;
                self.ask::<()>(&context, "nextFrame", json!({})).await?;
            }
            let glide = glide && !pauses;
            let is_plain =
                !glide && !aim.value.followed && context == self.state.tab && gesture.releases() == 1;
            let devtools = self.state.devtools.clone().filter(|_| is_plain);
            self.perform_last(&context, gesture.releases(), |bidi| match devtools {
                Some(devtools) => devtools.click(bidi, point),
                None => send_actions(bidi, &context, mouse(gesture.actions(point, glide))),
            })
            .await?;
            match self.settle(&context, since).await?.verdict {
                Some(Verdict::Missed) => {}
                Some(Verdict::Unseen) if !hover && self.news.changes.is_empty() && self.clock() == since => {
                    let message = "The click was sent, but the element's page never saw it. Look at the page before you repeat it.";
                    return Err(PageFault::element(ElementCode::NoEffect, message).into());
                }
                _ => return Ok(()),
            }
        }
        Err(missed())
    }

    /// Gives where the drag began and ended.
    pub async fn drag(
        &mut self,
        sought: &Sought,
        destination: &Destination,
        glide: bool,
    ) -> Result<(Point, Point)> {
        let args = match destination {
            Destination::Element(to) => json!({"to": to}),
            Destination::By(by) => json!({"by": by}),
        };

        let (context, grip) = self.on_element::<Grip>(sought, Effect::None, "grip", args).await?;
        let Grip { hit, destination, from, to, native } = grip.value;
        self.note_hit(&context, Some(hit)).await?;
        self.note_hit(&context, destination).await?;
        self.carry_up(&context, from, "through").await?;
        let since = self.clock();
        self.state.took_input = true;
        let end = if native && self.is_firefox() {
            self.link.permit.act()?;
            self.ask(&context, "dragByEvents", json!({"to": to})).await?.value
        } else {
            self.drag_by_pointer(&context, from, to, if glide { GLIDE_STEPS } else { DRAG_STEPS }).await?
        };
        match self.settle(&context, since).await?.verdict {
            Some(Verdict::Missed) => Err(missed()),
            _ => Ok((from, end)),
        }
    }

    async fn drag_by_pointer(
        &mut self,
        context: &ContextId,
        from: Point,
        to: Option<Point>,
        steps: i32,
    ) -> Result<Point> {
        let mouse = self.new_mouse();
        let nudged = Point { x: from.x + if from.x < 8 { 8 } else { -8 }, y: from.y };
        self.perform(context, mouse(vec![Move(from), Down { button: LEFT }, Move(nudged)])).await?;
        let end = match to {
            Some(to) => Ok(to),
            None => self.ask(context, "bringDestination", json!({})).await.map(|answer| answer.value),
        };
        // If the destination cannot be reached, the source is let go where it was taken.
        let stop = *end.as_ref().unwrap_or(&from);
        let beside = Point { x: (stop.x - 1).abs(), ..stop };
        self.perform(context, mouse(path(nudged, beside, steps).collect())).await?;
        self.perform(context, mouse(vec![Move(stop), Up { button: LEFT }])).await?;
        end
    }

    pub async fn scroll(
        &mut self,
        sought: &Sought,
        x: Option<i32>,
        y: Option<i32>,
    ) -> Result<Option<Position>> {
        let since = self.clock();
        let (context, answer) =
            self.on_element(sought, Effect::Input, "scroll", json!({"x": x, "y": y})).await?;
        self.note_hit(&context, answer.value).await?;
        self.begin_around(&context).await?;
        Ok(self
            .settle(&context, since)
            .await?
            .outcome
            .and_then(|position| serde_json::from_value(position).ok()))
    }

    pub async fn scroll_to(&mut self, sought: &Sought) -> Result<()> {
        let since = self.clock();
        let (context, answer) = self.on_element(sought, Effect::None, "scrollTo", json!({})).await?;
        self.note_hit(&context, answer.value).await?;
        self.begin_around(&context).await?;
        self.settle(&context, since).await.map(drop)
    }

    /// An action in a frame is also settled in its tab, which must therefore know of it.
    pub(super) async fn begin_around(&mut self, context: &ContextId) -> Result<()> {
        if *context != self.state.tab {
            self.read::<()>(&self.tab(), "begin", json!({})).await?;
        }
        Ok(())
    }
}
