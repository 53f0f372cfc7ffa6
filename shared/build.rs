//! Bundles the TypeScript in `page/` into `OUT_DIR`, where the crate includes it from.

use std::{env, fs, path::Path, process::Command, time::SystemTime};

fn main() {
    for input in ["page/src", "page/build.mjs", "page/package-lock.json"] {
        println!("cargo::rerun-if-changed={input}");
    }
    if let Err(problem) = bundle(Path::new("page")) {
        println!("cargo::error={problem}");
    }
}

fn bundle(tree: &Path) -> Result<(), String> {
    let out_dir = env::var("OUT_DIR").map_err(|error| format!("OUT_DIR: {error}"))?;
    // npm writes the second file when an install has finished.
    if modified(&tree.join("package-lock.json")) > modified(&tree.join("node_modules/.package-lock.json")) {
        run(
            tree,
            if cfg!(windows) { "npm.cmd" } else { "npm" },
            &["ci", "--ignore-scripts", "--no-audit", "--no-fund"],
        )?;
    }
    run(tree, "node", &["build.mjs", &out_dir])
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn run(folder: &Path, program: &str, args: &[&str]) -> Result<(), String> {
    let output = Command::new(program).args(args).current_dir(folder).output().map_err(|error| {
        format!("building gridwright needs Node.js 20.11 or later with npm, and `{program}` could not be run ({error}). `make run` installs it")
    })?;
    if output.status.success() {
        return Ok(());
    }
    let reason = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
    Err(format!("`{program} {}` failed in {}: {reason}", args.join(" "), folder.display()))
}
