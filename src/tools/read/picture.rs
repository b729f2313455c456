//! Showing an image: as facts, as data for a model, or on the terminal.

use serde::Serialize;

use crate::content::image::{Encoded, Image, Screen};
use crate::content::source::Source;
use crate::content::whole::Bytes;
use crate::error::Result;
use crate::output::{self, Name, Output, Render, Text, style, units};
use crate::tools::{Caller, Context};

pub struct Picture {
    bytes: Bytes,
    for_model: Option<Encoded>,
    /// The front end carries images beside the text.
    is_attached: bool,
}

impl Picture {
    pub fn open(cx: &Context, path: Name, source: &Source, as_base64: bool) -> Result<Self> {
        let (bytes, is_attached) = (source.whole_bytes(path)?, cx.caller == Caller::Mcp);
        let for_model = (as_base64 || is_attached)
            .then(|| Image::open(bytes.as_ref(), path)?.for_model())
            .transpose()?;
        Ok(Self {
            bytes,
            for_model,
            is_attached,
        })
    }

    pub fn show(&self, path: Name, out: &mut Output) -> Result<()> {
        let image = Image::open(self.bytes.as_ref(), path)?;
        let encoded = self.for_model.as_ref();
        let scaled = encoded
            .filter(|encoded| (encoded.width, encoded.height) != (image.width, image.height));
        let shown = Shown {
            path,
            kind: "image",
            mime: encoded.map_or(image.mime(), |encoded| encoded.mime),
            width: image.width,
            height: image.height,
            size: self.bytes.as_ref().len() as u64,
            scaled_to: scaled.map(|encoded| [encoded.width, encoded.height]),
            base64: encoded
                .filter(|_| !self.is_attached)
                .map(|encoded| encoded.base64.as_str()),
            stored_mime: image.mime(),
        };
        let settings = out.settings();
        // Only the data is outside the budget, so that a long list of pictures stays bounded.
        let is_shown = if shown.base64.is_some() {
            out.outside_budget(|out| out.push(&shown))
        } else {
            out.push(&shown)
        };
        match encoded {
            _ if !is_shown => out.cut(format!("no room for {path}; read it alone")),
            Some(Encoded { mime, base64, .. }) if self.is_attached => {
                out.attach(output::Image {
                    mime: (*mime).to_owned(),
                    base64: base64.clone(),
                });
            }
            None if settings.terminal && settings.color && !out.is_json() => {
                let drawing = image.draw(&Screen::detect())?;
                out.outside_budget(|out| out.text(|text| _ = text.plain(drawing)));
            }
            _ => {}
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    path: Name<'a>,
    kind: &'static str,
    /// That of the data, where there is any.
    mime: &'static str,
    width: u32,
    height: u32,
    size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    scaled_to: Option<[u32; 2]>,
    base64: Option<&'a str>,
    #[serde(skip)]
    stored_mime: &'static str,
}

impl Render for Shown<'_> {
    fn render(&self, text: &mut Text) {
        let Self {
            stored_mime,
            mime,
            width,
            height,
            ..
        } = self;
        let mut facts = format!(
            " {stored_mime}, {width}x{height}, {}",
            units::size(self.size)
        );
        if self.scaled_to.is_some() || mime != stored_mime {
            let [width, height] = self.scaled_to.unwrap_or([*width, *height]);
            facts += &format!("; given as {mime}, {width}x{height}");
        }
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        if let Some(base64) = self.base64 {
            text.plain(base64).newline();
        }
    }
}
