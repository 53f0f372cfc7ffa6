//! The admin API, apart from the rows.

fn main() -> std::process::ExitCode {
    shared::aws::serve(shared::http::Function::Admin)
}
