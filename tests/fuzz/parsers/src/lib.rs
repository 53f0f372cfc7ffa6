//! What must hold for any input, beyond not panicking or hanging.

use serde_json::{Map, Value, from_value};
use shared::{
    bidi::input::KeyAction,
    flows::{Flow, template},
    page::{Chord, Selector},
};

/// The server's half, which tells the forms apart. selectors.ts tries the half that runs in the page.
pub fn selector(text: &str) {
    match from_value::<Selector>(text.into()) {
        Ok(selector) => assert!(selector.reference().is_none_or(|reference| text.contains(reference))),
        Err(_) => assert!(text.contains(['{', '(', '['])),
    }
}

pub fn key(text: &str) {
    match Chord::parse(text) {
        Ok(chord) => {
            let mut held = Vec::new();
            for action in chord.actions() {
                match action {
                    KeyAction::Down(key) => held.push(key),
                    KeyAction::Up(key) => assert_eq!(held.pop(), Some(key)),
                }
            }
            assert!(held.is_empty());
        }
        Err(refusal) => assert!(refusal.status() == 400 && refusal.to_string().len() < 500),
    }
}

/// The first line is the template, and the rest is the value of each of its parameters.
pub fn template(text: &str) {
    let (source, value) = text.split_once('\n').unwrap_or((text, ""));
    let names = template::names(source);
    let params: Map<String, Value> =
        names.iter().flatten().map(|name| (name.to_string(), value.into())).collect();
    for argument in ["text", "url", "selector", "css", "xpath"] {
        let fill = |source: &Value| template::Filler::new(&params).fill(argument, source);
        assert_eq!(fill(&source.into()).is_ok(), names.is_some());
        assert_eq!(fill(&template::escape(&source.into())), Ok(source.into()));
    }
}

pub fn flow(yaml: &str) {
    assert!(Flow::from_yaml(yaml).is_ok());
}
