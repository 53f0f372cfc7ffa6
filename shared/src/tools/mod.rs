//! The tools. Each is declared once; its MCP tool, HTTP routes, OpenAPI operation and reference entry derive from that.

mod assert;
mod await_control;
mod declaration;
mod delete_flow;
mod dialog;
mod drag;
mod end_browser;
mod execute_script;
mod extract;
mod frame;
mod interact;
mod keep_file;
mod navigate;
mod network_body;
mod open_session;
mod outline;
mod press_key;
mod print;
mod read_resource;
mod resize;
mod run_flow;
mod save_flow;
mod save_site_data;
mod screenshot;
mod tab;
mod upload_file;
mod write;

pub use declaration::{Declaration, Effects, Handler, PageAction, PageTool, Route, ServerTool, Tool};

use std::sync::LazyLock;

static TOOLS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    vec![
        Declaration::server::<open_session::OpenSession>(),
        Declaration::server::<end_browser::EndBrowser>(),
        Declaration::page::<navigate::Navigate>(),
        Declaration::page::<outline::Outline>(),
        Declaration::page::<extract::Extract>(),
        Declaration::page::<interact::Interact>(),
        Declaration::page::<write::Write>(),
        Declaration::page::<press_key::PressKey>(),
        Declaration::page::<drag::Drag>(),
        Declaration::page::<execute_script::ExecuteScript>(),
        Declaration::page::<assert::Assert>(),
        Declaration::page::<screenshot::Screenshot>(),
        Declaration::page::<print::Print>(),
        Declaration::page::<upload_file::UploadFile>(),
        Declaration::page::<tab::Tab>(),
        Declaration::page::<frame::Frame>(),
        Declaration::page::<dialog::Dialog>(),
        Declaration::page::<resize::Resize>(),
        Declaration::page::<save_site_data::SaveSiteData>(),
        Declaration::server::<await_control::AwaitControl>(),
        Declaration::page::<network_body::NetworkBody>(),
        Declaration::server::<keep_file::KeepFile>(),
        Declaration::server::<run_flow::RunFlow>(),
        Declaration::server::<save_flow::SaveFlow>(),
        Declaration::server::<delete_flow::DeleteFlow>(),
        Declaration::server::<read_resource::ReadResource>(),
    ]
});

pub fn all() -> &'static [Declaration] {
    &TOOLS
}

pub fn named(name: &str) -> Option<&'static Declaration> {
    all().iter().find(|tool| tool.name == name)
}
