//! Running commands and background jobs.

mod blocks;
pub mod digest;
pub mod keeper;
mod log;
mod protocol;
mod ready;
mod sandbox;
mod screen;
mod tree;
mod trouble;
