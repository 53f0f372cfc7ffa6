use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{Page, TabInfo},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub struct Tab;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Option<Action>,
    id: Option<String>,
    #[schemars(with = "Option<String>")]
    url: Option<Url>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    tabs: Vec<TabInfo>,
    /// The current one.
    tab: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    List,
    Open,
    Switch,
    Close,
}

impl Args {
    fn action(&self) -> Action {
        let implied = self.id.as_ref().map(|_| Action::Switch).or(self.url.as_ref().map(|_| Action::Open));
        self.action.or(implied).unwrap_or(Action::List)
    }
}

impl Tool for Tab {
    const NAME: &'static str = "tab";
    const DESCRIPTION: &'static str = "List, open, switch or close tabs. id is like t2. A tab that the page opens becomes current by itself.";
    const EFFECTS: Effects = Effects::Moves;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/tab")]
    }

    fn only_looks(args: &Args) -> bool {
        args.action() == Action::List
    }

    fn check(args: &Args) -> Result<()> {
        match args.action() {
            Action::Switch if args.id.is_none() => Err(Error::invalid("id is required to switch")),
            Action::List | Action::Close if args.url.is_some() => {
                Err(Error::invalid("url goes only with open or switch"))
            }
            _ => Ok(()),
        }
    }
}

impl PageTool for Tab {
    const GOES_TO_URL_FIRST: bool = false;

    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        match args.action() {
            Action::List => {}
            Action::Open => page.open_tab().await?,
            Action::Switch => page.switch_tab(args.id.as_deref().unwrap_or_default()).await?,
            Action::Close => page.close_tab(args.id.as_deref()).await?,
        }
        if let Some(url) = &args.url {
            page.go_to(url).await?;
        }
        Ok(Output { tabs: page.tabs().await?, tab: page.tab_name() })
    }
}
