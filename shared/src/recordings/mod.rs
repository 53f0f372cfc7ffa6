//! Recordings: the Grid's recorder films a browser and delivers the video to an inbox, and we move it from there into
//! the workspace's files, under a name without the session id.

pub mod inbox;

use crate::{
    App, clock,
    error::Result,
    files::{Files, Folder},
    records::{Condition, Content, Item, Key},
    webdriver::SessionId,
    workspace::{Workspace, WorkspaceName},
};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::sync::OnceCell;

const PARTITION_PREFIX: &str = "recordings#";
/// Workspaces with a video that is not lost yet.
const SHELF: &str = "recording";
/// Past this many awaited videos the oldest is forgotten.
const MAX_AWAITED: usize = 100;
const AT_ONCE: usize = 8;

/// The inbox's contents, listed at most once however many workspaces wait.
type Delivered = OnceCell<Vec<String>>;

/// One workspace's videos that have not arrived.
pub struct Recordings {
    workspace: Workspace,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Awaited {
    videos: Vec<Video>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Video {
    session: SessionId,
    started_ms: u64,
    ended: Option<u64>,
    is_lost: bool,
}

/// A video that has not arrived, as a listing shows it.
#[derive(Serialize)]
pub struct Missing {
    name: String,
    /// `pending` or `lost`.
    state: &'static str,
    started: u64,
    /// Null while the browser runs.
    ended: Option<u64>,
}

impl Video {
    /// Chosen in advance, so that two movers make one file.
    fn name(&self) -> String {
        let started = clock::timestamp(self.started_ms).strftime("%Y%m%d-%H%M%S");
        format!("recording-{started}-{:03}.mp4", self.started_ms % 1000)
    }

    /// docker-selenium names it `<se:videoName>_<session id>.mp4`, having taken characters out of the first part.
    fn is_in(&self, delivery: &str) -> bool {
        delivery.strip_suffix(".mp4").is_some_and(|stem| stem.ends_with(self.session.expose()))
    }
}

/// The reaper's part. Gives how many workspaces could not be tended.
pub async fn sweep(app: &Arc<App>) -> Result<usize> {
    let delivered = Delivered::new();
    let mut visits = Vec::new();
    for key in app.records.shelf_all(SHELF).await? {
        if let Some(Ok(name)) = key.partition.strip_prefix(PARTITION_PREFIX).map(WorkspaceName::parse) {
            let (recordings, delivered) = (Recordings::of(&Workspace::new(app, name)), &delivered);
            visits.push(async move { recordings.tend(delivered).await });
        }
    }
    let outcomes: Vec<_> = stream::iter(visits).buffer_unordered(AT_ONCE).collect().await;
    Ok(outcomes.iter().filter(|outcome| outcome.is_err()).count())
}

impl Recordings {
    pub fn of(workspace: &Workspace) -> Self {
        Self { workspace: workspace.clone() }
    }

    pub async fn expect(&self, session: &SessionId) -> Result<()> {
        let video =
            Video { session: session.clone(), started_ms: clock::now_ms(), ended: None, is_lost: false };
        self.amend(|videos| {
            videos.drain(..(videos.len() + 1).saturating_sub(MAX_AWAITED));
            videos.push(video.clone());
        })
        .await
    }

    /// Moves in what has arrived, even late, and gives what has not, newest first.
    pub async fn collect(&self) -> Result<Vec<Missing>> {
        let missing = |video: Video| Missing {
            name: video.name(),
            state: if video.is_lost { "lost" } else { "pending" },
            started: video.started_ms / 1000,
            ended: video.ended,
        };
        Ok(self.tend(&Delivered::new()).await?.into_iter().rev().map(missing).collect())
    }

    /// Forgets the videos, and removes those that lie in the inbox.
    pub async fn delete(&self) -> Result<()> {
        let (app, videos) = (&self.workspace.app, self.read().await?);
        if !videos.is_empty() {
            let inbox = app.blobs.inbox(&app.config.recording.inbox);
            for delivery in inbox.list().await? {
                if videos.iter().any(|video| video.is_in(&delivery)) {
                    inbox.remove(&delivery).await?;
                }
            }
        }
        app.records.delete(&self.key(), Condition::Always).await.map(drop)
    }

    async fn tend(&self, delivered: &Delivered) -> Result<Vec<Video>> {
        let (mut still_awaited, config) = (Vec::new(), &self.workspace.app.config);
        for before in self.read().await? {
            let mut video = before.clone();
            if video.ended.is_none() && !self.workspace.may_hold(&video.session).await? {
                video.ended = Some(clock::now_secs());
            }
            let waited = video.ended.map(|ended| clock::now_secs().saturating_sub(ended));
            video.is_lost = waited.is_some_and(|waited| waited >= config.recording.wait);
            // A broken inbox must not take the listing of the workspace's other files with it.
            let has_arrived = waited.is_some()
                && self
                    .move_in(&video, delivered)
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "a recording was not collected"))
                    .unwrap_or_default();
            let after =
                (!has_arrived && waited.is_none_or(|waited| waited <= config.files.ttl)).then_some(video);
            if after.as_ref() != Some(&before) {
                self.amend(|videos| {
                    if let Some(index) = videos.iter().position(|video| video.session == before.session) {
                        videos.splice(index..=index, after.clone());
                    }
                })
                .await?;
            }
            still_awaited.extend(after);
        }
        Ok(still_awaited)
    }

    /// Whether the video is now among the workspace's files.
    async fn move_in(&self, video: &Video, delivered: &Delivered) -> Result<bool> {
        let app = &self.workspace.app;
        let inbox = app.blobs.inbox(&app.config.recording.inbox);
        let key = Files::new(self.workspace.clone(), None).place_for(Folder::Recordings, &video.name());
        let delivery =
            delivered.get_or_try_init(|| inbox.list()).await?.iter().find(|name| video.is_in(name));
        if let Some(delivery) = delivery {
            inbox.copy(delivery, &key).await?;
        }
        // Another mover may have come first.
        let has_arrived = app.blobs.head(&key).await?.is_some();
        if let Some(delivery) = delivery.filter(|_| has_arrived)
            && let Err(error) = inbox.remove(delivery).await
        {
            tracing::warn!(%error, "a collected recording stays in the inbox");
        }
        Ok(has_arrived)
    }

    async fn read(&self) -> Result<Vec<Video>> {
        Ok(self.workspace.app.records.read::<Awaited>(&self.key()).await?.unwrap_or_default().videos)
    }

    async fn amend(&self, edit: impl Fn(&mut Vec<Video>) + Sync) -> Result<()> {
        let app = &self.workspace.app;
        let change = |item: Option<&Item>| {
            let before: Awaited = Item::read_or_default(item)?;
            let mut after = before.clone();
            edit(&mut after.videos);
            let content = match after.videos.iter().all(|video| video.is_lost) {
                true => Content::new(&after, Some(clock::now_secs() + app.config.files.ttl))?,
                false => Content::new(&after, None)?.on_shelf(SHELF),
            };
            Ok((after != before).then(|| content.into()))
        };
        app.records.amend(&self.key(), change).await.map(drop)
    }

    fn key(&self) -> Key {
        Key::new(format!("{PARTITION_PREFIX}{}", self.workspace.name), "awaited")
    }
}
