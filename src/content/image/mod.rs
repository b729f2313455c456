//! Pictures: what they are, and versions of them for a model and for a terminal.

mod pixels;
mod terminal;

pub use self::pixels::{Encoded, Image, is_image};
pub use self::terminal::Screen;
