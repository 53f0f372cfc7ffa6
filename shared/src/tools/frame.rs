use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{Page, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Frame;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Option<Action>,
    #[serde(flatten)]
    sought: Sought,
    index: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    in_frame: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Switch,
    Parent,
    Default,
}

impl Tool for Frame {
    const NAME: &'static str = "frame";
    const DESCRIPTION: &'static str =
        "Scope selectors and scripts to a frame, by selector or index (from 0). Refs never need this.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/frame")]
    }

    fn check(args: &Args) -> Result<()> {
        if args.action.unwrap_or_default() == Action::Switch
            && args.sought.selector.is_some() == args.index.is_some()
        {
            return Err(Error::invalid("to switch, pass either selector or index"));
        }
        Ok(())
    }
}

impl PageTool for Frame {
    const GOES_TO_URL_FIRST: bool = false;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        match (args.action.unwrap_or_default(), args.index) {
            (Action::Switch, Some(index)) => page.enter_nth_frame(index).await?,
            (Action::Switch, None) => page.enter_frame(&args.sought).await?,
            (Action::Parent, _) => page.enter_parent_frame().await?,
            (Action::Default, _) => page.leave_frames(),
        }
        Ok(Output { in_frame: page.state.in_frame() })
    }
}
