//! The scheduled sweep over live browsers.

fn main() -> std::process::ExitCode {
    shared::aws::reap()
}
