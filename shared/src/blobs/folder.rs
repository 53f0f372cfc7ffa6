//! Blobs as files under a folder.

use super::{Blob, Blobs, Location, Served};
use crate::{
    clock,
    error::{Error, Result},
    recordings::inbox::{FolderInbox, Inbox},
    records::{Paged, Span},
};
use async_trait::async_trait;
use bytes::Bytes;
use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Component, Path, PathBuf},
};

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self(root)
    }

    fn path(&self, key: &str) -> Result<PathBuf> {
        if Path::new(key).components().all(|part| matches!(part, Component::Normal(_))) {
            Ok(self.0.join(key))
        } else {
            Err(Error::invalid("a file's name cannot leave its folder"))
        }
    }

    async fn run<T: Send + 'static>(
        &self,
        key: &str,
        work: impl FnOnce(&Path, &Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (root, path) = (self.0.clone(), self.path(key)?);
        tokio::task::spawn_blocking(move || work(&root, &path))
            .await
            .map_err(Error::internal)?
            .map_err(Error::blobs)
    }
}

#[async_trait]
impl Blobs for Folder {
    async fn put_new(&self, key: &str, bytes: Bytes) -> Result<bool> {
        self.run(key, move |root, path| {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            // Written aside and then linked in, so that no reader sees a part and no racer is overwritten.
            let mut draft = tempfile::NamedTempFile::new_in(root)?;
            draft.write_all(&bytes)?;
            match draft.persist_noclobber(path) {
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => Ok(false),
                other => other.map(|_| true).map_err(|failed| failed.error),
            }
        })
        .await
    }

    async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        self.run(key, |_, path| if_found(fs::read(path).map(Bytes::from))).await
    }

    async fn head(&self, key: &str) -> Result<Option<Blob>> {
        let owned_key = key.to_owned();
        self.run(key, move |root, _| describe(root, owned_key)).await
    }

    async fn list(&self, span: Span) -> Result<Paged<Blob>> {
        let folder = span.prefix.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        self.run(&folder, move |root, path| {
            let mut keys = keys_under(root, path)?;
            keys.retain(|key| {
                key.starts_with(&span.prefix) && span.after.as_ref().is_none_or(|after| key > after)
            });
            keys.sort_unstable();
            let has_more = keys.len() > span.limit;
            keys.truncate(span.limit);
            let next = keys.last().filter(|_| has_more).cloned();
            let items = keys
                .into_iter()
                .filter_map(|key| describe(root, key).transpose())
                .collect::<io::Result<_>>()?;
            Ok(Paged { items, next })
        })
        .await
    }

    async fn delete(&self, key: &str) -> Result<()> {
        self.run(key, |_, path| if_found(fs::remove_file(path)).map(drop)).await
    }

    async fn locate(&self, key: &str, _served: &Served) -> Result<Location> {
        self.path(key).map(Location::File)
    }

    fn inbox(&self, place: &str) -> Box<dyn Inbox> {
        Box::new(FolderInbox { folder: self.0.join(place), blobs: self.0.clone() })
    }

    async fn purge(&self, folder: &str, made_before: u64) -> Result<()> {
        self.run(folder, move |root, path| {
            for key in keys_under(root, path)? {
                if let Some(old) = describe(root, key)?.filter(|blob| blob.created < made_before) {
                    if_found(fs::remove_file(root.join(old.key)))?;
                }
            }
            Ok(())
        })
        .await
    }
}

pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn describe(root: &Path, key: String) -> io::Result<Option<Blob>> {
    let Some(file) = if_found(fs::metadata(root.join(&key)))? else { return Ok(None) };
    Ok(Some(Blob { key, size: file.len(), created: clock::epoch_ms(file.modified()?) / 1000 }))
}

pub fn keys_under(root: &Path, folder: &Path) -> io::Result<Vec<String>> {
    let mut keys = Vec::new();
    for entry in if_found(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            keys.extend(keys_under(root, &entry.path())?);
        } else if let Ok(key) = entry.path().strip_prefix(root) {
            keys.push(key.to_string_lossy().into_owned());
        }
    }
    Ok(keys)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[tokio::test(flavor = "multi_thread")]
    async fn keeps_the_contract() {
        let root = tempfile::tempdir().unwrap();
        super::super::contract::check(Arc::new(Folder::new(root.path().into()))).await;
    }

    #[tokio::test]
    async fn purges_one_folder_and_lets_no_key_out() {
        let root = tempfile::tempdir().unwrap();
        let blobs = Folder::new(root.path().into());
        for key in ["files/w/a", "kept/w/a"] {
            blobs.put_new(key, Bytes::new()).await.unwrap();
        }
        blobs.purge("files", clock::now_secs() - 60).await.unwrap();
        assert!(blobs.head("files/w/a").await.unwrap().is_some());
        blobs.purge("files", clock::now_secs() + 60).await.unwrap();
        assert!(blobs.head("files/w/a").await.unwrap().is_none());
        assert!(blobs.head("kept/w/a").await.unwrap().is_some());
        assert!(blobs.get("files/../kept/w/a").await.is_err());
    }
}
