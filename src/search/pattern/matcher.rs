//! The two regex engines behind one interface.

use std::ops::Range;

use grep::matcher::Matcher as _;

/// A compiled pattern. Each thread should have a clone, which has its own cache.
#[derive(Clone, Debug)]
pub enum Matcher {
    Rust(grep::regex::RegexMatcher),
    /// Slower, but has look-around and back-references.
    Perl(grep::pcre2::RegexMatcher),
}

impl Matcher {
    /// The places in `text` that match and are not empty.
    pub fn matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || {
            while from < text.len() {
                let found = self.find_at(text, from)?;
                if !found.is_empty() {
                    from = found.end;
                    return Some(found);
                }
                from = found.end + 1;
            }
            None
        })
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.find_at(text, 0).is_some()
    }

    /// A pattern that exhausts PCRE2 counts as no match here. The scanner reports it.
    fn find_at(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let found = match self {
            Self::Rust(matcher) => matcher.find_at(text, from).ok()??,
            Self::Perl(matcher) => matcher.find_at(text, from).ok()??,
        };
        Some(found.start()..found.end())
    }
}
