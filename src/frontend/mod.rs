//! The ways in: a request arrives, a tool runs, a reply leaves.

mod builtin;
mod cli;
mod globals;
mod help;
mod links;
mod manual;
mod usage;
mod words;

pub use cli::main;
