//! The folder that holds the local binary's state, readable only by its user.

use crate::{
    config::{Config, ConfigError, Layers, Source},
    token,
};
use std::{
    fs::{self, DirBuilder},
    io::{self, ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
};

const GENERATED: [&str; 3] = ["auth.token", "admin.token", "link_key"];

pub struct DataDir(PathBuf);

impl DataDir {
    /// Finishes the configuration, with the tokens that it lacks taken from the folder or made and kept there.
    pub fn open(mut layers: Layers) -> Result<(Self, Config), ConfigError> {
        let config = layers.finish()?;
        let path = config.data_dir.clone().or_else(|| Some(dirs::data_dir()?.join("gridwright")));
        let path = path.ok_or_else(|| ConfigError("this user has no home folder: set data_dir".into()))?;
        let unusable =
            |error: io::Error| ConfigError(format!("data_dir {} cannot be used: {error}", path.display()));
        let data_dir = Self::create(&path).map_err(unusable)?;
        for key in GENERATED.into_iter().filter(|key| config.source(key) == Source::Default) {
            layers.set(key, data_dir.kept_secret(key).map_err(unusable)?, Source::Generated);
        }
        Ok((data_dir, layers.finish()?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    fn create(path: &Path) -> io::Result<Self> {
        let private = |path: &Path| DirBuilder::new().recursive(true).mode(0o700).create(path);
        private(path)?;
        // A folder that the user made and named keeps its own mode, so what is in it is closed off one by one.
        private(&path.join("blobs"))?;
        let records = path.join("records.db");
        if !records.exists() {
            fs::File::options()
                .create(true)
                .append(true)
                .open(&records)?
                .set_permissions(PermissionsExt::from_mode(0o600))?;
        }
        fs::canonicalize(path).map(Self)
    }

    /// Of two processes that start together, both get the value that was put in place first.
    fn kept_secret(&self, key: &str) -> io::Result<String> {
        let path = self.0.join(key.replace('_', "."));
        if !path.exists() {
            let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
            draft.write_all(token::secret().as_bytes())?;
            match draft.persist_noclobber(&path) {
                Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => return Err(failed.error),
                _ => {}
            }
        }
        fs::read_to_string(path)
    }
}
