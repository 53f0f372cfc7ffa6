use super::{
    Page, Sought,
    frames::{FRAME_PATIENCE, if_frame_answers},
    locate::Effect,
    sandbox::Answer,
};
use crate::{bidi::context::ContextId, error::Result};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

const MAX_FRAMES: usize = 20;
const MAX_DEPTH: u8 = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Html,
}

#[derive(Deserialize)]
pub struct Extracted {
    pub text: String,
    pub next_offset: Option<u64>,
    matched: Option<u32>,
    /// Frames whose text belongs in it. The document is asked again once that is known.
    frames: Vec<usize>,
}

impl Page {
    /// With no `budget`, which is in tokens, the text is whole.
    pub async fn extract(
        &mut self,
        sought: &Sought,
        format: Format,
        offset: u64,
        budget: Option<u32>,
    ) -> Result<Extracted> {
        let mut args = json!({"format": format, "offset": offset, "budget": budget});
        let (_, mut answer) =
            self.on_element::<Extracted>(sought, Effect::None, "extract", args.clone()).await?;
        if !answer.value.frames.is_empty() {
            args["frames"] = json!(self.frame_texts(&answer, format, MAX_DEPTH).await?);
            (_, answer) = self.on_element(sought, Effect::None, "extract", args).await?;
        }
        self.news.matched = answer.value.matched;
        Ok(answer.value)
    }

    fn frame_texts<'a>(
        &'a mut self,
        parent: &'a Answer<Extracted>,
        format: Format,
        depth: u8,
    ) -> BoxFuture<'a, Result<Vec<String>>> {
        Box::pin(async move {
            let mut texts = Vec::new();
            for handle in parent.value.frames.iter().take(MAX_FRAMES) {
                let text = match parent.window(*handle) {
                    Some(frame) => if_frame_answers(self.frame_text(&frame, format, depth).await)?,
                    None => None,
                };
                texts.push(text.unwrap_or_else(|| "[a frame that did not answer]".into()));
            }
            Ok(texts)
        })
    }

    async fn frame_text(&mut self, frame: &ContextId, format: Format, depth: u8) -> Result<String> {
        let mut args = json!({"format": format, "offset": 0});
        let mut answer = self.ask_within::<Extracted>(FRAME_PATIENCE, frame, "extract", args.clone()).await?;
        if !answer.value.frames.is_empty() && depth > 1 {
            args["frames"] = json!(self.frame_texts(&answer, format, depth - 1).await?);
            answer = self.ask_within(FRAME_PATIENCE, frame, "extract", args).await?;
        }
        Ok(answer.value.text)
    }
}
