//! What a person does, as input to a tab.

use super::screen::Screen;
use crate::{
    bidi::{
        context::{ContextInfo, HandleUserPrompt},
        input::{KeyAction, PerformActions, Point, PointerAction, Source, WheelAction},
    },
    error::{Error, Result},
    page::{Chord, presses},
    webdriver::DriverError,
};
use serde::Deserialize;

const MAX_EVENTS: usize = 200;
/// A key takes about 1.5 ms, and CloudFront waits 30 s for a reply.
const MAX_CHARS: usize = 4000;
/// WebDriver reads these as keys: U+E003 is Backspace.
const KEY_CODES: std::ops::RangeInclusive<char> = '\u{E000}'..='\u{E05D}';

/// Positions are CSS pixels from the corner of the tab's view.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Input {
    Move(Point),
    Down { x: i32, y: i32, button: u8 },
    Up { x: i32, y: i32, button: u8 },
    Wheel { x: i32, y: i32, by_x: i32, by_y: i32 },
    Key { key: String },
    Text { text: String },
    Dialog { accept: bool, text: Option<String> },
}

pub enum Step {
    Act(Source),
    Answer { accept: bool, text: Option<String> },
}

/// Checks the whole batch, so that a bad one sends nothing.
pub fn steps(inputs: Vec<Input>) -> Result<Vec<Step>> {
    let chars = |input: &Input| if let Input::Text { text } = input { text.chars().count() } else { 0 };
    if inputs.len() > MAX_EVENTS || inputs.iter().map(chars).sum::<usize>() > MAX_CHARS {
        return Err(Error::TooLarge(format!(
            "at most {MAX_EVENTS} events and {MAX_CHARS} characters can be sent at once"
        )));
    }
    inputs.into_iter().map(step).collect()
}

fn step(input: Input) -> Result<Step> {
    let at = |x, y, action| Source::mouse(vec![PointerAction::Move(Point { x, y }), action]);
    Ok(Step::Act(match input {
        Input::Move(point) => Source::mouse(vec![PointerAction::Move(point)]),
        Input::Down { x, y, button } => at(x, y, PointerAction::Down { button }),
        Input::Up { x, y, button } => at(x, y, PointerAction::Up { button }),
        Input::Wheel { x, y, by_x, by_y } => Source::Wheel {
            id: "wheel",
            actions: [WheelAction::Scroll { x, y, delta_x: by_x, delta_y: by_y }],
        },
        Input::Key { key } => Source::keyboard(Chord::parse(&key)?.actions()),
        Input::Text { text } => Source::keyboard(keys_for(&text)?),
        Input::Dialog { accept, text } => return Ok(Step::Answer { accept, text }),
    }))
}

/// Keys, because they reach whichever frame has the focus. A pasted tab must not move the focus, nor the newline
/// after a copied password submit its form.
fn keys_for(text: &str) -> Result<Vec<KeyAction>> {
    let new_line = Chord::parse("Shift+Enter")?.actions();
    let mut keys = Vec::new();
    for each in text.trim_end_matches(['\r', '\n']).chars() {
        match each {
            '\n' => keys.extend(&new_line),
            '\t' => keys.extend(presses([' '])),
            _ if KEY_CODES.contains(&each) => {
                return Err(Error::invalid("the text holds a private-use character that cannot be typed"));
            }
            _ if each.is_control() => {}
            _ => keys.extend(presses([each])),
        }
    }
    Ok(keys)
}

impl Screen {
    /// In order. It stops at a dialog or when the tab closes, since the rest was meant for what was there before.
    pub async fn perform(&self, tab: &ContextInfo, steps: Vec<Step>) -> Result<(), DriverError> {
        let context = &tab.context;
        if matches!(steps.first(), Some(Step::Act(_))) {
            self.mend_popup(tab).await?;
        }
        for step in steps {
            let done = match step {
                Step::Answer { accept, text } => {
                    self.bidi.send(HandleUserPrompt { context, accept, user_text: text.as_deref() }).await
                }
                Step::Act(source) => tokio::select! {
                    done = self.bidi.send(PerformActions { context, actions: [source] }) => done,
                    () = self.dialog_opens() => return Ok(()),
                },
            };
            match done {
                Err(gone) if gone.is("no such frame") => return Ok(()),
                Err(fault) => return Err(fault),
                Ok(_) => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_pasted_line_neither_submits_nor_leaves_its_field() {
        assert_eq!(keys_for("a\tb\r\n").unwrap(), presses("a b".chars()));
    }

    #[test]
    fn too_much_at_once_is_refused() {
        let half = || Input::Text { text: "é".repeat(MAX_CHARS / 2 + 1) };
        assert!(steps(vec![half()]).is_ok());
        assert!(steps(vec![half(), half()]).is_err_and(|error| error.status() == 413));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn text_on_one_line_never_becomes_a_named_key(text in "[\\x00-\\x09a-zé😀\u{E003}\u{E006}]{0,6}") {
            for key in keys_for(&text).into_iter().flatten() {
                let (KeyAction::Down(key) | KeyAction::Up(key)) = key;
                prop_assert!(!KEY_CODES.contains(&key) && !key.is_control());
            }
        }
    }
}
