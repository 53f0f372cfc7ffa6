//! Puts a parameter's value into a URL or a selector so that it stays a value, whatever it holds.

use crate::text::encode_segment;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Plain,
    Url,
    /// CSS, `role=` and a quoted `text=`, whose strings escape with a backslash.
    Selector,
    /// XPath 1.0 strings have no escapes.
    XPath,
}

impl Context {
    pub fn of(key: &str, template: &str) -> Self {
        let is_xpath =
            template.starts_with("xpath=") || template.trim_start_matches(['(', '.']).starts_with('/');
        let is_bare_text = template.strip_prefix("text=").is_some_and(|text| !text.starts_with(['"', '\'']));
        match key {
            "url" => Self::Url,
            "xpath" => Self::XPath,
            "selector" | "to" if is_xpath => Self::XPath,
            "selector" | "to" | "css" if !is_bare_text => Self::Selector,
            _ => Self::Plain,
        }
    }
}

/// How far the template's own text has got in a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UrlPart {
    Origin,
    Path,
    QueryName,
    QueryValue,
    Fragment,
}

struct OpenString {
    quote: char,
    /// Its text so far, from the opening quote on.
    text: String,
    needs_concat: bool,
}

pub struct Writer {
    context: Context,
    text: String,
    url_part: UrlPart,
    string: Option<OpenString>,
    is_escaped: bool,
}

impl Writer {
    pub fn new(context: Context) -> Self {
        Self { context, text: String::new(), url_part: UrlPart::Origin, string: None, is_escaped: false }
    }

    pub fn literal(&mut self, literal: &str) {
        match self.context {
            Context::Plain => self.text.push_str(literal),
            Context::Url => {
                self.url_part = literal.replace("://", "").chars().fold(self.url_part, next_url_part);
                self.text.push_str(literal);
            }
            Context::Selector | Context::XPath => literal.chars().for_each(|each| self.in_selector(each)),
        }
    }

    pub fn value(&mut self, value: &str) {
        match (&mut self.string, self.url_part) {
            (Some(OpenString { quote, text, needs_concat }), _) if self.context == Context::XPath => {
                let other = if *quote == '"' { '\'' } else { '"' };
                *needs_concat |= value.contains(*quote);
                text.push_str(&value.replace(*quote, &format!("{quote},{other}{quote}{other},{quote}")));
            }
            (Some(OpenString { quote, text, .. }), _) => {
                text.push_str(&value.replace('\\', r"\\").replace(*quote, &format!(r"\{quote}")));
            }
            (None, UrlPart::Path) => self.text.push_str(&value.replace('?', "%3F").replace('#', "%23")),
            (None, UrlPart::QueryValue) => self.text.push_str(&encode_segment(value)),
            (None, _) => self.text.push_str(value),
        }
    }

    pub fn finish(mut self) -> String {
        self.text.extend(self.string.map(|unclosed| unclosed.text));
        self.text
    }

    fn in_selector(&mut self, character: char) {
        let was_escaped = self.is_escaped;
        self.is_escaped = !was_escaped && character == '\\' && self.context == Context::Selector;
        match &mut self.string {
            None if !was_escaped && matches!(character, '"' | '\'') => {
                self.string =
                    Some(OpenString { quote: character, text: character.into(), needs_concat: false });
            }
            None => self.text.push(character),
            Some(open) => {
                open.text.push(character);
                if !was_escaped && character == open.quote {
                    let (before, after) = if open.needs_concat { ("concat(", ")") } else { ("", "") };
                    self.text.extend([before, &open.text, after]);
                    self.string = None;
                }
            }
        }
    }
}

fn next_url_part(part: UrlPart, character: char) -> UrlPart {
    match (part, character) {
        (UrlPart::Origin, '/') => UrlPart::Path,
        // A fragment that is a route has a query of its own.
        (UrlPart::Origin | UrlPart::Path | UrlPart::Fragment, '?') | (UrlPart::QueryValue, '&') => {
            UrlPart::QueryName
        }
        (UrlPart::QueryName, '=') => UrlPart::QueryValue,
        (_, '#') => UrlPart::Fragment,
        _ => part,
    }
}
