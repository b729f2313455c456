//! Drawing a picture with a terminal's escape codes.

use std::env;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, Rgb, RgbImage};

use super::pixels::{Image, encode, failure, on_white};
use crate::error::Result;

/// The size of a character cell in pixels, near enough.
const CELL_WIDTH: u32 = 10;
const CELL_HEIGHT: u32 = 20;
/// The largest payload of one kitty escape code.
const KITTY_CHUNK: usize = 4096;

/// The ways in which terminals draw a picture.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Kitty,
    Iterm,
    /// Half blocks, two pixels to a cell.
    Blocks {
        is_true_colour: bool,
    },
}

/// A terminal: how it draws, and the room that a picture may take on it.
pub struct Screen {
    protocol: Protocol,
    columns: u32,
    rows: u32,
}

impl Screen {
    /// The terminal on stdout.
    pub fn detect() -> Self {
        let (columns, rows) = match rustix::termios::tcgetwinsize(std::io::stdout()) {
            Ok(size) if size.ws_col > 0 && size.ws_row > 4 => (size.ws_col, size.ws_row),
            _ => (80, 24),
        };
        Self {
            protocol: Protocol::detect(),
            columns: columns.into(),
            // The header and the next prompt stay in view.
            rows: u32::from(rows) - 3,
        }
    }
}

impl Protocol {
    fn detect() -> Self {
        let variable = |name| env::var(name).unwrap_or_default();
        let term = variable("TERM");
        let blocks = Self::Blocks {
            is_true_colour: matches!(&*variable("COLORTERM"), "truecolor" | "24bit"),
        };
        // Multiplexers inherit the outer terminal's variables, but swallow its pictures.
        if term.starts_with("screen") || term.starts_with("tmux") || env::var_os("TMUX").is_some() {
            return blocks;
        }
        match (&*term, &*variable("TERM_PROGRAM")) {
            ("xterm-kitty" | "xterm-ghostty", _) | (_, "ghostty") => Self::Kitty,
            (_, "iTerm.app" | "WezTerm" | "mintty") => Self::Iterm,
            _ => blocks,
        }
    }
}

impl Image<'_> {
    /// The escape codes that draw this picture, ending on a fresh line.
    pub fn draw(&self, screen: &Screen) -> Result<String> {
        if let Protocol::Blocks { is_true_colour } = screen.protocol {
            let (pixels, _) = self.decode_within(screen.columns, 2 * screen.rows)?;
            return Ok(blocks(&on_white(&pixels), is_true_colour));
        }
        let (pixels, _) =
            self.decode_within(screen.columns * CELL_WIDTH, screen.rows * CELL_HEIGHT)?;
        let png = encode(&pixels, ImageFormat::Png).map_err(|why| failure(&self.file, why))?;
        let data = BASE64_STANDARD.encode(&png);
        let columns = pixels.width().div_ceil(CELL_WIDTH);
        Ok(match screen.protocol {
            Protocol::Kitty => kitty(&data, columns),
            _ => format!(
                "\x1b]1337;File=inline=1;size={};width={columns}:{data}\x07\n",
                png.len()
            ),
        })
    }
}

/// The escape codes of kitty's protocol for `data`, a PNG in base64.
fn kitty(data: &str, columns: u32) -> String {
    let mut codes = String::new();
    for start in (0..data.len()).step_by(KITTY_CHUNK) {
        let end = data.len().min(start + KITTY_CHUNK);
        codes += "\x1b_G";
        if start == 0 {
            // `q=2` stops the terminal from typing a reply into the shell.
            codes += &format!("a=T,f=100,q=2,c={columns},");
        }
        let more_follows = u8::from(end < data.len());
        codes += &format!("m={more_follows};{}\x1b\\", &data[start..end]);
    }
    codes + "\n"
}

/// Draws two rows of pixels to a line: the upper as the colour of `▀`, the lower as its background.
fn blocks(pixels: &RgbImage, is_true_colour: bool) -> String {
    let mut codes = String::new();
    for y in (0..pixels.height()).step_by(2) {
        for x in 0..pixels.width() {
            codes += &format!("\x1b[38;{}", colour(pixels.get_pixel(x, y), is_true_colour));
            if let Some(lower) = pixels.get_pixel_checked(x, y + 1) {
                codes += &format!(";48;{}", colour(lower, is_true_colour));
            }
            codes += "m▀";
        }
        codes += "\x1b[0m\n";
    }
    codes
}

/// The parameters that name a colour in an escape code.
fn colour(&Rgb([red, green, blue]): &Rgb<u8>, is_true_colour: bool) -> String {
    if is_true_colour {
        return format!("2;{red};{green};{blue}");
    }
    let index = 16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue);
    format!("5;{index}")
}

/// The nearest of the 256-colour palette's levels: 0, 95, 135, 175, 215 and 255.
fn cube_level(value: u8) -> u8 {
    if value < 48 {
        0
    } else {
        ((value - 35) / 40).max(1)
    }
}
