//! The parameters that a flow declares, and the values that a run gives them.

use super::{Place, Problems, rules, template};
use crate::{
    schema::{self, Object},
    text::{head, nearest},
};

const MAX_PARAMETERS: usize = 100;

/// A JSON Schema of type object.
#[derive(Debug, Default)]
pub struct Parameters(Object);

impl Parameters {
    pub(super) fn read(schema: Object, problems: &mut Problems) -> Self {
        let place = Place::default().at("parameters");
        rules::check_schema(&schema.clone().into(), &place, problems);
        if schema.get("type").is_some_and(|kind| kind != "object") {
            problems.add(&place.at("type"), "parameters.type must be object");
        }
        let parameters = Self(schema);
        if parameters.names().count() > MAX_PARAMETERS {
            problems.add(&place, format!("parameters has over {MAX_PARAMETERS} properties"));
            return Self::default();
        }
        for name in parameters.names().filter(|name| !template::is_name(name) || name.len() > 64) {
            let rule = "must be 1 to 64 letters, digits, _ or -, starting with a letter or _";
            problems.add(
                &place.at("properties").at(name),
                format!("the parameter name {} {rule}", head(name, 64)),
            );
        }
        let required = parameters.0.get("required").map(template::texts).unwrap_or_default();
        for name in required.into_iter().filter(|name| !parameters.declares(name)) {
            let message =
                format!("parameters.required names {}, which is not under properties", head(name, 64));
            problems.add(&place.at("required"), message);
        }
        parameters
    }

    fn properties(&self) -> Option<&Object> {
        self.0.get("properties")?.as_object()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.properties().into_iter().flat_map(|properties| properties.keys().map(String::as_str))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.properties().is_some_and(|properties| properties.contains_key(name))
    }

    /// Its value must not be stored.
    pub fn is_password(&self, name: &str) -> bool {
        let property = self.properties().and_then(|properties| properties.get(name));
        property.is_some_and(|property| property["writeOnly"] == true || property["format"] == "password")
    }

    /// The given values in their declared types, with the defaults. Messages never quote a value.
    pub fn bind(&self, mut given: Object, problems: &mut Problems) -> Object {
        let (place, mut bound) = (Place::default(), Object::new());
        for (name, rule) in self.properties().into_iter().flatten() {
            let value = given.swap_remove(name).filter(|value| !value.is_null());
            match value.map(|value| rules::conform(value, rule, &format!("params.{name}"))) {
                Some(Ok(value)) => drop(bound.insert(name.clone(), value)),
                Some(Err(message)) => problems.add(&place, message),
                None => match rule.get("default") {
                    Some(default) => drop(bound.insert(name.clone(), rules::coerce(default.clone(), rule))),
                    None if schema::is_required(&self.0, name) => {
                        problems.add(&place, format!("params.{name} is required"));
                    }
                    None => {}
                },
            }
        }
        for name in given.keys().take(MAX_PARAMETERS) {
            let advice = match nearest(name, self.names()) {
                Some(meant) => format!("did you mean params.{meant}?"),
                None if self.names().next().is_none() => "this flow takes none".into(),
                None => format!("this flow takes {}", self.names().collect::<Vec<_>>().join(", ")),
            };
            problems.add(&place, format!("params.{} is unknown: {advice}", head(name, 64)));
        }
        bound
    }
}
