//! Holds the BiDi socket of a browser opened with `capture=true`.

fn main() -> std::process::ExitCode {
    shared::aws::monitor()
}
