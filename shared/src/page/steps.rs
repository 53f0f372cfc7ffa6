//! What a flow asks of the page between its steps.

use super::Page;
use serde::Serialize;

/// The page fields that are about one step, and would mislead at the end of a run.
#[derive(Serialize)]
pub struct StepNews {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched: Option<u32>,
}

impl Page {
    /// For a run whose last step returns what the caller wanted to see of the page.
    pub fn forgo_head(&mut self) {
        self.owes_head = false;
    }

    pub fn take_step_news(&mut self) -> StepNews {
        StepNews { status: self.news.status.take(), matched: self.news.matched.take() }
    }
}
