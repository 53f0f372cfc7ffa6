//! Writing into fields, and pressing keys.

use super::{
    Chord, Hit, Page, Sought,
    input::send_actions,
    keys::{ENTER, presses},
    locate::Effect,
    sandbox::Answer,
    settle::{Early, Report, Settled},
};
use crate::{
    bidi::{
        context::ContextId,
        input::{Point, Source},
    },
    error::{Error, PageFault, Result},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Instant;

/// Keys are sent in batches of this many, so that a long text neither outlasts the lease nor runs on past a dialog.
const BATCH: usize = 200;

#[derive(Serialize)]
pub struct Writing<'a> {
    pub text: &'a str,
    pub clear: bool,
    /// Press a key for each character, even where the page could not tell.
    pub keys: bool,
    pub submit: bool,
}

/// See `shared/page/src/sandbox/act/write.ts`.
#[derive(Deserialize)]
struct Written {
    hit: Hit,
    /// Given when the field is in a frame and nothing has been typed yet.
    point: Option<Point>,
    strokes: Vec<Stroke>,
    value: Option<String>,
    /// Given when nothing is left to send or to wait for.
    settled: Option<Settled>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stroke {
    Keys(String),
    Insert(String),
    Chord(String),
}

impl Page {
    /// Gives the value as read back, which is none for a password.
    pub async fn write(&mut self, sought: &Sought, writing: &Writing<'_>) -> Result<Option<String>> {
        let since = self.clock();
        let mut args = json!(writing);
        args["report"] = json!(self.report_due(Report::Auto));
        let (context, mut answer) =
            self.on_field::<Written>(sought, Effect::Input, "write", args.clone()).await?;
        if let Some(point) = answer.value.point {
            // Only the documents around a frame know whether something covers it.
            self.carry_up(&context, point, "through").await?;
            (args["target"], args["cleared"]) = (json!(sought.selector), json!(true));
            self.link.permit.act()?;
            answer = self.ask(&context, "write", args).await?;
        }
        self.early = answer.value.settled.take().map(|settled| Early {
            before: since,
            began: Instant::now(),
            answer: answer.with(settled),
        });
        let Written { hit, strokes, mut value, .. } = answer.value;
        self.note_hit(&context, Some(hit)).await?;
        self.state.took_input = true;
        let typed = self.finish_typing(&context, strokes, writing.submit, &mut value).await;
        match typed {
            Ok(()) => {}
            // The last character of a code may send its form.
            Err(Error::Page(PageFault::Replaced)) => {}
            Err(other) => return Err(other),
        }
        let settled = self.settle(&context, since).await?.outcome;
        Ok(settled.filter(|_| !writing.submit).map_or(value, |value| value.as_str().map(String::from)))
    }

    /// With no selector, the field is the one that has the focus, in whichever frame.
    pub(super) async fn on_field<T: DeserializeOwned>(
        &mut self,
        sought: &Sought,
        effect: Effect,
        command: &str,
        args: Value,
    ) -> Result<(ContextId, Answer<T>)> {
        let holder = match sought.selector {
            Some(_) => None,
            None => Some(self.focused_frame().await?),
        };
        self.on_element_in(holder, sought, effect, command, args).await
    }

    pub(super) async fn finish_typing(
        &mut self,
        context: &ContextId,
        strokes: Vec<Stroke>,
        submit: bool,
        value: &mut Option<String>,
    ) -> Result<()> {
        let has_typed = !strokes.is_empty();
        for stroke in strokes {
            match stroke {
                Stroke::Keys(keys) => {
                    for batch in presses(keys.chars()).chunks(2 * BATCH) {
                        self.perform(context, Source::keyboard(batch.into())).await?;
                    }
                }
                Stroke::Chord(name) => {
                    self.perform(context, Source::keyboard(Chord::parse(&name)?.actions())).await?
                }
                Stroke::Insert(text) => {
                    self.link.permit.act()?;
                    self.ask::<()>(context, "insertText", json!({"text": text})).await?;
                }
            }
        }
        if submit {
            // Enter may empty the field or take the page away, so the value is read first.
            if has_typed {
                *value = self.ask(context, "readBack", Value::Null).await?.value;
            }
            let devtools = self.state.devtools.clone();
            self.perform_last(context, 1, |bidi| match devtools {
                Some(devtools) => devtools.press_enter(bidi),
                None => send_actions(bidi, context, Source::keyboard(presses([ENTER]))),
            })
            .await?;
        }
        Ok(())
    }

    pub async fn press(&mut self, sought: &Sought, chord: &Chord) -> Result<()> {
        let since = self.clock();
        let (context, hit) = if sought.selector.is_some() {
            let (context, answer) = self.on_element(sought, Effect::None, "focus", json!({})).await?;
            (context, answer.value)
        } else {
            let context = self.focused_frame().await?;
            let hit = self.read(&context, "focus", json!({})).await?.value;
            (context, hit)
        };
        self.note_hit(&context, hit).await?;
        self.begin_around(&context).await?;
        self.state.took_input = true;
        let actions = chord.actions();
        let releases = actions.len() / 2;
        self.perform_last(&context, releases, |bidi| send_actions(bidi, &context, Source::keyboard(actions)))
            .await?;
        self.settle(&context, since).await.map(drop)
    }
}
