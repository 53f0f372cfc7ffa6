//! What the page can do wrong, or a caller can ask of it in vain. Each is a 400.

#[derive(Debug, thiserror::Error)]
pub enum PageFault {
    #[error("the page could not be loaded: {0}")]
    Unreachable(String),
}

impl PageFault {
    pub(super) fn code(&self) -> &'static str {
        match self {
            Self::Unreachable(_) => "site_unreachable",
        }
    }
}
