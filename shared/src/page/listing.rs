//! Outlines: each document lists its own elements, and here they become one list, cut to a budget.

use super::{
    Page, Sought,
    frames::{FRAME_PATIENCE, if_frame_answers},
    locate::Effect,
    sandbox::Answer,
};
use crate::{bidi::context::ContextId, error::Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::VecDeque, fmt};

/// In tokens. Each leaves room for the fields around it.
const HEAD_BUDGET: usize = 380;
const CHANGES_BUDGET: usize = 135;
const OUTLINE_BUDGET: std::ops::RangeInclusive<usize> = 1_800..=8_000;
const BUDGET_PER_ROW: usize = 36;
/// What an element costs as JSON, over what it costs as a line.
const JSON_OVERHEAD: usize = 9;
const MAX_FRAMES: usize = 30;
const HEAD_ROWS: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Element {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#ref: Option<String>,
    role: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    /// A select's first options.
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<Vec<String>>,
    /// Nearby text, where the name does not tell it from others.
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<String>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    tokens: usize,
    /// Such as `checked`, `expanded` and `disabled`.
    #[serde(flatten)]
    #[schemars(with = "std::collections::BTreeMap<String, Value>")]
    state: IndexMap<String, Value>,
}

/// Text from the page is quoted as JSON, so it cannot pass for another line.
impl fmt::Display for Element {
    fn fmt(&self, line: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<String> = self.r#ref.iter().chain([&self.role]).cloned().collect();
        words.extend((!self.name.is_empty()).then(|| json!(self.name).to_string()));
        words.extend(self.value.as_ref().map(|value| format!("value={}", json!(value))));
        words.extend(self.state.iter().map(|(name, state)| match (name.as_str(), state) {
            (_, Value::String(word)) => word.clone(),
            ("checked", Value::Bool(false)) => "unchecked".into(),
            ("expanded", Value::Bool(false)) => "collapsed".into(),
            _ => name.clone(),
        }));
        words.extend(self.options.as_ref().map(|options| format!("options={}", json!(options))));
        words.extend(self.near.as_ref().map(|near| format!("near {}", json!(near))));
        line.write_str(&words.join(" "))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Query {
    pub text: Option<String>,
    pub interactive: bool,
    pub offset: usize,
    pub limit: usize,
}

pub struct Outline {
    pub elements: Vec<Element>,
    pub total: usize,
}

/// One document's part. See `shared/page/src/sandbox/see/outline.ts`.
#[derive(Deserialize)]
pub(super) struct Listing {
    rows: Vec<Row>,
    skipped: usize,
    total: usize,
    matched: Option<u32>,
    #[serde(default)]
    partial: bool,
}

#[derive(Deserialize)]
struct Row {
    rank: u8,
    item: Option<Element>,
    frame: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Changes {
    lines: Vec<Change>,
    total: usize,
}

#[derive(Deserialize)]
struct Change {
    sign: char,
    item: Element,
}

enum Part {
    Element(Box<Element>),
    Frame(ContextId),
}

fn parts<T>(rows: Vec<Row>, answer: &Answer<T>, least_rank: u8) -> Vec<(u8, Part)> {
    let part = |row: Row| match row.item {
        Some(item) => Some(Part::Element(Box::new(item))),
        None => answer.window(row.frame?).map(Part::Frame),
    };
    rows.into_iter().filter_map(|row| Some((row.rank.max(least_rank), part(row)?))).collect()
}

/// How many of `costs` fit in `budget`. The first always does.
fn fitting(costs: impl Iterator<Item = usize>, budget: usize) -> usize {
    let totals = costs.scan(0, |spent, cost| {
        *spent += cost;
        Some(*spent)
    });
    totals.enumerate().take_while(|(index, spent)| *index == 0 || *spent <= budget).count()
}

fn account(
    lines: impl Iterator<Item = (String, usize)> + Clone,
    total: Option<usize>,
    budget: usize,
) -> String {
    let count = fitting(lines.clone().map(|(_, tokens)| tokens), budget);
    let rest = total.map_or(Some("… more".into()), |total| {
        (total > count).then(|| format!("… {} more", total - count))
    });
    lines.take(count).map(|(line, _)| line).chain(rest).collect::<Vec<_>>().join("\n")
}

impl Changes {
    pub fn merge(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        Self { total: self.total + other.total, ..self }
    }

    pub fn account(&self) -> String {
        let lines =
            self.lines.iter().map(|Change { sign, item }| (format!("{sign} {item}"), item.tokens + 1));
        account(lines, Some(self.total), CHANGES_BUDGET)
    }
}

impl Page {
    pub async fn outline(&mut self, sought: &Sought, query: &Query) -> Result<Outline> {
        let (_, mut answer) =
            self.on_element::<Listing>(sought, Effect::None, "outline", json!(query)).await?;
        self.news.matched = answer.value.matched;
        let rows = std::mem::take(&mut answer.value.rows);
        let from_start = Query { offset: 0, limit: query.offset + query.limit, ..query.clone() };
        let whole = self.with_frames(parts(rows, &answer, 0), answer.value.total, &from_start).await?;
        let skip = query.offset.saturating_sub(answer.value.skipped);
        let mut elements: Vec<Element> = whole.elements.into_iter().skip(skip).take(query.limit).collect();
        let budget = (query.limit * BUDGET_PER_ROW).clamp(*OUTLINE_BUDGET.start(), *OUTLINE_BUDGET.end());
        elements.truncate(fitting(elements.iter().map(|element| element.tokens + JSON_OVERHEAD), budget));
        Ok(Outline { elements, total: whole.total })
    }

    /// The head of a new page's outline, as lines.
    pub(super) async fn head<T>(&mut self, listing: Listing, answer: &Answer<T>) -> Result<String> {
        let query = Query { text: None, interactive: true, offset: 0, limit: HEAD_ROWS };
        let whole = self.with_frames(parts(listing.rows, answer, 0), listing.total, &query).await?;
        let lines = whole.elements.iter().map(|element| (element.to_string(), element.tokens));
        Ok(account(lines, (!listing.partial).then_some(whole.total), HEAD_BUDGET))
    }

    /// Puts each frame's own listing in its place. Nothing in a frame ranks ahead of the frame.
    async fn with_frames(
        &mut self,
        parts_of_top: Vec<(u8, Part)>,
        mut total: usize,
        query: &Query,
    ) -> Result<Outline> {
        let (mut queue, mut ranked, mut frames) = (VecDeque::from(parts_of_top), Vec::new(), 0..MAX_FRAMES);
        while let Some((rank, part)) = queue.pop_front() {
            match part {
                Part::Element(element) => ranked.push((rank, *element)),
                Part::Frame(frame) if frames.next().is_some() => {
                    let asked =
                        self.ask_within::<Listing>(FRAME_PATIENCE, &frame, "outline", json!(query)).await;
                    let Some(mut answer) = if_frame_answers(asked)? else { continue };
                    total += answer.value.total;
                    for inner in
                        parts(std::mem::take(&mut answer.value.rows), &answer, rank).into_iter().rev()
                    {
                        queue.push_front(inner);
                    }
                }
                Part::Frame(_) => {}
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(Outline { elements: ranked.into_iter().map(|(_, element)| element).collect(), total })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn element(fields: Value) -> Element {
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn an_element_is_one_line_and_flat_json() {
        let fields = json!({"ref": "e3", "role": "checkbox", "name": "Tea", "near": "Drinks", "checked": false, "disabled": true});
        let mut sent = fields.clone();
        sent["tokens"] = 9.into();
        assert_eq!(
            element(sent.clone()).to_string(),
            r#"e3 checkbox "Tea" unchecked disabled near "Drinks""#
        );
        assert_eq!(json!(element(sent)), fields);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn text_from_the_page_never_starts_a_line(text in "(?s).{0,20}\n.{0,20}") {
            let line = element(json!({"role": "a", "name": text, "value": text, "near": text, "options": [text], "tokens": 1}));
            prop_assert_eq!(line.to_string().lines().count(), 1);
        }

        #[test]
        fn a_cut_keeps_to_its_budget_and_makes_progress(costs in prop::collection::vec(1..200usize, 1..30), budget in 0..500usize) {
            let count = fitting(costs.iter().copied(), budget);
            prop_assert!(count == 1 || count > 1 && costs[..count].iter().sum::<usize>() <= budget);
            prop_assert!(count == costs.len() || costs[..=count].iter().sum::<usize>() > budget);
        }
    }
}
