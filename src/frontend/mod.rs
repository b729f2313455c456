//! The ways in: a request arrives, a tool runs, a reply leaves.
//!
//! `cli` starts every run. It calls a tool itself, or hands over to a `builtin` such as `call` or
//! `mcp`, which serve the tools to JSON callers through `service`.

mod audience;
mod bridge;
mod builtin;
mod call;
mod cli;
mod completions;
mod globals;
mod help;
mod links;
mod man_pages;
mod mcp;
mod request_lines;
mod scheduler;
mod schema;
mod serve_options;
mod service;
mod streams;
mod usage;

pub use cli::main;
