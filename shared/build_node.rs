//! Runs Node.js for the two build scripts that need it: this crate's and the `gridwright` binary's.

use std::{fs, path::Path, process::Command};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Installs a tree's packages, unless that was done since its lock file last changed.
pub fn install(tree: &Path) -> Result<(), String> {
    let modified = |file: &str| fs::metadata(tree.join(file)).and_then(|file| file.modified()).ok();
    // npm writes the second file when an install has finished.
    if modified("package-lock.json") > modified("node_modules/.package-lock.json") {
        run(tree, NPM, &["ci", "--ignore-scripts", "--no-audit", "--no-fund"])?;
    }
    Ok(())
}

pub fn run(folder: &Path, program: &str, args: &[&str]) -> Result<(), String> {
    let output = Command::new(program).args(args).current_dir(folder).output().map_err(|error| {
        format!("building gridwright needs Node.js 20.11 or later with npm, and `{program}` could not be run ({error}). `make run` installs it")
    })?;
    if output.status.success() {
        return Ok(());
    }
    let reason = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
    Err(format!("`{program} {}` failed in {}: {reason}", args.join(" "), folder.display()))
}
