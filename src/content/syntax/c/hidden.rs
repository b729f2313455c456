//! Gives a definition back the macros before it, which the grammar did not see.

use std::ops::Range;

use crate::content::lines;
use crate::content::syntax::symbol::Extent;

/// The words that compilers take only as a part of the declaration after them.
const ATTRIBUTES: [&str; 3] = ["__attribute__", "__declspec", "__extension__"];

/// The bytes of each macro that was hidden, with its arguments, in order.
#[derive(Default)]
pub struct HiddenMacros(pub Vec<Range<usize>>);

impl HiddenMacros {
    /// Takes the macros on a definition's line into it, as in `EXPORT int f()`, and those on the lines
    /// directly above into its decorators.
    pub fn widen(&self, extent: &mut Extent, source: &str) {
        extent.start = self.first_before(extent.start, 0, source);
        extent.decorators_start = extent.decorators_start.min(extent.start);
        let above = self.first_before(extent.decorators_start, 1, source);
        let starts_line = lines::start_before_blanks(source.as_bytes(), above).is_some();
        if above < extent.decorators_start && starts_line {
            extent.decorators_start = above;
            extent.has_doubtful_decorators = !ATTRIBUTES
                .iter()
                .any(|word| source[above..].starts_with(word));
        }
        extent.comment_start = extent.comment_start.min(extent.decorators_start);
    }

    /// The start of the run of macros that leads to `start`, with at most so many `newlines` after each.
    fn first_before(&self, mut start: usize, newlines: usize, source: &str) -> usize {
        let count = self.0.partition_point(|bytes| bytes.end <= start);
        for bytes in self.0[..count].iter().rev() {
            let gap = &source.as_bytes()[bytes.end..start];
            if !gap.trim_ascii_end().is_empty() || lines::newlines(gap) > newlines {
                break;
            }
            start = bytes.start;
        }
        start
    }
}
