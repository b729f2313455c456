//! `at search`.

use std::time::Duration;

use clap::Args;

use super::{Context, Effects, Paging, RARE, Tool};
use crate::error::{Code, Result};
use crate::output::{Name, Output, Render, Text, Total, style};
use crate::phrase::Phrase;
use crate::tools::JsonArgs;
use crate::web::address;
use crate::web::client::Client;
use crate::web::deadline::Deadline;
use crate::web::guard::Guard;
use crate::web::search::{self, Hit, Query};

const USUAL_RESULTS: usize = 8;

/// Search the web
///
/// Through the SearXNG server at $AT_SEARXNG_URL, or else through Brave with $BRAVE_API_KEY.
#[derive(Args, Debug)]
pub struct Search {
    /// What to look for
    query: String,
    /// More of the query, typed without quotes
    #[arg(hide = true)]
    words: Vec<String>,
    /// Only from the last N days
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Only from this domain
    #[arg(long, value_name = "DOMAIN")]
    site: Option<String>,
    #[command(flatten)]
    paging: Paging,
    /// Time for all requests
    #[arg(long, default_value = "30s", value_parser = super::duration::parse, help_heading = RARE)]
    timeout: Duration,
}

impl Tool for Search {
    const NAME: &'static str = "search";
    const EXAMPLES: &'static str = "\
at search 'tokio select cancellation safety'
at search 'breaking changes' --site docs.djangoproject.com --days 90";
    const EFFECTS: Effects = Effects::NETWORK;

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let text = [vec![self.query], self.words].concat().join(" ");
        if text.trim().is_empty() {
            return Err(Code::Usage.error("the query is empty"));
        }
        let site = self
            .site
            .map(|site| address::parse(site.trim_start_matches(['*', '.'])))
            .transpose()?;
        // One hit past the page shows whether there is another.
        let wanted = self
            .paging
            .offset
            .unwrap_or(0)
            .saturating_add(self.paging.limit(out, USUAL_RESULTS))
            .saturating_add(1);
        let client = Client {
            guard: Guard::configured(cx.workspace.policy())?,
            deadline: Deadline::after(self.timeout),
        };
        let found = search::search(
            &Query {
                text,
                days: self.days,
                site,
            },
            wanted,
            &client,
        )?;

        found.notes.into_iter().for_each(|note| out.note(note));
        if let Some(failure) = found.failure {
            out.cut(format!(
                "there may be more results, but the next request failed: {failure}"
            ));
        }
        if found.hits.is_empty() {
            out.note("no results; try fewer or other words");
            out.set_status(1);
        }
        let mut page = self.paging.open(out, "results", "result", USUAL_RESULTS);
        for hit in &found.hits {
            page.offer(out, hit);
        }
        let total = if found.has_more {
            Total::AtLeast(page.seen())
        } else {
            Total::Exact(page.seen())
        };
        page.close_with(out, total, Phrase::default());
        Ok(())
    }
}

impl Render for Hit {
    fn render(&self, text: &mut Text) {
        text.name(style::STRONG, Name(self.title.as_bytes()));
        if let Some(date) = &self.date {
            text.styled(style::FAINT, format_args!(" ({date})"));
        }
        text.newline()
            .name(style::LINK, Name(self.url.as_bytes()))
            .newline();
        if !self.snippet.is_empty() {
            text.content(&self.snippet).newline();
        }
        text.newline();
    }
}
