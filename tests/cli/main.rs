//! Drives the real binary. One test program, so that it is linked once.
#![allow(
    clippy::disallowed_methods,
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic
)]

mod sandbox;

mod approval;
mod audience;
mod boundary;
mod change_guards;
mod change_properties;
mod checks;
mod client;
mod command_line;
mod commit;
mod docs;
mod documents;
mod edit;
mod embed;
mod files;
mod finding_properties;
mod generated;
mod gnu_find;
mod grep;
mod grep_patterns;
mod guide;
mod habits;
mod ignoring;
mod image;
mod index;
mod journal;
mod layers;
mod listing;
mod look;
mod mcp;
mod names;
mod notebook;
mod outline;
mod patch;
mod read;
mod refs;
mod replies;
mod review;
mod run;
mod schemas;
mod syntax;
mod then;
mod todo;
mod undo;
mod web;
mod workspace;
mod write;
