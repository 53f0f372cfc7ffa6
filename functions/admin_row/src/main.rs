//! The list of workspaces, and one row of it. Its role cannot write.

fn main() -> std::process::ExitCode {
    shared::aws::serve(shared::http::Function::AdminRow)
}
