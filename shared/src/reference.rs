//! The contract, as snapshots, and the parts of the docs that are generated from the code. `make snapshots` rewrites both.

use crate::{
    config::Config,
    http::openapi,
    mcp, resources,
    schema::{self, Object},
    tools::{self, Declaration, Handler},
};
use serde_json::{Value, json};
use std::{fmt::Write, fs, path::Path};

const START: &str = "<!-- generated: `make snapshots` rewrites everything below -->\n";

fn check_generated(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page);
    let current = fs::read_to_string(&path).unwrap();
    let expected = format!("{}{START}\n{generated}", current.split_once(START).unwrap().0);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(path, expected).unwrap();
    } else {
        assert!(current == expected, "docs/{page} is out of date: run `make snapshots`");
    }
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}

fn kind(schema: &Object) -> String {
    if let Some(choices) = schema.get("enum").and_then(Value::as_array) {
        return choices
            .iter()
            .filter_map(Value::as_str)
            .map(|choice| format!("`{choice}`"))
            .collect::<Vec<_>>()
            .join(", ");
    }
    let name = schema.get("type").and_then(Value::as_str).unwrap_or("any");
    match (schema.get("minimum"), schema.get("maximum")) {
        (Some(least), Some(most)) => format!("{name}, {least} to {most}"),
        (None, Some(most)) => format!("{name}, at most {most}"),
        _ => name.into(),
    }
}

fn tool_section(tool: &Declaration, page_fields: &[String]) -> Result<String, std::fmt::Error> {
    let mut text = format!("### `{}`\n\n{}\n\n", tool.name, tool.description);
    if schema::properties(tool.input_schema()).next().is_some() {
        writeln!(text, "| Argument | Takes |\n|---|---|")?;
        for (name, schema) in schema::properties(tool.input_schema()) {
            let required = if schema::is_required(tool.input_schema(), name) { " (required)" } else { "" };
            let note =
                schema.get("description").and_then(Value::as_str).map(|note| format!(": {}", cell(note)));
            writeln!(text, "| `{name}`{required} | {}{} |", kind(schema), note.unwrap_or_default())?;
        }
        writeln!(text)?;
    }
    for route in &tool.routes {
        writeln!(text, "- Route: `{} {}`", route.method, route.path)?;
    }
    let on_page = matches!(tool.handler, Handler::Page(_));
    let own = result_fields(tool).into_iter().filter(|name| !(on_page && page_fields.contains(name)));
    let mut fields: Vec<String> = own.map(|name| format!("`{name}`")).collect();
    fields.extend(on_page.then(|| "the page fields".into()));
    if !fields.is_empty() {
        writeln!(text, "- Result: {}", fields.join(", "))?;
    }
    Ok(format!("{}\n\n", text.trim_end()))
}

fn result_fields(tool: &Declaration) -> Vec<String> {
    schema::properties(&(tool.output_schema)()).map(|(name, _)| name.clone()).collect()
}

#[test]
fn the_tool_reference_is_current() {
    let mut page_tools =
        tools::all().iter().filter(|tool| matches!(tool.handler, Handler::Page(_))).map(result_fields);
    let mut page_fields = page_tools.next().unwrap();
    page_tools.for_each(|fields| page_fields.retain(|name| fields.contains(name)));

    let mut text = format!("The page fields are `{}`.\n\n## Tools\n\n", page_fields.join("`, `"));
    text.extend(tools::all().iter().map(|tool| tool_section(tool, &page_fields).unwrap()));
    text.push_str("## Resources\n\n| URI | `GET` | Holds |\n|---|---|---|\n");
    for resource in resources::all() {
        writeln!(
            text,
            "| `{}` | `{}` | {} |",
            resource.template(),
            resource.route,
            cell(resource.description)
        )
        .unwrap();
    }
    check_generated("tools.md", &text);
}

#[test]
fn the_configuration_reference_is_current() {
    let mut text = "| Key | Default | Meaning |\n|---|---|---|\n".to_owned();
    for (key, default, _) in Config::default().describe() {
        let is_unset = [Value::Null, json!([]), json!({})].contains(&default);
        let default =
            if is_unset { String::new() } else { format!("`{}`", default.to_string().trim_matches('"')) };
        writeln!(text, "| `{}` | {default} | {} |", key.name, cell(key.help())).unwrap();
    }
    check_generated("configuration.md", &text);
}

#[test]
fn tools_list() {
    let list = serde_json::to_string_pretty(&mcp::tool_list()).unwrap();
    // Clients refuse these, and an array that does not say what it holds.
    assert!(!["$ref", "oneOf", "anyOf"].iter().any(|keyword| list.contains(keyword)));
    assert_eq!(list.matches(r#""type": "array""#).count(), list.matches(r#""items""#).count());
    insta::assert_snapshot!(list);
}

#[test]
fn openapi_document() {
    let mut document = openapi::document("/");
    document["info"]["version"] = "<version>".into();
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .iter()
            .map(move |(method, operation)| format!("{method} {path} {operation}\n"))
    });
    let operations: String = operations.collect();
    document["paths"] = json!({});
    insta::assert_snapshot!(format!("{document:#}\n{operations}"));
}
