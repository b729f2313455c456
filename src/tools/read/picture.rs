//! Showing an image: as facts, as data for a model, or on the terminal.

use serde::Serialize;

use super::view::{PagingUnit, Unshown};
use crate::content::image::{Encoded, Image, Screen};
use crate::content::source::Source;
use crate::content::span::Spans;
use crate::content::whole::Bytes;
use crate::error::Result;
use crate::name::Name;
use crate::output::{self, Output, Render, Text, style};
use crate::tools::{Caller, Context};
use crate::units;

/// An image file, and the form in which its caller gets it.
pub struct Picture {
    bytes: Bytes,
    delivery: Delivery,
}

/// What a caller gets beside the facts.
enum Delivery {
    /// At most a drawing on the terminal.
    Nothing,
    Base64(Encoded),
    /// The front end carries it beside the text.
    Attachment(Encoded),
}

impl Picture {
    pub fn open(cx: &Context, path: Name, source: &Source, as_base64: bool) -> Result<Self> {
        let bytes = source.whole_bytes(path)?;
        let encode = || Image::open(bytes.as_ref(), path)?.for_model();
        let delivery = if cx.caller == Caller::Mcp {
            Delivery::Attachment(encode()?)
        } else if as_base64 {
            Delivery::Base64(encode()?)
        } else {
            Delivery::Nothing
        };
        Ok(Self { bytes, delivery })
    }

    /// A picture is shown whole, or else is left for the next call.
    pub fn show(&self, path: Name, out: &mut Output) -> Result<Option<Unshown>> {
        let image = Image::open(self.bytes.as_ref(), path)?;
        let mut item = ImageItem {
            path,
            kind: "image",
            mime: image.mime(),
            width: image.width,
            height: image.height,
            size: self.bytes.as_ref().len() as u64,
            scaled_to: None,
            first_frame_only: false,
            base64: None,
            stored_mime: image.mime(),
        };
        let is_shown = match &self.delivery {
            Delivery::Nothing => out.push(&item),
            Delivery::Base64(encoded) => {
                item.describe(encoded, &image);
                item.base64 = Some(&encoded.base64);
                out.outside_budget(|out| out.push(&item))
            }
            Delivery::Attachment(encoded) => {
                item.describe(encoded, &image);
                let attachment = output::AttachedImage {
                    mime: encoded.mime.to_owned(),
                    base64: encoded.base64.clone(),
                };
                out.fits(&item) && out.attach(attachment) && out.push(&item)
            }
        };
        if !is_shown {
            return Ok(Some(Unshown {
                offset: 1,
                spans: Spans::all(),
                total: None,
                unit: PagingUnit::Line,
                skip: 0,
            }));
        }
        let settings = out.settings();
        let can_draw = settings.terminal && settings.color && !out.is_json();
        if can_draw && matches!(self.delivery, Delivery::Nothing) {
            let drawing = image.draw(&Screen::detect())?;
            out.outside_budget(|out| {
                out.text(|text| {
                    text.plain(drawing);
                });
            });
        }
        Ok(None)
    }
}

/// An image in the reply.
#[derive(Serialize)]
struct ImageItem<'a> {
    path: Name<'a>,
    kind: &'static str,
    /// That of the data, where there is any.
    mime: &'static str,
    width: u32,
    height: u32,
    size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    scaled_to: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    first_frame_only: bool,
    base64: Option<&'a str>,
    #[serde(skip)]
    stored_mime: &'static str,
}

impl ImageItem<'_> {
    /// Says how the data that is given differs from the file.
    fn describe(&mut self, encoded: &Encoded, image: &Image) {
        self.mime = encoded.mime;
        self.first_frame_only = image.is_animated();
        if (encoded.width, encoded.height) != (image.width, image.height) {
            self.scaled_to = Some([encoded.width, encoded.height]);
        }
    }
}

impl Render for ImageItem<'_> {
    fn render(&self, text: &mut Text) {
        let size = units::size(self.size);
        let mut facts = format!(
            " {}, {}x{}, {size}",
            self.stored_mime, self.width, self.height
        );
        if self.scaled_to.is_some() || self.mime != self.stored_mime {
            let [width, height] = self.scaled_to.unwrap_or([self.width, self.height]);
            facts += &format!("; given as {}, {width}x{height}", self.mime);
        }
        if self.first_frame_only {
            facts += ", the first frame only";
        }
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        if let Some(base64) = self.base64 {
            text.plain(base64).newline();
        }
    }
}
