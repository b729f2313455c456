//! `at mcp`: the tools as a Model Context Protocol server on stdio.
//!
//! `transport` reads each request and gives a call its place in the `queue`. The rmcp library then
//! hands it to `server`, which waits for that place and runs the call on a thread.
//! [`Service`](super::service::Service) parses and runs it, and `transport` writes the response.

mod queue;
mod server;
mod transport;

pub use self::server::serve;
