//! Screenshots and PDFs.

use super::{Page, Sought, locate::Effect, settle::Report};
use crate::{
    bidi::{
        context::{Area, CaptureScreenshot, Clip, Print, SetViewport, Size},
        input::Point,
    },
    error::{Error, Result},
    webdriver::DriverError,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use scopeguard::ScopeGuard;
use serde::Deserialize;
use serde_json::json;

pub enum Region<'a> {
    View,
    Page,
    Element(&'a Sought),
}

pub struct Picture {
    /// A PNG in base64.
    pub png: String,
    pub size: Size,
}

#[derive(Deserialize)]
struct Measured {
    area: Area,
    matched: Option<u32>,
}

fn decode(base64: &str) -> Result<Bytes> {
    Ok(BASE64_STANDARD.decode(base64).map_err(|_| DriverError::Garbled)?.into())
}

impl Picture {
    /// A PNG's first chunk has its width and height at bytes 16 and 20.
    fn new(png: String) -> Result<Self> {
        let header = decode(png.get(..32).ok_or(DriverError::Garbled)?)?;
        let side = |at: usize| {
            header.get(at..at + 4).and_then(|bytes| bytes.try_into().ok()).map(u32::from_be_bytes)
        };
        let (width, height) = side(16).zip(side(20)).ok_or(DriverError::Garbled)?;
        Ok(Self { png, size: Size { width, height } })
    }

    pub fn bytes(&self) -> Result<Bytes> {
        decode(&self.png)
    }
}

impl Page {
    /// A width or a height sizes the view for this picture alone.
    pub async fn screenshot(
        &mut self,
        region: Region<'_>,
        width: Option<u32>,
        height: Option<u32>,
    ) -> Result<Picture> {
        if width.or(height).is_none() {
            return self.capture(region).await;
        }
        let (tab, since) = (self.tab(), self.clock());
        let view: Area = self.read(&tab, "view", json!({})).await?.value;
        let size =
            Size { width: width.unwrap_or(view.width as u32), height: height.unwrap_or(view.height as u32) };
        self.ask::<()>(&tab, "begin", json!({"frame": true})).await?;
        // Also when a flow runs out of time, and drops this half way.
        let bidi = self.link.bidi.clone();
        let unsize =
            scopeguard::guard((), |()| drop(bidi.send(SetViewport { context: &tab, viewport: None })));
        bidi.send(SetViewport { context: &tab, viewport: Some(size) }).await?;
        self.settle_and_report(&tab, since, Report::None).await?;
        let picture = self.capture(region).await?;
        ScopeGuard::into_inner(unsize);
        bidi.send(SetViewport { context: &tab, viewport: None }).await?;
        Ok(picture)
    }

    async fn capture(&mut self, region: Region<'_>) -> Result<Picture> {
        let (origin, clip) = match region {
            Region::View => ("viewport", None),
            Region::Page => ("document", None),
            Region::Element(sought) => ("document", Some(Clip::Box(self.area_of(sought).await?))),
        };
        self.require_no_dialog()?;
        let tab = self.tab();
        let command = match self.state.devtools.as_ref().filter(|_| origin == "viewport") {
            Some(devtools) => devtools.capture_view(&self.link.bidi),
            None => self.link.bidi.send(CaptureScreenshot { context: &tab, origin, clip }),
        };
        // The page says where it is while the browser draws it.
        self.read_place().await?;
        match self.served(self.patience(), command).await {
            Err(refusal @ Error::Driver(DriverError::Refused { .. })) if origin == "document" => {
                Err(refusal.noted("It may be too large for one picture: take the view, or one element"))
            }
            other => Picture::new(other?.data),
        }
    }

    /// In the tab's document, since only a tab can be photographed.
    async fn area_of(&mut self, sought: &Sought) -> Result<Area> {
        let (context, answer) =
            self.on_element::<Measured>(sought, Effect::None, "measure", json!({})).await?;
        let Measured { area, matched } = answer.value;
        self.news.matched = matched;
        let corner = Point { x: area.x.floor() as i32, y: area.y.floor() as i32 };
        let corner = self.carry_up(&context, corner, "translate").await?;
        let view: Area = self.read(&self.tab(), "view", json!({})).await?.value;
        Ok(Area { x: view.x + f64::from(corner.x), y: view.y + f64::from(corner.y), ..area })
    }

    /// None when the picture already fits in `side` pixels each way.
    pub async fn shrink(&mut self, picture: &Picture, side: u32) -> Result<Option<Picture>> {
        let Size { width, height } = picture.size;
        let longest = width.max(height);
        if longest <= side {
            return Ok(None);
        }
        let scaled = |length: u32| (u64::from(length) * u64::from(side) / u64::from(longest)).max(1);
        let args = json!({"png": picture.png, "width": scaled(width), "height": scaled(height)});
        Picture::new(self.read(&self.tab(), "shrink", args).await?.value).map(Some)
    }

    pub async fn pdf(&mut self, landscape: bool, background: bool) -> Result<Bytes> {
        self.require_no_dialog()?;
        let orientation = if landscape { "landscape" } else { "portrait" };
        let command = self.link.bidi.send(Print { context: &self.state.tab, background, orientation });
        decode(&self.served(self.patience(), command).await?.data)
    }
}
