//! The options that every change to a file's text shares.

use encoding_rs::Encoding;

/// How a file is read, and whether the guards on changing it hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChangeOptions {
    /// Lifts the guards: line numbers need no tag, lines may be added twice, a patch may overwrite.
    pub force: bool,
    /// The encoding of a file that has no byte order mark, if it is not UTF-8.
    pub encoding: Option<&'static Encoding>,
}
