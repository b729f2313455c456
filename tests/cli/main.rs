//! Drives the real binary. One test program, so that it is linked once.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod sandbox;

mod approval;
mod change_properties;
mod commit;
mod edit;
mod files;
mod patch;
mod run;
mod todo;
mod web;
mod workspace;
