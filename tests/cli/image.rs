//! Reading images.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::gif::GifEncoder;
use image::{DynamicImage, Frame, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::Sandbox;

fn encoded(pixels: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    pixels
        .write_to(&mut Cursor::new(&mut bytes), format)
        .unwrap();
    bytes
}

fn red(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    encoded(
        &RgbImage::from_pixel(width, height, Rgb([255, 0, 0])),
        format,
    )
}

fn for_model(bytes: &[u8]) -> (Value, DynamicImage) {
    let ws = Sandbox::new();
    ws.put("picture", bytes);
    let file = ws.ok(&["read", "picture", "--base64"])["files"][0].clone();
    let data = BASE64_STANDARD
        .decode(file["base64"].as_str().unwrap())
        .unwrap();
    assert_eq!(
        file["mime"],
        image::guess_format(&data).unwrap().to_mime_type()
    );
    (file, image::load_from_memory(&data).unwrap())
}

#[test]
fn the_content_tells_format_and_size() {
    let ws = Sandbox::with(&[
        ("cars.bmp", "BMW and others\n"),
        ("notes.gif", "GIF89a is from 1989\n"),
    ]);
    for format in [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Gif,
        ImageFormat::WebP,
        ImageFormat::Bmp,
    ] {
        ws.put("a.txt", red(30, 20, format));
        let file = &ws.ok(&["read", "a.txt"])["files"][0];
        assert_eq!(
            json!([file["mime"], file["width"], file["height"]]),
            json!([format.to_mime_type(), 30, 20])
        );
    }
    for text in ["cars.bmp", "notes.gif"] {
        assert_eq!(ws.ok(&["read", text])["files"][0]["kind"], "text");
    }
}

#[test]
fn a_small_image_reaches_a_model_as_it_is() {
    let png = red(30, 20, ImageFormat::Png);
    assert_eq!(for_model(&png).0["base64"], BASE64_STANDARD.encode(&png));
    assert_eq!(
        for_model(&red(30, 20, ImageFormat::Bmp)).0["mime"],
        "image/png"
    );
}

#[test]
fn a_gif_reaches_a_model_as_png_and_says_if_it_had_more_frames() {
    let (still, _) = for_model(&red(30, 20, ImageFormat::Gif));
    assert_eq!(still["mime"], "image/png");
    assert_eq!(still["first_frame_only"], Value::Null);

    let mut animation = Vec::new();
    let frames =
        [0, 255].map(|blue| Frame::new(RgbaImage::from_pixel(4, 4, Rgba([0, 0, blue, 255]))));
    GifEncoder::new(&mut animation)
        .encode_frames(frames)
        .unwrap();
    let (file, pixels) = for_model(&animation);
    assert_eq!(file["mime"], "image/png");
    assert_eq!(file["first_frame_only"], true);
    assert_eq!(pixels.to_rgb8()[(0, 0)], Rgb([0, 0, 0]));
}

#[test]
fn a_wide_image_is_scaled() {
    let (file, pixels) = for_model(&red(4000, 10, ImageFormat::Png));
    assert_eq!(
        (&file["width"], pixels.width(), pixels.height()),
        (&json!(4000), 2000, 5)
    );
}

#[test]
fn a_heavy_image_is_made_lighter() {
    let noise = RgbImage::from_fn(900, 900, |x, y| {
        let [red, green, blue, ..] = xxh3_64(&(x * 900 + y).to_le_bytes()).to_le_bytes();
        Rgb([red, green, blue])
    });
    assert!(
        for_model(&encoded(&noise, ImageFormat::Bmp)).0["base64"]
            .as_str()
            .unwrap()
            .len()
            <= 3_000_000
    );
}

#[test]
fn damage_and_absurd_sizes_are_refused() {
    let ws = Sandbox::new();
    let mut vast = red(1, 1, ImageFormat::Gif);
    vast[6..10].copy_from_slice(&[40_000_u16.to_le_bytes(); 2].concat());
    ws.put("vast.gif", vast);
    ws.put("cut.png", &red(30, 20, ImageFormat::Png)[..20]);
    ws.fails("too_large", &["read", "vast.gif", "--base64"]);
    ws.fails("invalid_input", &["read", "cut.png"]);
}
