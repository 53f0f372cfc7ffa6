use super::{Gesture, Hit, Page, Sought, locate::Effect};
use crate::{
    bidi::input::SetFiles,
    error::{Error, PageFault, Result},
};
use bytes::Bytes;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Found {
    hit: Hit,
    /// Absent when only a click can tell which input the element stands for.
    input: Option<usize>,
}

impl Page {
    /// `name` must be a clean file name.
    pub async fn upload(&mut self, sought: &Sought, name: &str, bytes: Bytes) -> Result<()> {
        let path = self.link.call.app.browsers.stage_upload(&self.link.held.handle, name, bytes).await?;
        let (context, found) = self.on_element::<Found>(sought, Effect::None, "fileInput", json!({})).await?;
        let element = match found.value.input {
            Some(input) => found.node(input)?,
            None => {
                self.point_at(sought, Gesture::Click, false).await?;
                self.hits.pop();
                self.news.page.errors.clear();
                let chosen = self.ask::<usize>(&context, "chosenInput", json!({})).await?;
                chosen.node(chosen.value)?
            }
        };
        self.note_hit(&context, Some(found.value.hit)).await?;
        self.begin_around(&context).await?;
        let since = self.clock();
        self.link.permit.act()?;
        self.state.took_input = true;
        let files = [path];
        let command = self.link.bidi.send(SetFiles { context: &context, element: &element, files: &files });
        match self.served(self.patience(), command).await {
            Ok(_) | Err(Error::Page(PageFault::DialogOpen(_))) => {
                self.settle(&context, since).await.map(drop)
            }
            Err(other) => Err(other),
        }
    }
}
