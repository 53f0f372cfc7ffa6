//! The caller routes that have no function of their own, with links and probes.

fn main() -> std::process::ExitCode {
    shared::aws::serve(shared::http::Function::Actions)
}
