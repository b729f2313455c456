//! `at read`, and `at head` and `at tail`, which are two of its selections.
//!
//! Each address becomes one or more `ReadTarget`s. A target is opened as a `Request`, which adds its
//! items to the reply and gives back what did not fit, as an `Unshown`. `reply` shares the room
//! between the requests, and alone tells the caller how to go on.

mod cells;
mod choice;
mod command;
mod cursor;
mod defined;
mod ends;
mod excerpt;
mod folder_outline;
mod named;
mod options;
mod outline;
mod pages;
mod picture;
mod pipe_tail;
mod raw;
mod reply;
mod request;
mod rows;
mod select;
mod structure;
mod target;
mod text;
mod text_file;
mod view;
mod wanted;
mod window;

pub use command::Read;
pub use ends::{Head, Tail};
