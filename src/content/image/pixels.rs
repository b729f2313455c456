//! Decoding a picture, and encoding it for a model.

use std::fmt::Display;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPDecoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, Rgb, RgbImage, Rgba,
};

use crate::error::{Code, Error, Result};

/// The most that model providers take without scaling the picture themselves, or refusing it.
const MODEL_SIDE: u32 = 2000;
const MODEL_BASE64_BYTES: usize = 3_000_000;
/// The formats that Anthropic, OpenAI and Google all take. Google takes no GIF.
const MODEL_FORMATS: [ImageFormat; 3] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP];
/// Enough for a photograph of 150 megapixels.
const MAX_DECODED_BYTES: u64 = 512 << 20;
const JPEG_QUALITY: u8 = 85;

/// Whether a file that begins with `start` is a picture in a format that can be decoded.
pub fn is_image(start: &[u8]) -> bool {
    // Text can begin with `BM` or `GIF89a` too, but holds no NUL.
    image::guess_format(start).is_ok_and(|format| match format {
        ImageFormat::Bmp => start.get(6..10) == Some(&[0; 4]),
        ImageFormat::Gif => start.contains(&0),
        _ => format.reading_enabled(),
    })
}

/// A picture of which only the header has been read.
pub struct Image<'a> {
    pub width: u32,
    pub height: u32,
    format: ImageFormat,
    bytes: &'a [u8],
    /// For errors.
    pub(super) file: String,
}

/// A picture as a model takes it.
pub struct Encoded {
    pub mime: &'static str,
    pub width: u32,
    pub height: u32,
    pub base64: String,
}

impl Encoded {
    fn new(format: ImageFormat, pixels: &DynamicImage, bytes: &[u8]) -> Self {
        let base64 = BASE64_STANDARD.encode(bytes);
        Self {
            mime: format.to_mime_type(),
            width: pixels.width(),
            height: pixels.height(),
            base64,
        }
    }
}

impl<'a> Image<'a> {
    /// Reads the header. `file` names the picture in an error.
    pub fn open(bytes: &'a [u8], file: impl Display) -> Result<Self> {
        let format = image::guess_format(bytes).map_err(|why| failure(&file, why))?;
        let size = ImageReader::with_format(Cursor::new(bytes), format).into_dimensions();
        let (width, height) = size.map_err(|why| failure(&file, why))?;
        Ok(Self {
            width,
            height,
            format,
            bytes,
            file: file.to_string(),
        })
    }

    pub fn mime(&self) -> &'static str {
        self.format.to_mime_type()
    }

    /// Whether there are further frames, which a model is not given.
    pub fn is_animated(&self) -> bool {
        let bytes = Cursor::new(self.bytes);
        match self.format {
            ImageFormat::WebP => WebPDecoder::new(bytes).is_ok_and(|webp| webp.has_animation()),
            ImageFormat::Gif => GifDecoder::new(bytes).is_ok_and(|mut gif| {
                gif.set_limits(Limits::default()).is_ok()
                    && matches!(gif.into_frames().nth(1), Some(Ok(_)))
            }),
            _ => false,
        }
    }

    /// The file itself where a model can take it, else a version that is upright and small enough.
    pub fn for_model(&self) -> Result<Encoded> {
        let fits = |bytes: &[u8]| bytes.len().div_ceil(3) * 4 <= MODEL_BASE64_BYTES;
        let (mut pixels, is_unchanged) = self.decode_within(MODEL_SIDE, MODEL_SIDE)?;
        let is_taken = MODEL_FORMATS.contains(&self.format) && !self.is_animated();
        if is_unchanged && is_taken && fits(self.bytes) {
            return Ok(Encoded::new(self.format, &pixels, self.bytes));
        }
        // PNG keeps the text in a screenshot sharp.
        let mut format = if self.format == ImageFormat::Jpeg {
            ImageFormat::Jpeg
        } else {
            ImageFormat::Png
        };
        loop {
            let bytes = encode(&pixels, format).map_err(|why| failure(&self.file, why))?;
            if fits(&bytes) {
                return Ok(Encoded::new(format, &pixels, &bytes));
            }
            if format == ImageFormat::Jpeg {
                pixels = pixels.resize(
                    pixels.width() * 3 / 4,
                    pixels.height() * 3 / 4,
                    FilterType::Triangle,
                );
            }
            format = ImageFormat::Jpeg;
        }
    }

    /// The pixels, upright and no larger than given, and whether they were so already.
    pub(super) fn decode_within(&self, width: u32, height: u32) -> Result<(DynamicImage, bool)> {
        let failed = |why| failure(&self.file, why);
        let reader = ImageReader::with_format(Cursor::new(self.bytes), self.format);
        let mut decoder = reader.into_decoder().map_err(failed)?;
        if decoder.total_bytes() > MAX_DECODED_BYTES {
            return Err(Code::TooLarge.error(format!(
                "{}: {}x{} pixels are too many to decode",
                self.file, self.width, self.height
            )));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut pixels = DynamicImage::from_decoder(decoder).map_err(failed)?;
        // Turning a picture copies it, so it is made small while it still lies on its side.
        let (width, height) = match orientation {
            Orientation::Rotate90
            | Orientation::Rotate270
            | Orientation::Rotate90FlipH
            | Orientation::Rotate270FlipH => (height, width),
            _ => (width, height),
        };
        let fits = pixels.width() <= width && pixels.height() <= height;
        if !fits {
            pixels = pixels.thumbnail(width, height);
        }
        pixels.apply_orientation(orientation);
        Ok((pixels, fits && orientation == Orientation::NoTransforms))
    }
}

pub(super) fn encode(pixels: &DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
            .encode_image(&on_white(pixels))?,
        _ => pixels.write_to(Cursor::new(&mut bytes), format)?,
    }
    Ok(bytes)
}

/// Dropping the alpha channel instead would show dark text on black.
pub(super) fn on_white(pixels: &DynamicImage) -> RgbImage {
    let pixels = pixels.to_rgba8();
    RgbImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = *pixels.get_pixel(x, y);
        Rgb([red, green, blue]
            .map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8))
    })
}

pub(super) fn failure(file: impl Display, why: ImageError) -> Error {
    match why {
        ImageError::Limits(_) => {
            Code::TooLarge.error(format!("{file}: the image is too large to decode"))
        }
        ImageError::Unsupported(_) => Code::Unsupported.error(format!("{file}: {why}")),
        _ => Code::InvalidInput.error(format!("{file}: damaged image: {why}")),
    }
}
