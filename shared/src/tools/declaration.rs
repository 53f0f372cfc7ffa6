//! How a tool is declared, and the type-erased form that the interfaces work from.

use crate::{
    call::{Call, CallNotes, Reply},
    error::{Error, Result},
    flows::Offers,
    http::Function,
    loose,
    page::{Page, PageFields},
    schema::{self, Object},
};
use axum::http::Method;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::sync::OnceLock;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effects {
    /// Changes nothing on a site.
    Reads,
    /// Changes the browser or the workspace, but gives the page no input and destroys nothing.
    Moves,
    /// Gives the page input, or runs a script in it, and so can do whatever the site lets a user do.
    Inputs,
    /// Ends or overwrites something of ours. Twice is the same as once.
    Replaces,
}

#[derive(Debug, Clone)]
pub struct Route {
    pub method: Method,
    /// A `{name}` in it gives the argument of that name.
    pub path: &'static str,
    pub function: Function,
}

impl Route {
    pub const fn new(method: Method, path: &'static str) -> Self {
        Self { method, path, function: Function::Actions }
    }

    pub const fn post(path: &'static str) -> Self {
        Self::new(Method::POST, path)
    }
}

pub trait Tool: 'static {
    const NAME: &'static str;
    /// A prompt: short, and about when to use the tool.
    const DESCRIPTION: &'static str;
    const EFFECTS: Effects;
    const MAX_BYTES: usize = 1 << 20;
    /// An argument named `url` has been checked and made absolute before the tool sees it.
    type Args: DeserializeOwned + JsonSchema + Send;
    type Output: Serialize + JsonSchema + Send;

    fn routes() -> Vec<Route>;

    /// Refuses arguments that cannot work, before a turn is taken or a browser reopened.
    fn check(_args: &Self::Args) -> Result<()> {
        Ok(())
    }

    /// Whether these arguments make it a read, whatever else the tool can do.
    fn only_looks(_args: &Self::Args) -> bool {
        false
    }

    /// The arguments that a route's path gives.
    fn path_arguments(segments: Object) -> Object {
        segments
    }

    fn present(output: Self::Output) -> Result<Reply> {
        Reply::of(&output)
    }
}

/// A tool that acts on the workspace's page, under its lease. It can be a step in a flow.
pub trait PageTool: Tool {
    /// Adds an optional `url` argument, which the browser goes to first unless it is there already.
    const GOES_TO_URL_FIRST: bool = true;
    /// Given a `url`, it opens a browser in a workspace that has never had one.
    const OPENS_FIRST_BROWSER: bool = false;

    fn run(page: &mut Page, args: Self::Args) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// Any other tool. It takes a turn itself if it needs one.
pub trait ServerTool: Tool {
    fn run(call: &Call, args: Self::Args) -> impl Future<Output = Result<Self::Output>> + Send;
}

pub struct Declaration {
    pub name: &'static str,
    pub description: &'static str,
    pub effects: Effects,
    pub routes: Vec<Route>,
    pub max_bytes: usize,
    pub handler: Handler,
    pub path_arguments: fn(Object) -> Object,
    pub output_schema: fn() -> Object,
    only_looks: fn(&Object) -> bool,
    make_input_schema: fn() -> Object,
    input_schema: OnceLock<Object>,
}

type Pending<'a> = BoxFuture<'a, Result<Reply>>;

pub enum Handler {
    Page(PageAction),
    Server(for<'a> fn(&'a Call, &'a Object) -> Pending<'a>),
}

pub struct PageAction {
    pub check: fn(&Object) -> Result<()>,
    pub goes_to_url_first: bool,
    pub opens_first_browser: bool,
    act: for<'a> fn(&'a mut Page, &'a Object) -> Pending<'a>,
}

impl PageAction {
    pub async fn run(&self, page: &mut Page, arguments: &Object) -> Result<Reply> {
        let url = arguments
            .get("url")
            .filter(|_| self.goes_to_url_first)
            .and_then(|url| Url::parse(url.as_str()?).ok());
        if let Some(url) = url {
            page.go_unless_there(&url).await?;
        }
        (self.act)(page, arguments).await
    }
}

impl Declaration {
    pub fn page<T: PageTool>() -> Self {
        let handler = Handler::Page(PageAction {
            check: |arguments| read::<T>(arguments).map(drop),
            goes_to_url_first: T::GOES_TO_URL_FIRST,
            opens_first_browser: T::OPENS_FIRST_BROWSER,
            act: |page, arguments| {
                Box::pin(async move { T::present(T::run(page, read::<T>(arguments)?).await?) })
            },
        });
        Self {
            make_input_schema: page_input::<T>,
            output_schema: schema::of_output::<OnPage<T::Output>>,
            ..Self::new::<T>(handler)
        }
    }

    pub fn server<T: ServerTool>() -> Self {
        Self::new::<T>(Handler::Server(|call, arguments| {
            Box::pin(async move { T::present(T::run(call, read::<T>(arguments)?).await?) })
        }))
    }

    fn new<T: Tool>(handler: Handler) -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            effects: T::EFFECTS,
            routes: T::routes(),
            max_bytes: T::MAX_BYTES,
            handler,
            path_arguments: T::path_arguments,
            output_schema: schema::of_output::<T::Output>,
            only_looks: |arguments| read::<T>(arguments).is_ok_and(|args| T::only_looks(&args)),
            make_input_schema: schema::of_input::<T::Args>,
            input_schema: OnceLock::new(),
        }
    }

    /// Of one call. `effects` is the most that any call can have.
    pub fn effects_of(&self, arguments: &Object) -> Effects {
        if (self.only_looks)(arguments) { Effects::Reads } else { self.effects }
    }

    pub fn input_schema(&self) -> &Object {
        self.input_schema.get_or_init(self.make_input_schema)
    }
}

fn read<T: Tool>(arguments: &Object) -> Result<T::Args> {
    let args = loose::read(arguments).map_err(Error::InvalidArgument)?;
    T::check(&args).map(|()| args)
}

fn page_input<T: PageTool>() -> Object {
    let mut schema = schema::of_input::<T::Args>();
    if T::GOES_TO_URL_FIRST {
        schema["properties"]["url"] = json!({"type": "string"});
    }
    schema
}

/// The shape of a page tool's whole result.
#[derive(Serialize, JsonSchema)]
struct OnPage<T> {
    #[serde(flatten)]
    output: T,
    #[serde(flatten)]
    page: PageFields,
    #[serde(flatten)]
    notes: CallNotes,
    #[serde(flatten)]
    offers: Offers,
}
