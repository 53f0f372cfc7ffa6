//! A flow as YAML text, read so that each value still knows its line and its spelling.

use super::{Flow, Kept, Place, Problem, Problems};
use crate::{
    error::{Error, Result},
    schema::Object,
};
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::Spanned;
use std::fmt;

pub const MAX_BYTES: usize = 256 << 10;
/// Both are counted after aliases have been expanded.
const MAX_NODES: usize = 20_000;
const MAX_EXPANDED_BYTES: usize = 1 << 20;
/// The parser recurses, with large frames.
const MAX_DEPTH: usize = 16;
/// Under these keys a value may be typed into a page, where `007` or `1.50` must not become `7` or `1.5`.
const KEEPS_SPELLING: [&str; 4] = ["args", "default", "enum", "const"];

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::TooLarge(format!("the flow is over {} KiB", MAX_BYTES >> 10)));
    }
    Ok(())
}

pub fn to_yaml(document: &Object) -> Result<String> {
    serde_saphyr::to_string(document).map_err(Error::internal)
}

impl Flow {
    /// The outer error is for a text too large to look at.
    pub fn from_yaml(yaml: &str) -> Result<Result<Self, Problems>> {
        check_size(yaml.len())?;
        let yaml = yaml.trim_start_matches('\u{feff}');
        let root = match parse(yaml) {
            Ok(root) => root,
            Err(error) => return Ok(Err(Problems(vec![syntax_problem(&error, yaml)]))),
        };
        let mut problems = Problems::default();
        let flow = match to_value(&root, yaml, false) {
            Value::Object(document) => {
                find_commented_selectors(&document, &mut problems);
                Self::read(document, Kept::Saved, &mut problems)
            }
            _ => {
                problems.add(&Place::default(), "a flow is a mapping with a list under steps");
                Self::default()
            }
        };
        for problem in &mut problems.0 {
            problem.line = Some(line_of(&root, &problem.place.0).max(1));
        }
        problems.0.sort_by_key(|problem| problem.line);
        Ok(problems.or(flow))
    }
}

fn parse(yaml: &str) -> Result<Spanned<Node>, serde_saphyr::Error> {
    let budget = serde_saphyr::budget! {
        max_nodes: MAX_NODES, max_depth: MAX_DEPTH, max_total_scalar_bytes: MAX_EXPANDED_BYTES, enforce_alias_anchor_ratio: false
    };
    let options = serde_saphyr::options! {
        with_snippet: false, strict_booleans: true, non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString, budget: budget
    };
    serde_saphyr::from_str_with_options(yaml, options)
}

fn syntax_problem(error: &serde_saphyr::Error, yaml: &str) -> Problem {
    let line = error.location().map(|location| location.line());
    // The parser may notice a fault only on the line after it.
    let nearby: String =
        yaml.lines().skip(line.unwrap_or_default().saturating_sub(2) as usize).take(2).collect();
    let said = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let message = if error.to_string().contains("budget") || error.to_string().contains("limit exceeded") {
        format!(
            "the flow, with its aliases expanded, is over {MAX_NODES} values, 1 MiB or {MAX_DEPTH} levels"
        )
    } else if nearby.contains('\u{a0}') {
        format!("this is not YAML: {said}. There is a no-break space on this line or the one before")
    } else if nearby.contains(": ${") {
        format!("this is not YAML: {said}. Put quotes around a value that starts with ${{")
    } else {
        format!("this is not YAML: {said}")
    };
    Problem { line, step: None, message, place: Place::default() }
}

/// `selector: #id` is a comment in YAML, and `write` with no selector would type wherever the focus is.
fn find_commented_selectors(document: &Object, problems: &mut Problems) {
    let steps = document.get("steps").and_then(Value::as_array).into_iter().flatten();
    for (index, step) in steps.enumerate() {
        for name in super::SELECTORS.into_iter().filter(|name| step["args"].get(name) == Some(&Value::Null)) {
            let message = format!("args.{name} is empty: put quotes around a value that starts with #");
            problems.add(&Place::of_step(index).at("args").at(name), message);
        }
    }
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Spanned<Node>)>),
}

fn to_value(node: &Spanned<Node>, yaml: &str, keeps_spelling: bool) -> Value {
    match &node.value {
        Node::Scalar(scalar @ (Value::Number(_) | Value::Bool(_))) if keeps_spelling => {
            let (span, usual) = (node.defined.span(), scalar.to_string());
            let range = span.byte_offset().zip(span.byte_len());
            let spelled =
                range.and_then(|(start, length)| yaml.get(start as usize..(start + length) as usize));
            spelled.filter(|spelled| *spelled != usual).map_or(scalar.clone(), Value::from)
        }
        Node::Scalar(scalar) => scalar.clone(),
        Node::List(items) => items.iter().map(|item| to_value(item, yaml, keeps_spelling)).collect(),
        Node::Map(entries) => entries
            .iter()
            .map(|(Spanned { value: key, .. }, item)| {
                (key.clone(), to_value(item, yaml, keeps_spelling || KEEPS_SPELLING.contains(&key.as_str())))
            })
            .collect(),
    }
}

/// The line of the deepest part of `path` that is there.
fn line_of(root: &Spanned<Node>, path: &[String]) -> u64 {
    let (mut node, mut line) = (root, root.referenced.line());
    for key in path {
        let child = match &node.value {
            Node::List(items) => {
                key.parse().ok().and_then(|index: usize| items.get(index)).map(|item| (item.referenced, item))
            }
            Node::Map(entries) => entries
                .iter()
                .find(|(name, _)| name.value == *key)
                .map(|(name, item)| (name.referenced, item)),
            Node::Scalar(_) => None,
        };
        let Some((location, child)) = child else { break };
        (node, line) = (child, location.line());
    }
    line
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text, a number, a list or a mapping")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
