//! The programming languages. Adding one takes its grammar crate, a file here and an entry in [`ALL`].

mod bash;
mod c;
mod c_sharp;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod script;
mod swift;

pub use c::CPP;
pub use python::PYTHON;
pub use script::{JAVASCRIPT, TSX, TYPESCRIPT};

use super::language::Language;

pub static ALL: &[&Language] = &[
    &rust::RUST,
    &python::PYTHON,
    &JAVASCRIPT,
    &TYPESCRIPT,
    &TSX,
    &go::GO,
    &java::JAVA,
    &kotlin::KOTLIN,
    &swift::SWIFT,
    &c::C,
    &CPP,
    &c_sharp::C_SHARP,
    &ruby::RUBY,
    &php::PHP,
    &bash::BASH,
];
