//! Builds the admin site in `ui/`, and writes the table of its files that `site.rs` includes.

#[path = "../../shared/build_node.rs"]
mod build_node;

use flate2::{Compression, write::GzEncoder};
use std::{
    env,
    error::Error,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

const SITE: &str = "../../ui";
const SOURCES: [&str; 6] =
    ["src", "public", "index.html", "vite.config.ts", "svelte.config.js", "package-lock.json"];

fn main() {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={SITE}/{source}");
    }
    if let Err(problem) = embed() {
        println!("cargo::error={problem}");
    }
}

fn embed() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let built = out.join("site");
    let vite = ["run", "build", "--", "--emptyOutDir", "--outDir", &built.to_string_lossy()];
    build_node::install(Path::new(SITE))?;
    build_node::run(Path::new(SITE), build_node::NPM, &vite)?;

    let mut table = String::new();
    for folder in ["", "assets/"] {
        for file in fs::read_dir(built.join(folder))?.collect::<Result<Vec<_>, _>>()? {
            let (plain, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
            if plain.is_file() {
                let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
                gzip.write_all(&fs::read(&plain)?)?;
                let packed = plain.with_added_extension("gz");
                fs::write(&packed, gzip.finish()?)?;
                table += &format!(
                    "File {{ path: \"/{folder}{name}\", plain: include_bytes!({plain:?}), gzip: include_bytes!({packed:?}) }},"
                );
            }
        }
    }
    Ok(fs::write(out.join("site.rs"), format!("&[{table}]"))?)
}
