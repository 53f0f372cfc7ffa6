//! What every record store must do. Each side runs this against an empty store.

use super::*;
use std::sync::Arc;

pub async fn check(records: Arc<dyn Records>) {
    keeps_content_and_hold_apart(&*records).await;
    honours_each_condition(&*records).await;
    one_racer_wins(records.clone()).await;
    pages_in_order(&*records).await;
}

fn content(body: &str) -> Content {
    Content { body: body.into(), expires: None, shelf: None }
}

fn hold(holder: &str, until_ms: u64) -> Change {
    Change { content: None, hold: HoldChange::Set(Hold { holder: holder.into(), until_ms }) }
}

async fn keeps_content_and_hold_apart(records: &(dyn Records + 'static)) {
    let key = Key::new("apart", "é#1");
    assert_eq!(records.get(&key).await.unwrap(), None);
    let full =
        Content { expires: Some(clock::now_secs() + 60), ..content(r#"{"z":1,"a":"😀"}"#) }.on_shelf("apart");
    records.put(&key, full.clone()).await.unwrap();

    let found = records.write(&key, hold("me", 5), Condition::Always).await.unwrap().found.unwrap();
    assert_eq!((found.content.as_ref(), found.hold), (Some(&full), None));
    records.put(&key, content("{}")).await.unwrap();
    let item = records.get(&key).await.unwrap().unwrap();
    assert_eq!(
        (item.content, item.hold),
        (Some(content("{}")), Some(Hold { holder: "me".into(), until_ms: 5 }))
    );
    assert_ne!(item.stamp, found.stamp);
    assert!(records.shelf("apart", Span::new("", 10)).await.unwrap().items.is_empty());

    records.write(&key, Change { content: None, hold: HoldChange::Clear }, Condition::Always).await.unwrap();
    assert_eq!(records.get(&key).await.unwrap().unwrap().hold, None);
}

async fn honours_each_condition(records: &(dyn Records + 'static)) {
    let key = Key::new("conditions", "item");
    let applies =
        async |change: Change, condition| records.write(&key, change, condition).await.unwrap().applied;
    assert!(!applies(hold("a", 100), Condition::HeldBy("a".into())).await);
    assert!(!applies(hold("a", 100), Condition::Stamp("x".into())).await);
    assert_eq!(records.get(&key).await.unwrap(), None);

    assert!(applies(hold("a", 100), Condition::FreeAt(0)).await);
    let refused = records.write(&key, hold("b", 200), Condition::FreeAt(99)).await.unwrap();
    assert_eq!((refused.applied, refused.found.unwrap().hold.unwrap().holder.as_str()), (false, "a"));
    assert!(applies(hold("b", 200), Condition::FreeAt(100)).await);
    assert!(!applies(hold("a", 300), Condition::HeldBy("a".into())).await);

    assert!(applies(Content { expires: Some(1), ..content("1") }.into(), Condition::Absent).await);
    assert!(applies(content("2").into(), Condition::Absent).await);
    assert!(!applies(content("3").into(), Condition::Absent).await);

    let stamp = records.get(&key).await.unwrap().unwrap().stamp;
    assert!(applies(content("4").into(), Condition::Stamp(stamp.clone())).await);
    assert!(!applies(content("5").into(), Condition::Stamp(stamp)).await);
    assert_eq!(records.get(&key).await.unwrap().unwrap().content, Some(content("4")));

    assert!(!records.delete(&key, Condition::HeldBy("a".into())).await.unwrap());
    assert!(records.delete(&key, Condition::HeldBy("b".into())).await.unwrap());
    assert_eq!(records.get(&key).await.unwrap(), None);
}

async fn one_racer_wins(records: Arc<dyn Records>) {
    let racers = (0..16).map(|racer| {
        let records = records.clone();
        tokio::spawn(async move {
            records
                .write(&Key::new("race", "item"), hold(&racer.to_string(), 9), Condition::FreeAt(1))
                .await
                .unwrap()
                .applied
        })
    });
    let results = futures_util::future::try_join_all(racers).await.unwrap();
    assert_eq!(results.into_iter().filter(|won| *won).count(), 1);
}

async fn pages_in_order(records: &(dyn Records + 'static)) {
    let names = ["a0", "b1", "b2", "b3", "b4", "b5", "c6"];
    for name in names.iter().rev() {
        records.put(&Key::new("paged", *name), content("{}")).await.unwrap();
        records.put(&Key::new(*name, "state"), content("{}").on_shelf("paged")).await.unwrap();
    }
    let by_two = |span: Span| Span { limit: 2, ..span };
    let query = async |span| {
        let page = records.query("paged", by_two(span)).await?;
        assert!(page.items.len() <= 2);
        Ok(page)
    };
    let items = Paged::all("b", query).await.unwrap();
    let keys = Paged::all("b", |span| records.shelf("paged", by_two(span))).await.unwrap();
    let sorts: Vec<String> = items.into_iter().map(|item| item.key.sort).collect();
    let partitions: Vec<String> = keys.into_iter().map(|key| key.partition).collect();
    assert_eq!(sorts, names[1..6]);
    assert_eq!(partitions, names[1..6]);
    assert_eq!(records.query_all("paged", "").await.unwrap().len(), names.len());

    let mut wanted: Vec<Key> = (0..150).map(|missing| Key::new("missing", missing.to_string())).collect();
    wanted.extend(names.map(|name| Key::new(name, "state")));
    assert_eq!(records.get_many(&wanted).await.unwrap().len(), names.len());
    assert!(records.get_many(&[]).await.unwrap().is_empty());
}
