//! An inbox that is a folder, such as one mounted in the recorder's container.

use super::Inbox;
use crate::{
    blobs::folder::{if_found, keys_under},
    error::{Error, Result},
};
use async_trait::async_trait;
use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::Duration,
};

/// A recorder may write straight into the folder, and a fragmented MP4 looks whole after each fragment.
const STILL_FOR: Duration = Duration::from_secs(5);

pub struct FolderInbox {
    pub folder: PathBuf,
    pub blobs: PathBuf,
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await.map_err(Error::internal)?;
    done.map_err(|error| Error::blobs(format!("recording.inbox: {}", error.kind())))
}

#[async_trait]
impl Inbox for FolderInbox {
    async fn list(&self) -> Result<Vec<String>> {
        let folder = self.folder.clone();
        blocking(move || keys_under(&folder, &folder)).await
    }

    async fn copy(&self, delivery: &str, key: &str) -> Result<()> {
        let (from, to, blobs) = (self.folder.join(delivery), self.blobs.join(key), self.blobs.clone());
        blocking(move || if_found(copy_if_whole(&from, &to, &blobs)).map(drop)).await
    }

    async fn remove(&self, delivery: &str) -> Result<()> {
        let path = self.folder.join(delivery);
        blocking(move || if_found(fs::remove_file(path)).map(drop)).await
    }
}

fn copy_if_whole(from: &Path, to: &Path, blobs: &Path) -> io::Result<()> {
    let mut video = File::open(from)?;
    let about = video.metadata()?;
    // Either way round, since the recorder's clock may be ahead of ours.
    let still_for = about.modified()?.elapsed().unwrap_or_else(|ahead| ahead.duration());
    if still_for < STILL_FOR || !is_whole(&mut video, about.len())? {
        return Ok(());
    }
    video.rewind()?;
    fs::create_dir_all(to.parent().unwrap_or(blobs))?;
    let mut draft = tempfile::NamedTempFile::new_in(blobs)?;
    io::copy(&mut video, draft.as_file_mut())?;
    match draft.persist_noclobber(to) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}

/// An MP4 is a row of boxes, each starting with its length and kind. ffmpeg leaves a length of zero until it finishes,
/// and no player can do without the `moov` box.
fn is_whole(video: &mut (impl Read + Seek), length: u64) -> io::Result<bool> {
    let (mut at, mut has_index) = (0_u64, false);
    while at < length {
        let mut header = Vec::new();
        video.seek(SeekFrom::Start(at))?;
        video.by_ref().take(16).read_to_end(&mut header)?;
        let number = |bytes: &[u8]| bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
        let size = match header.get(..4).map(number) {
            Some(1) => header.get(8..16).map(number),
            size => size,
        };
        let Some(size) = size.filter(|size| *size >= 8) else { return Ok(false) };
        has_index |= header.get(4..8) == Some(b"moov");
        at = at.saturating_add(size);
    }
    Ok(has_index && at == length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_video_is_whole() {
        let video = b"\0\0\0\x0cftypisom\0\0\0\x01mdat\0\0\0\0\0\0\0\x12..\0\0\0\x0amoov..";
        let whole = |bytes: &[u8]| is_whole(&mut io::Cursor::new(bytes), bytes.len() as u64).unwrap();
        assert!(whole(video));
        assert!((0..video.len()).all(|length| !whole(&video[..length])));
        assert!(!whole(b"\0\0\0\x08moov\0\0\0\0mdat...."));
    }
}
