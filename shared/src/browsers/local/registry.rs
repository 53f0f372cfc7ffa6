//! Which local processes share this data folder, and which browsers each runs.
//!
//! A process holds a lock on `run/<owner>` for as long as it lives. That file names the temporary folder in which its
//! browsers keep their profiles, so that a later process can sweep away a dead one's.

use super::Handle;
use crate::{capabilities::BrowserKind, token};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File, Permissions, TryLockError},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, TempDir};

const ENTRY_FILE: &str = "browser.json";

pub struct Registry {
    owners: PathBuf,
    owner: String,
    folder: TempDir,
    _lock: File,
}

/// A running browser, as a file in its folder.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub handle: Handle,
    pub browser: BrowserKind,
    /// False for a spare.
    pub in_use: bool,
}

impl Registry {
    pub fn join(data_dir: &Path) -> io::Result<Self> {
        let (owners, owner) = (data_dir.join("run"), token::unique());
        fs::create_dir_all(&owners)?;
        let folder =
            tempfile::Builder::new().prefix("gw-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        // Locked before it is in place, or another process's sweep could take it for a dead one's.
        let mut lock = NamedTempFile::new_in(data_dir)?;
        lock.as_file().lock()?;
        lock.write_all(folder.path().to_string_lossy().as_bytes())?;
        let registry = Self { _lock: lock.persist(owners.join(&owner))?, owners, owner, folder };
        registry.sweep();
        Ok(registry)
    }

    pub fn owner(&self) -> &str {
        &self.owner
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn is_alive(&self, owner: &str) -> bool {
        File::open(self.owners.join(owner))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The browsers of every living process.
    pub fn entries(&self) -> Vec<Entry> {
        let living = self.processes().filter(|(owner, _)| self.is_alive(owner));
        let browsers = living.flat_map(|(_, folder)| fs::read_dir(folder).into_iter().flatten().flatten());
        browsers
            .filter_map(|browser| {
                serde_json::from_slice(&fs::read(browser.path().join(ENTRY_FILE)).ok()?).ok()
            })
            .collect()
    }

    fn processes(&self) -> impl Iterator<Item = (String, PathBuf)> + use<> {
        let files = fs::read_dir(&self.owners).into_iter().flatten().flatten();
        files.filter_map(|file| {
            Some((file.file_name().into_string().ok()?, fs::read_to_string(file.path()).ok()?.into()))
        })
    }

    fn sweep(&self) {
        for (owner, folder) in self.processes().filter(|(owner, _)| !self.is_alive(owner)) {
            if folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("gw-")) {
                let _ = fs::remove_dir_all(folder);
            }
            let _ = fs::remove_file(self.owners.join(owner));
        }
    }
}

impl Entry {
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        // Replaced whole, since another process may be reading it.
        let draft = folder.join("browser.draft");
        fs::write(&draft, serde_json::to_vec(self)?)?;
        fs::rename(draft, folder.join(ENTRY_FILE))
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(ENTRY_FILE).exists()
    }

    pub fn remove(folder: &Path) {
        let _ = fs::remove_file(folder.join(ENTRY_FILE));
    }
}
