//! The MCP endpoint.

fn main() -> std::process::ExitCode {
    shared::aws::serve(shared::http::Function::Mcp)
}
