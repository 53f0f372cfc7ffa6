use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{Gesture, Page, Position, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Interact;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Action,
    #[serde(flatten)]
    sought: Sought,
    by_x: Option<i32>,
    by_y: Option<i32>,
    glide: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// Where the pane is after `scroll`.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    ScrollTo,
    Check,
    Uncheck,
    Scroll,
}

impl Tool for Interact {
    const NAME: &'static str = "interact";
    const DESCRIPTION: &'static str = "Use the pointer on an element. It waits for the effects and replies with what changed, so no outline is needed \
        after it. scroll moves the element's pane, or the page, by_x and by_y px (default: a screen down). glide \
        moves the pointer in steps.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/interact/{action}")]
    }

    fn check(args: &Args) -> Result<()> {
        match args.action {
            Action::Scroll => Ok(()),
            _ if args.sought.selector.is_none() => {
                Err(Error::invalid("selector is required, except to scroll"))
            }
            _ if [args.by_x, args.by_y].iter().flatten().any(|by| *by != 0) => {
                Err(Error::invalid("by_x and by_y go only with action=scroll"))
            }
            _ => Ok(()),
        }
    }
}

impl PageTool for Interact {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let gesture = match args.action {
            Action::Click => Gesture::Click,
            Action::DoubleClick => Gesture::DoubleClick,
            Action::RightClick => Gesture::RightClick,
            Action::Hover => Gesture::Hover,
            Action::Check => Gesture::SetChecked(true),
            Action::Uncheck => Gesture::SetChecked(false),
            Action::ScrollTo => {
                return page.scroll_to(&args.sought).await.map(|()| Output { position: None });
            }
            Action::Scroll => {
                return Ok(Output { position: page.scroll(&args.sought, args.by_x, args.by_y).await? });
            }
        };
        page.point_at(&args.sought, gesture, args.glide == Some(true)).await?;
        Ok(Output { position: None })
    }
}
