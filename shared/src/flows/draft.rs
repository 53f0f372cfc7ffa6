//! Writes a workspace's last actions down as a flow.

use super::{Done, NOT_TEMPLATES, page_tools, template, trail::Withheld};
use crate::{
    error::{Error, Result},
    schema::{Object, to_object},
    workspace::history::Recorded,
};
use serde_json::{Value, json};
use url::Url;

/// `calls` is the history, oldest first.
pub fn draft(calls: Vec<Recorded>, last: usize) -> Result<Object> {
    let (mut actions, mut was_moved) = (Vec::new(), false);
    for call in calls {
        was_moved |= call.entry.tool == "open_session";
        for done in call.steps {
            if done.only_moved {
                was_moved = true;
            } else {
                actions.push((done, std::mem::take(&mut was_moved)));
            }
        }
    }
    let Some(skipped) = actions.len().checked_sub(last) else {
        let held = format!("this workspace's history holds only {} successful actions", actions.len());
        return Err(Error::invalid(format!("last is {last}, but {held}; reads are not counted")));
    };
    let mut draft = Draft::default();
    for (index, (done, was_moved)) in actions.into_iter().skip(skipped).enumerate() {
        draft
            .add(done, was_moved || index == 0)
            .map_err(|why| Error::invalid(format!("action {} {why}", index + 1)))?;
    }
    Ok(draft.finish())
}

/// The arguments of the `frame` steps that lead to a frame from the top.
type Scope = Vec<Object>;

/// Stands in for an argument that the history withheld.
struct Parameter {
    name: String,
    rule: Value,
    /// The selector that it was typed into.
    field: Option<Value>,
}

#[derive(Default)]
struct Draft {
    steps: Vec<Value>,
    parameters: Vec<Parameter>,
    start: Option<Url>,
    /// The page that the last action began on.
    page: String,
    /// Where the caller's own `frame` calls had put its selectors.
    chosen: Scope,
    /// Where the steps so far leave them.
    scope: Scope,
}

impl Draft {
    /// `needs_page` says that no earlier step leads to the page that this action began on.
    fn add(&mut self, done: Done, needs_page: bool) -> Result<(), String> {
        let mut args = self.template_of(&done)?;
        let loads_page = args.contains_key("url");
        let own_url = done.args.get("url").and_then(Value::as_str);
        if self.steps.is_empty() {
            self.start = Url::parse(own_url.unwrap_or(&done.from)).ok();
        }
        if loads_page || needs_page || done.tool == "tab" {
            self.chosen.clear();
        }
        let by_ref = |frames: &Vec<String>| frames.iter().map(|frame| switch_to(frame)).collect();
        let wanted: Scope = done.frames.as_ref().map_or_else(|| self.chosen.clone(), by_ref);
        let takes_url = page_tools().any(|(tool, action)| tool.name == done.tool && action.goes_to_url_first);
        if needs_page && !loads_page && !done.from.is_empty() {
            args.insert("url".into(), template::escape(&done.from.clone().into()));
        }
        // The page must be there before its frames are entered, and before a tool that cannot load one.
        let loads_apart = !wanted.is_empty() || (!takes_url && !loads_page);
        if loads_apart && let Some(url) = args.shift_remove("url") {
            self.push("navigate", to_object(json!({"url": url})));
            self.scope.clear();
        }
        let is_new_page = std::mem::replace(&mut self.page, done.from) != self.page;
        self.enter(wanted, is_new_page);
        if done.tool == "frame" {
            match args.get("action").and_then(Value::as_str) {
                Some("default") => self.scope.clear(),
                Some("parent") => drop(self.scope.pop()),
                _ => self.scope.push(args.clone()),
            }
            self.chosen = self.scope.clone();
        }
        self.push(&done.tool, args);
        Ok(())
    }

    /// The arguments that fill to the action's own.
    fn template_of(&mut self, done: &Done) -> Result<Object, String> {
        let mut args = done.args.clone();
        for (_, value) in args.iter_mut().filter(|(name, _)| !NOT_TEMPLATES.contains(&name.as_str())) {
            *value = template::escape(value);
        }
        for (argument, why) in &done.withheld {
            let name = self.parameter(argument, *why, done.args.get("selector"))?;
            args.insert(argument.clone(), format!("${{{name}}}").into());
        }
        Ok(args)
    }

    /// A new page may have taken the scope back to the top.
    fn enter(&mut self, wanted: Scope, is_new_page: bool) {
        if !self.scope.is_empty()
            && (is_new_page && wanted != self.chosen || !wanted.starts_with(&self.scope))
        {
            self.push("frame", to_object(json!({"action": "default"})));
            self.scope.clear();
        }
        for switch in wanted.iter().skip(self.scope.len()) {
            self.push("frame", switch.clone());
        }
        self.scope = wanted;
    }

    /// The parameter's name for an argument that was not stored. One field gets one parameter, however often it was typed in.
    fn parameter(
        &mut self,
        argument: &str,
        why: Withheld,
        selector: Option<&Value>,
    ) -> Result<String, String> {
        if why == Withheld::NotPortable || NOT_TEMPLATES.contains(&argument) {
            return Err(format!(
                "cannot be saved from the history, which does not hold its {argument}: pass steps instead"
            ));
        }
        let is_password = why == Withheld::Password;
        let stem = if is_password && argument == "text" { "password" } else { argument };
        let namesakes: Vec<_> = self.parameters.iter().filter(|known| known.name.starts_with(stem)).collect();
        if stem == "password"
            && selector.is_some()
            && let Some(known) = namesakes.iter().find(|known| known.field.as_ref() == selector)
        {
            return Ok(known.name.clone());
        }
        let name = if namesakes.is_empty() { stem.into() } else { format!("{stem}_{}", namesakes.len() + 1) };
        let rule = if is_password {
            json!({"type": "string", "writeOnly": true})
        } else {
            json!({"type": "string"})
        };
        self.parameters.push(Parameter { name: name.clone(), rule, field: selector.cloned() });
        Ok(name)
    }

    fn push(&mut self, tool: &str, args: Object) {
        self.steps.push(json!({"tool": tool, "args": args}));
    }

    fn finish(mut self) -> Object {
        self.enter(self.chosen.clone(), false);
        let mut document = Object::new();
        if let Some(start) = self.start.filter(Url::has_host) {
            document.insert("sites".into(), json!([start.host_str()]));
            document.insert("paths".into(), json!([start.path()]));
        }
        if !self.parameters.is_empty() {
            let properties: Object = self.parameters.into_iter().map(|each| (each.name, each.rule)).collect();
            let required = Vec::from_iter(properties.keys());
            document.insert(
                "parameters".into(),
                json!({"type": "object", "required": required, "properties": properties}),
            );
        }
        document.insert("steps".into(), self.steps.into());
        document
    }
}

fn switch_to(frame: &str) -> Object {
    to_object(json!({"action": "switch", "selector": template::escape(&frame.into())}))
}
