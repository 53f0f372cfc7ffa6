//! The tools. Each is declared once; its MCP tool, HTTP routes, OpenAPI operation and reference entry derive from that.

mod declaration;
mod end_browser;
mod keep_file;
mod navigate;
mod open_session;
mod read_resource;

pub use declaration::{Declaration, Effects, Handler, PageAction, PageTool, Route, ServerTool, Tool};

use std::sync::LazyLock;

static TOOLS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    vec![
        Declaration::server::<open_session::OpenSession>(),
        Declaration::server::<end_browser::EndBrowser>(),
        Declaration::page::<navigate::Navigate>(),
        Declaration::server::<keep_file::KeepFile>(),
        Declaration::server::<read_resource::ReadResource>(),
    ]
});

pub fn all() -> &'static [Declaration] {
    &TOOLS
}

pub fn named(name: &str) -> Option<&'static Declaration> {
    all().iter().find(|tool| tool.name == name)
}
