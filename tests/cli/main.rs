//! Drives the real binary. One test program, so that it is linked once.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod sandbox;

mod run;
mod workspace;
