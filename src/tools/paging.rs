//! The paging flags that every tool with a long list shares.

use clap::Args;

use super::json::JsonArg;
use crate::output::{Output, Page};

// A doc comment here would become the help of each tool that has these flags.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Paging {
    /// Most results
    #[arg(long, value_name = "N", add = JsonArg::aliases(&["max_results", "head_limit"]))]
    pub limit: Option<usize>,
    /// Results to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<usize>,
}

impl Paging {
    /// Opens the JSON list `name` of `noun`s, with `usual` items to a page unless the caller says otherwise.
    pub fn open(self, out: &mut Output, name: &str, noun: &'static str, usual: usize) -> Page {
        Page::open(
            out,
            name,
            noun,
            self.offset.unwrap_or(0),
            self.limit(out, usual),
        )
    }

    /// The most items on the page.
    pub fn limit(self, out: &Output, usual: usize) -> usize {
        self.limit.unwrap_or(if out.settings().no_limit {
            usize::MAX
        } else {
            usual
        })
    }
}
