//! `at find`.
//!
//! The flags and GNU's words both become a `condition`, which the `criteria` apply to each entry of a walk.

mod advice;
mod args;
mod bounds;
mod condition;
mod criteria;
mod expression;
mod gnu;
mod tool;

pub use args::Find;
