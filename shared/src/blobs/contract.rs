//! What every blob store must do. Each side runs this against an empty store.

use super::*;
use crate::clock;
use std::sync::Arc;

pub async fn check(blobs: Arc<dyn Blobs>) {
    keeps_exact_bytes_under_any_name(&*blobs).await;
    one_racer_wins(blobs.clone()).await;
    pages_in_order(&*blobs).await;
}

async fn keeps_exact_bytes_under_any_name(blobs: &dyn Blobs) {
    let (key, bytes) = ("files/w/downloads/café 100% +#?.bin", Bytes::from_iter(0..=255));
    assert_eq!((blobs.get(key).await.unwrap(), blobs.head(key).await.unwrap()), (None, None));
    assert!(blobs.put_new(key, bytes.clone()).await.unwrap());
    assert!(!blobs.put_new(key, "other".into()).await.unwrap());
    assert_eq!(blobs.get(key).await.unwrap(), Some(bytes));
    let blob = blobs.head(key).await.unwrap().unwrap();
    assert_eq!((blob.key.as_str(), blob.size), (key, 256));
    assert!(blob.created.abs_diff(clock::now_secs()) < 120);
    assert_eq!(blobs.list(Span::new("files/w/", 10)).await.unwrap().items[0].key, key);
    for _ in 0..2 {
        blobs.delete(key).await.unwrap();
    }
    assert_eq!(blobs.get(key).await.unwrap(), None);
}

async fn one_racer_wins(blobs: Arc<dyn Blobs>) {
    let racers = (0..16).map(|racer| {
        let blobs = blobs.clone();
        tokio::spawn(async move {
            blobs.put_new("race/blob", racer.to_string().into()).await.unwrap().then_some(racer)
        })
    });
    let winners: Vec<i32> =
        futures_util::future::try_join_all(racers).await.unwrap().into_iter().flatten().collect();
    assert_eq!(winners.len(), 1);
    assert_eq!(blobs.get("race/blob").await.unwrap().unwrap(), winners[0].to_string());
}

async fn pages_in_order(blobs: &(dyn Blobs + 'static)) {
    let keys = ["paged/a", "paged/b1", "paged/b2", "paged/b3/deep", "paged/c", "paged2/b"];
    for key in keys.iter().rev() {
        blobs.put_new(key, Bytes::new()).await.unwrap();
    }
    let first = blobs.list(Span::new("paged/b", 2)).await.unwrap();
    let second = blobs.list(Span::new("paged/b", 2).after(first.next)).await.unwrap();
    assert_eq!(second.next, None);
    let listed: Vec<String> = first.items.into_iter().chain(second.items).map(|blob| blob.key).collect();
    assert_eq!(listed, keys[1..4]);
    assert_eq!(blobs.list_all("paged/").await.unwrap().len(), 5);
    assert!(blobs.list_all("nothing/here/").await.unwrap().is_empty());
}
