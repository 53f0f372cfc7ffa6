use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{Page, Wait},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Dialog;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Option<Action>,
    text: Option<String>,
    #[serde(flatten)]
    wait: Wait,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    message: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Accept,
    Dismiss,
    Read,
    SendText,
}

impl Tool for Dialog {
    const NAME: &'static str = "dialog";
    const DESCRIPTION: &'static str = "Answer or read an alert, confirm or prompt, which blocks the page until then. send_text fills a prompt and accepts it.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/dialog")]
    }

    fn only_looks(args: &Args) -> bool {
        args.action == Some(Action::Read)
    }

    fn check(args: &Args) -> Result<()> {
        if args.action == Some(Action::SendText) && args.text.is_none() {
            return Err(Error::invalid("text is required with send_text"));
        }
        Ok(())
    }
}

impl PageTool for Dialog {
    const GOES_TO_URL_FIRST: bool = false;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let message = page.await_dialog(args.wait.limit()).await?;
        match args.action.unwrap_or_default() {
            Action::Read => {}
            Action::Dismiss => page.answer_dialog(false, None).await?,
            Action::Accept => {
                page.answer_dialog(true, args.text.as_deref().filter(|text| !text.is_empty())).await?
            }
            Action::SendText => page.answer_dialog(true, args.text.as_deref()).await?,
        }
        Ok(Output { message })
    }
}
