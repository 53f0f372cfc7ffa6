use super::{Effects, PageTool, Route, Tool};
use crate::{
    bidi::input::Point,
    error::{Error, Result},
    page::{Destination, Page, Selector, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Drag;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    to: Option<Selector>,
    by_x: Option<i32>,
    by_y: Option<i32>,
    glide: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    from: Point,
    to: Point,
}

impl Tool for Drag {
    const NAME: &'static str = "drag";
    const DESCRIPTION: &'static str = "Drag an element onto another (to, a selector), or by_x and by_y px.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/drag")]
    }

    fn check(args: &Args) -> Result<()> {
        let has_distance = [args.by_x, args.by_y].iter().flatten().any(|by| *by != 0);
        if args.sought.selector.is_none() || args.to.is_some() == has_distance {
            return Err(Error::invalid("pass selector, and either to or a distance in by_x and by_y"));
        }
        Ok(())
    }
}

impl PageTool for Drag {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let by = Point { x: args.by_x.unwrap_or(0), y: args.by_y.unwrap_or(0) };
        let destination = args.to.map_or(Destination::By(by), Destination::Element);
        let (from, to) = page.drag(&args.sought, &destination, args.glide == Some(true)).await?;
        Ok(Output { from, to })
    }
}
