//! Key names, as WebDriver's code points. <https://www.w3.org/TR/webdriver2/#keyboard-actions>

use crate::{
    bidi::input::KeyAction,
    error::{Error, Result},
    text::{head, nearest},
};

pub(super) const ENTER: char = '\u{E006}';
const F1: u32 = 0xE031;

/// Names are compared in lower case, without `_`, `-` or spaces.
const MODIFIERS: [(&[&str], char); 4] = [
    (&["shift"], '\u{E008}'),
    (&["control", "ctrl"], '\u{E009}'),
    (&["alt", "option"], '\u{E00A}'),
    (&["meta", "command", "cmd"], '\u{E03D}'),
];
const NAMED: [(&[&str], char); 16] = [
    (&["enter", "return"], ENTER),
    (&["tab"], '\u{E004}'),
    (&["backspace"], '\u{E003}'),
    (&["escape", "esc"], '\u{E00C}'),
    (&["space", "spacebar"], ' '),
    (&["plus"], '+'),
    (&["pageup"], '\u{E00E}'),
    (&["pagedown"], '\u{E00F}'),
    (&["end"], '\u{E010}'),
    (&["home"], '\u{E011}'),
    (&["arrowleft", "left"], '\u{E012}'),
    (&["arrowup", "up"], '\u{E013}'),
    (&["arrowright", "right"], '\u{E014}'),
    (&["arrowdown", "down"], '\u{E015}'),
    (&["insert"], '\u{E016}'),
    (&["delete", "del"], '\u{E017}'),
];

/// Keys that go down in order and come up in reverse, such as `Control+a`.
#[derive(Debug, PartialEq, Eq)]
pub struct Chord(Vec<char>);

impl Chord {
    pub fn parse(text: &str) -> Result<Self> {
        // A plus at the end is the key itself.
        let (held, last) = match text.strip_suffix('+') {
            Some(rest) if rest.is_empty() || rest.ends_with('+') => (rest.trim_end_matches('+'), "+"),
            _ => text.rsplit_once('+').unwrap_or(("", text)),
        };
        let mut keys: Vec<char> =
            held.split_terminator('+').take(MODIFIERS.len() + 1).map(key).collect::<Result<_>>()?;
        if keys.len() > MODIFIERS.len()
            || !keys.iter().all(|held| MODIFIERS.iter().any(|(_, modifier)| modifier == held))
        {
            return Err(Error::invalid(
                "key is one key, after any of Control+, Shift+, Alt+ and Meta+. To type text, use write",
            ));
        }
        // `Control+A` means the A key; as a capital it would bring Shift with it.
        let is_shortcut = keys.iter().any(|held| *held != MODIFIERS[0].1);
        keys.push(key(last).map(|last| if is_shortcut { last.to_ascii_lowercase() } else { last })?);
        Ok(Self(keys))
    }

    pub fn actions(&self) -> Vec<KeyAction> {
        let keys = self.0.iter().copied();
        keys.clone().map(KeyAction::Down).chain(keys.rev().map(KeyAction::Up)).collect()
    }
}

pub fn presses(keys: impl IntoIterator<Item = char>) -> Vec<KeyAction> {
    keys.into_iter().flat_map(|key| [KeyAction::Down(key), KeyAction::Up(key)]).collect()
}

fn key(name: &str) -> Result<char> {
    let mut characters = name.trim().chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Ok(only);
    }
    let plain = name.to_lowercase().replace(['_', '-', ' '], "");
    let known = || NAMED.iter().chain(&MODIFIERS);
    let function_key = plain
        .strip_prefix('f')
        .and_then(|number| number.parse::<u32>().ok())
        .filter(|number| (1..=12).contains(number));
    let found = known().find(|(names, _)| names.contains(&plain.as_str())).map(|(_, key)| *key);
    found.or(function_key.and_then(|number| char::from_u32(F1 + number - 1))).ok_or_else(|| {
        let advice = match nearest(&plain, known().flat_map(|(names, _)| names.iter().copied())) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "use one character, or a name such as Enter, Tab, ArrowLeft or F5".into(),
        };
        Error::invalid(format!("{:?} is not a key: {advice}", head(name, 20)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_names_and_chords_however_they_are_spelt() {
        for (text, keys) in [
            ("Enter", "\u{E006}"),
            ("arrow_left", "\u{E012}"),
            ("A", "A"),
            ("Ctrl + Shift + K", "\u{E009}\u{E008}k"),
            ("+", "+"),
            ("Control++", "\u{E009}+"),
            ("F12", "\u{E03C}"),
        ] {
            assert_eq!(Chord::parse(text).unwrap(), Chord(keys.chars().collect()), "{text}");
        }
        for bad in ["hello", "a+b", "Control+", "F13"] {
            assert_eq!(Chord::parse(bad).unwrap_err().code(), "invalid_argument", "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_key_is_left_down(text in "((ctrl|shift|\\PC{0,2})\\+){0,3}(tab|\\PC{0,2})") {
            if let Ok(chord) = Chord::parse(&text) {
                let actions = chord.actions();
                for (down, up) in actions.iter().zip(actions.iter().rev()).take(actions.len() / 2) {
                    prop_assert!(matches!((down, up), (KeyAction::Down(a), KeyAction::Up(b)) if a == b));
                }
            }
        }
    }
}
