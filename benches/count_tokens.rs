//! Reads a JSON list of texts on stdin, and writes the list of their lengths in o200k tokens.

use std::error::Error;
use std::io::{stdin, stdout};

fn main() -> Result<(), Box<dyn Error>> {
    let (texts, encoding): (Vec<String>, _) = (
        serde_json::from_reader(stdin())?,
        tiktoken_rs::o200k_base()?,
    );
    let counts: Vec<_> = texts
        .iter()
        .map(|text| encoding.encode_ordinary(text).len())
        .collect();
    Ok(serde_json::to_writer(stdout(), &counts)?)
}
