//! Drawing a picture with a terminal's escape codes.

use std::env;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, Rgb, RgbImage};

use super::{Image, encode, failure, on_white};
use crate::error::Result;

/// The size of a character cell in pixels, near enough.
const CELL: (u32, u32) = (10, 20);
/// The largest payload of one kitty escape code.
const KITTY_CHUNK: usize = 4096;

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
        let variable = |name| env::var(name).unwrap_or_default();
        let (term, program) = (variable("TERM"), variable("TERM_PROGRAM"));
        let blocks = Protocol::Blocks {
            is_true_colour: matches!(&*variable("COLORTERM"), "truecolor" | "24bit"),
        };
        let protocol = match (&*term, &*program) {
            // Multiplexers inherit the outer terminal's variables, but swallow its pictures.
            _ if term.starts_with("screen")
                || term.starts_with("tmux")
                || env::var_os("TMUX").is_some() =>
            {
                blocks
            }
            ("xterm-kitty" | "xterm-ghostty", _) | (_, "ghostty") => Protocol::Kitty,
            (_, "iTerm.app" | "WezTerm" | "mintty") => Protocol::Iterm,
            _ => blocks,
        };
        let size = rustix::termios::tcgetwinsize(std::io::stdout())
            .ok()
            .filter(|size| size.ws_col > 0 && size.ws_row > 4);
        let (columns, rows) =
            size.map_or((80, 24), |size| (size.ws_col.into(), size.ws_row.into()));
        // The header and the next prompt stay in view.
        Self {
            protocol,
            columns,
            rows: rows - 3,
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
        let (pixels, _) = self.decode_within(screen.columns * CELL.0, screen.rows * CELL.1)?;
        let png = encode(&pixels, ImageFormat::Png).map_err(|why| failure(&self.file, why))?;
        let (data, columns) = (
            BASE64_STANDARD.encode(&png),
            pixels.width().div_ceil(CELL.0),
        );
        Ok(match screen.protocol {
            Protocol::Kitty => kitty(&data, columns),
            _ => format!(
                "\x1b]1337;File=inline=1;size={};width={columns}:{data}\x07\n",
                png.len()
            ),
        })
    }
}

fn kitty(data: &str, columns: u32) -> String {
    let chunk = |start: usize| {
        let end = data.len().min(start + KITTY_CHUNK);
        // `q=2` stops the terminal from typing a reply into the shell.
        let keys = if start == 0 {
            format!("a=T,f=100,q=2,c={columns},")
        } else {
            String::new()
        };
        format!(
            "\x1b_G{keys}m={};{}\x1b\\",
            u8::from(end < data.len()),
            &data[start..end]
        )
    };
    (0..data.len())
        .step_by(KITTY_CHUNK)
        .map(chunk)
        .collect::<String>()
        + "\n"
}

fn blocks(pixels: &RgbImage, is_true_colour: bool) -> String {
    let colour = |&Rgb([red, green, blue]): &Rgb<u8>| match is_true_colour {
        true => format!("2;{red};{green};{blue}"),
        false => format!(
            "5;{}",
            16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue)
        ),
    };
    let cell = |x, y| {
        let lower = pixels
            .get_pixel_checked(x, y + 1)
            .map(|pixel| format!(";48;{}", colour(pixel)));
        format!(
            "\x1b[38;{}{}m▀",
            colour(pixels.get_pixel(x, y)),
            lower.unwrap_or_default()
        )
    };
    let row = |y| (0..pixels.width()).map(|x| cell(x, y)).collect::<String>() + "\x1b[0m\n";
    (0..pixels.height()).step_by(2).map(row).collect()
}

/// The nearest of the 256-colour palette's levels: 0, 95, 135, 175, 215 and 255.
fn cube_level(value: u8) -> u8 {
    if value < 48 {
        0
    } else {
        ((value - 35) / 40).max(1)
    }
}
