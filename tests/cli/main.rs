//! Drives the real binary. One test program, so that it is linked once.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod sandbox;

mod approval;
mod boundary;
mod change_properties;
mod command_line;
mod client;
mod commit;
mod edit;
mod embed;
mod files;
mod finding_properties;
mod grep;
mod listing;
mod patch;
mod read;
mod run;
mod todo;
mod web;
mod workspace;
