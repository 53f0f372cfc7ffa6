//! JSON Schemas as MCP clients accept them: inline, with no `$ref`, and nothing that costs tokens for no gain.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// The schema of what `T` is read from. Null is left out, since it means "unset" for every argument.
pub fn of_input<T: JsonSchema>() -> Object {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().with_transform(RecursiveTransform(trim)));
    schema.entry("properties").or_insert_with(|| Object::new().into());
    schema
}

/// The schema of what `T` is written as.
pub fn of_output<T: JsonSchema>() -> Object {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

pub fn properties(schema: &Object) -> impl Iterator<Item = (&String, &Object)> {
    let properties = schema.get("properties").and_then(Value::as_object);
    properties.into_iter().flatten().filter_map(|(name, property)| Some((name, property.as_object()?)))
}

pub fn is_required(schema: &Object, name: &str) -> bool {
    schema
        .get("required")
        .and_then(Value::as_array)
        .is_some_and(|names| names.iter().any(|each| each == name))
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Object {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = to_object(settings.into_generator().into_root_schema_for::<T>().to_value());
    schema.shift_remove("title");
    schema.shift_remove("description");
    schema
}

pub fn to_object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

fn trim(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| match key.as_str() {
        "format" => false,
        "default" => !value.is_null(),
        "minimum" => *value != 0,
        "additionalProperties" => !value.is_boolean(),
        _ => true,
    });
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            schema["type"] = only.clone();
        }
    }
}
