//! Records in one DynamoDB table, whose keys, index and TTL attribute are declared in template.yaml.

use super::{Change, Condition, Content, Hold, HoldChange, Item, Key, Paged, Records, Span, Written};
use crate::{
    aws::explain,
    clock,
    error::{Error, Result},
    token,
};
use async_trait::async_trait;
use aws_sdk_dynamodb::{
    Client,
    operation::{delete_item::DeleteItemError, update_item::UpdateItemError},
    types::{AttributeValue, KeysAndAttributes, ReturnValue, ReturnValuesOnConditionCheckFailure},
};
use aws_types::SdkConfig;
use futures_util::future::try_join_all;
use serde::Deserialize;
use std::{collections::HashMap, time::Duration};

const SHELVES: &str = "shelves";
/// DynamoDB's limits for BatchGetItem and for a sort key.
const MAX_BATCH: usize = 100;
const MAX_SORT_BYTES: usize = 1024;
/// A throttled batch succeeds in part, which the SDK does not retry.
const BATCH_PAUSES_MS: [u64; 5] = [0, 25, 100, 400, 1000];

type Attributes = HashMap<String, AttributeValue>;

pub struct DynamoDb {
    client: Client,
    table: String,
}

impl DynamoDb {
    pub fn new(sdk: &SdkConfig, table: String) -> Self {
        Self { client: Client::new(sdk), table }
    }

    async fn get_batch(&self, keys: &[&Key]) -> Result<Vec<Item>> {
        let keys = keys.iter().map(|key| key_attributes(key)).collect();
        let mut wanted = KeysAndAttributes::builder()
            .set_keys(Some(keys))
            .consistent_read(true)
            .build()
            .map_err(Error::internal)?;
        let mut items = Vec::new();
        for pause in BATCH_PAUSES_MS {
            if pause > 0 {
                tokio::time::sleep(Duration::from_millis(pause)).await;
            }
            let reply = self
                .client
                .batch_get_item()
                .request_items(&self.table, wanted)
                .send()
                .await
                .map_err(failed)?;
            for attributes in reply.responses.into_iter().flat_map(HashMap::into_values).flatten() {
                items.push(item(attributes)?);
            }
            match reply.unprocessed_keys.and_then(|mut tables| tables.remove(&self.table)) {
                Some(rest) if !rest.keys.is_empty() => wanted = rest,
                _ => return Ok(items),
            }
        }
        Err(Error::records("DynamoDB kept throttling a batch of reads"))
    }

    /// One page of the table or of an index, among the items whose `group` attribute has this value.
    async fn page(
        &self,
        index: Option<&str>,
        group: (&str, &str),
        sorted_by: &str,
        span: Span,
    ) -> Result<Paged<Item>> {
        // Bounds rather than ExclusiveStartKey, which DynamoDB refuses when a caller's cursor lies outside the prefix.
        let last = format!("{}{}", span.prefix, char::MAX);
        let first = span.prefix.max(format!("{}\u{1}", span.after.unwrap_or_default()));
        if first.len().max(last.len()) > MAX_SORT_BYTES {
            return Err(Error::invalid("that search text or page cursor is too long"));
        }
        if first > last {
            return Ok(Paged { items: Vec::new(), next: None });
        }
        let query = self.client.query().table_name(&self.table).set_index_name(index.map(str::to_owned));
        let reply = query
            .key_condition_expression(format!(
                "{} = :group AND {sorted_by} BETWEEN :first AND :last",
                group.0
            ))
            .expression_attribute_values(":group", text(group.1))
            .expression_attribute_values(":first", text(first))
            .expression_attribute_values(":last", text(last))
            .consistent_read(index.is_none())
            .limit(span.limit.clamp(1, i32::MAX as usize) as i32)
            .send()
            .await
            .map_err(failed)?;
        let next = reply.last_evaluated_key.and_then(|key| key.get(sorted_by)?.as_s().ok().cloned());
        Ok(Paged { items: reply.items.into_iter().flatten().map(item).collect::<Result<_>>()?, next })
    }
}

#[async_trait]
impl Records for DynamoDb {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        let get = self.client.get_item().table_name(&self.table).set_key(Some(key_attributes(key)));
        found(get.consistent_read(true).send().await.map_err(failed)?.item)
    }

    async fn get_many(&self, keys: &[Key]) -> Result<Vec<Item>> {
        // DynamoDB refuses a batch that names a key twice.
        let keys = Vec::from_iter(indexmap::IndexSet::<&Key>::from_iter(keys));
        let batches = try_join_all(keys.chunks(MAX_BATCH).map(|batch| self.get_batch(batch))).await?;
        Ok(batches.into_iter().flatten().collect())
    }

    async fn write(&self, key: &Key, change: Change, condition: Condition) -> Result<Written> {
        let (stamp, mut values) = (token::unique(), Attributes::new());
        let update = self.client.update_item().table_name(&self.table).set_key(Some(key_attributes(key)));
        let outcome = update
            .update_expression(update_expression(change, &stamp, &mut values))
            .set_condition_expression(condition_expression(condition, &mut values))
            .set_expression_attribute_values(Some(values))
            .return_values(ReturnValue::AllOld)
            .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld)
            .send()
            .await;
        match outcome {
            Ok(reply) => Ok(Written { applied: true, found: found(reply.attributes)? }),
            Err(error) => match error.as_service_error() {
                // The SDK retries a write whose reply was lost, and that retry fails on what the first attempt wrote.
                Some(UpdateItemError::ConditionalCheckFailedException(refusal)) => {
                    let found = found(refusal.item.clone())?;
                    Ok(Written { applied: found.as_ref().is_some_and(|item| item.stamp == stamp), found })
                }
                _ => Err(failed(error)),
            },
        }
    }

    async fn delete(&self, key: &Key, condition: Condition) -> Result<bool> {
        let mut values = Attributes::new();
        let delete = self.client.delete_item().table_name(&self.table).set_key(Some(key_attributes(key)));
        let outcome = delete
            .set_condition_expression(condition_expression(condition, &mut values))
            .set_expression_attribute_values(Some(values).filter(|values| !values.is_empty()))
            .send()
            .await;
        match outcome {
            Ok(_) => Ok(true),
            Err(error)
                if error
                    .as_service_error()
                    .is_some_and(DeleteItemError::is_conditional_check_failed_exception) =>
            {
                Ok(false)
            }
            Err(error) => Err(failed(error)),
        }
    }

    async fn query(&self, partition: &str, span: Span) -> Result<Paged<Item>> {
        self.page(None, ("pk", partition), "sk", span).await
    }

    async fn shelf(&self, shelf: &str, span: Span) -> Result<Paged<Key>> {
        let Paged { items, next } = self.page(Some(SHELVES), ("shelf", shelf), "pk", span).await?;
        Ok(Paged { items: items.into_iter().map(|item| item.key).collect(), next })
    }
}

/// None of the attribute names is one of DynamoDB's reserved words, so expressions can spell them out.
#[derive(Deserialize)]
struct Stored {
    pk: String,
    sk: String,
    body: Option<String>,
    expires: Option<u64>,
    shelf: Option<String>,
    holder: Option<String>,
    held_until: Option<u64>,
    /// The index holds only keys.
    #[serde(default)]
    stamp: String,
}

fn item(attributes: Attributes) -> Result<Item> {
    let Stored { pk, sk, body, expires, shelf, holder, held_until, stamp } =
        serde_dynamo::from_item(attributes)
            .map_err(|_| Error::records("an item in the table is not one of ours"))?;
    Ok(Item {
        key: Key::new(pk, sk),
        content: body.map(|body| Content { body, expires, shelf }),
        hold: holder.zip(held_until).map(|(holder, until_ms)| Hold { holder, until_ms }),
        stamp,
    })
}

fn found(attributes: Option<Attributes>) -> Result<Option<Item>> {
    attributes.filter(|attributes| !attributes.is_empty()).map(item).transpose()
}

fn update_expression(change: Change, stamp: &str, values: &mut Attributes) -> String {
    let mut changed = vec![("stamp", Some(text(stamp)))];
    if let Some(Content { body, expires, shelf }) = change.content {
        changed.extend([
            ("body", Some(text(body))),
            ("expires", expires.map(number)),
            ("shelf", shelf.map(text)),
        ]);
    }
    match change.hold {
        HoldChange::Keep => {}
        HoldChange::Set(hold) => {
            changed.extend([("holder", Some(text(hold.holder))), ("held_until", Some(number(hold.until_ms)))])
        }
        HoldChange::Clear => changed.extend([("holder", None), ("held_until", None)]),
    }
    let (mut set, mut remove) = (Vec::new(), Vec::new());
    for (name, value) in changed {
        match value {
            Some(value) => {
                set.push(format!("{name} = :{name}"));
                values.insert(format!(":{name}"), value);
            }
            None => remove.push(name),
        }
    }
    let remove_keyword = if remove.is_empty() { "" } else { " REMOVE " };
    format!("SET {}{remove_keyword}{}", set.join(", "), remove.join(", "))
}

fn condition_expression(condition: Condition, values: &mut Attributes) -> Option<String> {
    let (expression, expected) = match condition {
        Condition::Always => return None,
        Condition::Absent => {
            ("attribute_not_exists(body) OR expires <= :expected", number(clock::now_secs()))
        }
        Condition::Stamp(stamp) => ("stamp = :expected", text(stamp)),
        Condition::FreeAt(now_ms) => {
            ("attribute_not_exists(holder) OR held_until <= :expected", number(now_ms))
        }
        Condition::HeldBy(holder) => ("holder = :expected", text(holder)),
    };
    values.insert(":expected".into(), expected);
    Some(expression.into())
}

fn key_attributes(key: &Key) -> Attributes {
    HashMap::from([("pk".into(), text(&key.partition)), ("sk".into(), text(&key.sort))])
}

fn text(value: impl Into<String>) -> AttributeValue {
    AttributeValue::S(value.into())
}

fn number(value: u64) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

fn failed(
    error: aws_sdk_dynamodb::error::SdkError<impl aws_sdk_dynamodb::error::ProvideErrorMetadata>,
) -> Error {
    Error::records(explain("DynamoDB", &error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aws::emulator::Emulator;
    use aws_sdk_dynamodb::types::{
        AttributeDefinition, BillingMode, GlobalSecondaryIndex, KeySchemaElement, KeyType, Projection,
        ProjectionType,
    };
    use std::sync::Arc;

    async fn create_table(store: &DynamoDb) {
        let attribute = |name: &str| {
            AttributeDefinition::builder().attribute_name(name).attribute_type("S".into()).build().unwrap()
        };
        let schema = |hash: &str, range: &str| {
            let element = |(name, kind)| {
                KeySchemaElement::builder().attribute_name(name).key_type(kind).build().unwrap()
            };
            Some([(hash, KeyType::Hash), (range, KeyType::Range)].map(element).to_vec())
        };
        let keys_only = Projection::builder().projection_type(ProjectionType::KeysOnly).build();
        let index = GlobalSecondaryIndex::builder()
            .index_name(SHELVES)
            .set_key_schema(schema("shelf", "pk"))
            .projection(keys_only);
        let table =
            store.client.create_table().table_name(&store.table).billing_mode(BillingMode::PayPerRequest);
        let table = table.set_attribute_definitions(Some(["pk", "sk", "shelf"].map(attribute).to_vec()));
        table
            .set_key_schema(schema("pk", "sk"))
            .global_secondary_indexes(index.build().unwrap())
            .send()
            .await
            .unwrap();
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn keeps_the_contract() {
        let emulator = Emulator::start("ministack").await;
        let store = Arc::new(DynamoDb::new(&emulator.sdk, "records".into()));
        create_table(&store).await;
        super::super::contract::check(store.clone()).await;

        let twice = [Key::new("paged", "a0"), Key::new("paged", "a0")];
        assert_eq!(store.get_many(&twice).await.unwrap().len(), 1);
        let after = async |cursor: String| store.query("paged", Span::new("b", 10).after(Some(cursor))).await;
        assert_eq!(after("a".into()).await.unwrap().items.len(), 5);
        assert!(after("z".into()).await.unwrap().items.is_empty());
        assert_eq!(after("b".repeat(2000)).await.unwrap_err().status(), 400);
    }
}
