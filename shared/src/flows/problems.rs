//! Everything that is wrong with a flow, each with its place.

use crate::{
    error::{Error, Result},
    loose,
    schema::{self, Object},
};
use serde::Serialize;
use std::fmt;

/// More than this would not fit an error, and is not a flow with a few mistakes.
const MAX_LISTED: usize = 40;
/// Looking further would let a large document of nothing but mistakes cost much time.
const MAX_KEPT: usize = 500;

/// The keys and list positions that lead to a value in the document.
#[derive(Debug, Clone, Default)]
pub struct Place(pub Vec<String>);

impl Place {
    pub fn at(&self, key: impl ToString) -> Self {
        Self([self.0.as_slice(), &[key.to_string()]].concat())
    }

    pub fn of_step(index: usize) -> Self {
        Self::default().at("steps").at(index)
    }

    fn step(&self) -> Option<usize> {
        match self.0.as_slice() {
            [steps, index, ..] if steps == "steps" => index.parse().ok().map(|index: usize| index + 1),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Problem {
    /// Known when the flow came as YAML.
    pub line: Option<u64>,
    /// Counts from 1, as a run's report does.
    pub step: Option<usize>,
    pub message: String,
    #[serde(skip)]
    pub place: Place,
}

#[derive(Debug, Default, Serialize)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn add(&mut self, place: &Place, message: impl Into<String>) {
        if self.is_full() {
            return;
        }
        self.0.push(Problem {
            line: None,
            step: place.step(),
            message: message.into(),
            place: place.clone(),
        });
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_KEPT
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn or<T>(self, sound: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(sound) } else { Err(self) }
    }

    /// As [`loose::tighten`], but it goes on past a bad field, and gives the good ones.
    pub fn tighten(&mut self, fields: Object, schema: &Object, place: &Place, prefix: &str) -> Object {
        let mut any_subset = schema.clone();
        any_subset.shift_remove("required");
        let (mut tight, mut refused) = (Object::new(), Vec::new());
        for (name, value) in fields {
            if self.is_full() {
                break;
            }
            match loose::tighten(Object::from_iter([(name.clone(), value)]), &any_subset, prefix) {
                Ok(field) => tight.extend(field),
                Err(message) => {
                    self.add(&place.at(&name), message);
                    refused.push(name);
                }
            }
        }
        for (name, _) in schema::properties(schema) {
            if schema::is_required(schema, name) && !tight.contains_key(name) && !refused.contains(name) {
                self.add(place, format!("{prefix}{name} is required"));
            }
        }
        tight
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let place: Vec<String> = line.into_iter().chain(self.step.map(|n| format!("step {n}"))).collect();
        let separator = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", place.join(", "), self.message)
    }
}

impl From<Problems> for Error {
    fn from(Problems(problems): Problems) -> Self {
        let mut lines: Vec<String> = problems.iter().take(MAX_LISTED).map(Problem::to_string).collect();
        if problems.len() > MAX_LISTED {
            lines.push(format!("and at least {} more", problems.len() - MAX_LISTED));
        }
        Self::InvalidFlow(lines.join("\n"))
    }
}
