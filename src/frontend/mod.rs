//! The ways in: a request arrives, a tool runs, a reply leaves.

mod audience;
mod bridge;
mod builtin;
mod call;
mod cli;
mod globals;
mod help;
mod lines;
mod links;
mod manual;
mod mcp;
mod schema;
mod service;
mod usage;

pub use cli::main;
