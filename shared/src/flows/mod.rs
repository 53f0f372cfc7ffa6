//! Flows: documents of page tools that run in one call, with no model.

pub mod admin;
mod draft;
mod flow;
pub mod json_schema;
mod library;
mod offer;
mod parameters;
mod plan;
mod problems;
mod quoting;
mod report;
mod rules;
mod run;
mod source;
mod step;
pub mod template;
#[cfg(test)]
mod tests;
mod trail;

pub use draft::draft;
pub use flow::{About, Flow, Kept, MAX_STEPS};
pub use library::{Library, Listed, Namesake, check_name, in_effect, not_found};
pub use offer::{Offers, is_another_page};
pub use parameters::Parameters;
pub use plan::Plan;
pub use problems::{Place, Problem, Problems};
pub use report::{Detail, Report, StepReport};
pub use run::run;
pub use source::{MAX_BYTES, check_size, to_yaml};
pub use step::{NOT_TEMPLATES, SELECTORS, Step, page_tools};
pub use trail::{Done, Trail};
