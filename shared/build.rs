//! Bundles the TypeScript in `page/` into `OUT_DIR`, where the crate includes it from.

mod build_node;

use std::{env, path::Path};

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
    build_node::install(tree)?;
    build_node::run(tree, "node", &["build.mjs", &out_dir])
}
