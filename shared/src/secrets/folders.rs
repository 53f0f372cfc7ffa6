//! Secrets as `<dir>/<secret>/<key>` files, the way that Kubernetes mounts them.

use super::{
    Secret, Source,
    secret::{Entry, TOO_LONG},
    unavailable,
};
use crate::error::{Error, Result};
use async_trait::async_trait;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Room for a long list of origins.
const MAX_FILE_BYTES: u64 = 64 << 10;

pub struct Folder(pub PathBuf);

#[async_trait]
impl Source for Folder {
    async fn names(&self) -> Result<Vec<String>> {
        self.with_root(|root| children(root, Path::is_dir)).await
    }

    async fn read(&self, name: &str) -> Result<Option<Secret>> {
        let name = name.to_owned();
        // Looked up in the listing, so a name cannot leave the folder, nor match in another letter case than its grant.
        self.with_root(move |root| {
            Ok(children(root, Path::is_dir)?.contains(&name).then(|| read(root, &name)))
        })
        .await
    }
}

impl Folder {
    async fn with_root<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let root = self.0.clone();
        let done = tokio::task::spawn_blocking(move || work(&root)).await.map_err(Error::internal)?;
        done.map_err(|error| {
            unavailable(format!("a folder in secrets.dirs cannot be read: {}", error.kind()))
        })
    }
}

/// Links are followed. Hidden entries, such as Kubernetes' `..data`, and editors' backups are passed over.
fn children(folder: &Path, is_wanted: fn(&Path) -> bool) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let mut names: Vec<String> =
        entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.') && !name.ends_with('~') && is_wanted(&folder.join(name)));
    names.sort();
    Ok(names)
}

fn read(root: &Path, name: &str) -> Secret {
    let folder = root.join(name);
    match children(&folder, Path::is_file) {
        Ok(keys) => Secret::new(name, keys.into_iter().map(|key| (key.clone(), entry(&folder.join(key))))),
        Err(error) => Secret::broken(name, format!("its folder cannot be read: {}", error.kind())),
    }
}

fn entry(file: &Path) -> Entry {
    if file.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(TOO_LONG);
    }
    let bytes = fs::read(file).map_err(|_| "cannot be read by this server's user")?;
    // UTF-16 of plain letters is valid UTF-8, with a zero after each.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("is not UTF-8 text: save it as UTF-8")?;
    let text = text.trim_start_matches('\u{feff}');
    let text = text.strip_suffix('\n').unwrap_or(text);
    Ok(text.strip_suffix('\r').unwrap_or(text).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use secrecy::ExposeSecret;

    async fn typed(bytes: &[u8]) -> Result<String> {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("shop")).unwrap();
        fs::write(root.path().join("shop/pin"), bytes).unwrap();
        let secret = Folder(root.path().into()).read("shop").await?.unwrap();
        Ok(secret.typeable("pin")?.text.expose_secret().into())
    }

    #[tokio::test]
    async fn a_value_loses_a_byte_order_mark_and_one_line_ending() {
        for saved in [" é1 ", " é1 \n", " é1 \r\n", "\u{feff} é1 \r\n"] {
            assert_eq!(typed(saved.as_bytes()).await.unwrap(), " é1 ");
        }
        assert_eq!(typed(b"a\n\n").await.unwrap(), "a\n");
        for saved in [&b"\xff\xfea\0"[..], b"a\0b\0", b"caf\xe9"] {
            assert!(typed(saved).await.unwrap_err().to_string().contains("save it as UTF-8"));
        }
    }

    #[tokio::test]
    async fn reads_a_kubernetes_mount_and_nothing_outside_it() {
        let root = tempfile::tempdir().unwrap();
        let shop = root.path().join("shop");
        fs::create_dir_all(shop.join("..data")).unwrap();
        fs::write(shop.join("..data/pin"), "1").unwrap();
        fs::write(shop.join(".DS_Store"), [0]).unwrap();
        std::os::unix::fs::symlink("..data/pin", shop.join("pin")).unwrap();
        let folder = Folder(root.path().into());
        assert_eq!(folder.read("shop").await.unwrap().unwrap().into_listed().keys, ["pin"]);
        for name in ["shop/..data", "..", "", "shop/", shop.to_str().unwrap()] {
            assert!(folder.read(name).await.unwrap().is_none(), "{name}");
        }
    }
}
