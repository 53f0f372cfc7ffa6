use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::Result,
    page::{Chord, Page, Sought},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct PressKey;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    key: String,
    #[serde(flatten)]
    sought: Sought,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {}

impl Tool for PressKey {
    const NAME: &'static str = "press_key";
    const DESCRIPTION: &'static str =
        "Press a key or chord (Enter, ArrowLeft, Control+a) on an element, or where the focus is.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/press-key")]
    }

    fn check(args: &Args) -> Result<()> {
        Chord::parse(&args.key).map(drop)
    }
}

impl PageTool for PressKey {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        page.press(&args.sought, &Chord::parse(&args.key)?).await.map(|()| Output {})
    }
}
