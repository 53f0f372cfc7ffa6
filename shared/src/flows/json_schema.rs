//! The JSON Schema of a flow, with a case for each page tool, derived from the tools' declarations.

use super::{MAX_STEPS, NOT_TEMPLATES, flow, page_tools, step};
use crate::schema::{self, Object};
use serde_json::{Value, json};

pub fn document() -> Value {
    let mut step = closed(schema::of_input::<step::Fields>());
    step["properties"]["tool"] = json!({"enum": page_tools().map(|(tool, _)| tool.name).collect::<Vec<_>>()});
    step["allOf"] = page_tools()
        .map(|(tool, _)| {
            let case = json!({"properties": {"tool": {"const": tool.name}}});
            json!({"if": case, "then": {"properties": {"args": arguments(tool.input_schema())}}})
        })
        .collect();

    let mut flow = closed(schema::of_input::<flow::Fields>());
    flow["properties"]["steps"] =
        json!({"type": "array", "minItems": 1, "maxItems": MAX_STEPS, "items": step});
    flow["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    flow["$defs"] = json!({
        "parameter": {"type": "string", "pattern": r"\$\{[^}]+\}"},
        "selector": {"type": ["string", "object"], "properties": {"css": {"type": "string"}, "xpath": {"type": "string"}}},
    });
    flow
}

fn arguments(input: &Object) -> Value {
    let mut arguments = closed(input.clone());
    for (name, property) in schema::properties(input) {
        let is_any_text =
            property.get("type").is_some_and(|kind| kind == "string") && !property.contains_key("enum");
        if super::SELECTORS.contains(&name.as_str()) {
            arguments["properties"][name] = json!({"$ref": "#/$defs/selector"});
        } else if !is_any_text && !NOT_TEMPLATES.contains(&name.as_str()) {
            arguments["properties"][name] = json!({"anyOf": [property, {"$ref": "#/$defs/parameter"}]});
        }
    }
    arguments
}

fn closed(mut schema: Object) -> Value {
    schema.insert("additionalProperties".into(), false.into());
    schema.into()
}
