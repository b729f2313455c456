//! `at find`.
//!
//! The flags and GNU's words both become an `entry_test`, which the `criteria` apply to each entry of a walk.

mod advice;
mod args;
mod bounds;
mod criteria;
mod entry_test;
mod expression;
mod gnu;
mod tool;

pub use args::Find;
