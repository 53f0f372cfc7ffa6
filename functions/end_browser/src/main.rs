//! `DELETE /browser`.

fn main() -> std::process::ExitCode {
    shared::aws::serve(shared::http::Function::EndBrowser)
}
