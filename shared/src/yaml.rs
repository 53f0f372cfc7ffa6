//! YAML documents as JSON values.

use serde_json::Value;

/// Errors give the line but not its text, which may hold a credential. The parser's own budgets refuse alias bombs.
pub fn parse(yaml: &[u8]) -> Result<Value, String> {
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_slice_with_options(yaml, options).map_err(|error| error.to_string())
}
