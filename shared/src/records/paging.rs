//! Listings that come in pages, for records and blobs alike.

use crate::error::Result;

/// The most that S3 gives at once.
const FULL_PAGE: usize = 1000;

/// Where a listing starts, and how much of it to give.
#[derive(Debug, Clone, Default)]
pub struct Span {
    pub prefix: String,
    /// The `next` of the page before.
    pub after: Option<String>,
    pub limit: usize,
}

impl Span {
    pub fn new(prefix: impl Into<String>, limit: usize) -> Self {
        Self { prefix: prefix.into(), after: None, limit }
    }

    pub fn after(self, after: Option<String>) -> Self {
        Self { after, ..self }
    }
}

/// A page may be short, or empty, and still have a `next`.
#[derive(Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}

impl<T> Paged<T> {
    /// The items of every page under a prefix.
    pub async fn all<F>(prefix: &str, read_page: impl Fn(Span) -> F) -> Result<Vec<T>>
    where
        F: Future<Output = Result<Self>>,
    {
        let (mut items, mut after) = (Vec::new(), None);
        loop {
            let page = read_page(Span::new(prefix, FULL_PAGE).after(after)).await?;
            items.extend(page.items);
            after = page.next;
            if after.is_none() {
                return Ok(items);
            }
        }
    }
}
