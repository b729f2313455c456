//! `at search`.

use std::time::Duration;

use clap::Args;

use super::context::Context;
use super::duration;
use super::json::JsonArgs;
use super::paging::Paging;
use super::tool::{Effects, RARE, Tool};
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, Total, style};
use crate::phrase::Phrase;
use crate::web::address;
use crate::web::client::HttpClient;
use crate::web::deadline::Deadline;
use crate::web::guard::AddressGuard;
use crate::web::search::{WebHit, WebQuery, WebResults, search};

const RESULTS_PER_PAGE: usize = 8;

/// Search the web
///
/// Through the SearXNG server at $AT_SEARXNG_URL, or else through Brave with $BRAVE_API_KEY.
#[derive(Args, Debug)]
pub struct SearchTool {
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
    #[arg(long, default_value = "30s", value_parser = duration::parse, help_heading = RARE)]
    timeout: Duration,
}

impl Tool for SearchTool {
    const NAME: &'static str = "search";
    const EXAMPLES: &'static str = "\
at search 'tokio select cancellation safety'
at search 'breaking changes' --site docs.djangoproject.com --days 90";
    const EFFECTS: Effects = Effects::NETWORK;

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let query = self.web_query()?;
        let client = HttpClient {
            guard: AddressGuard::configured(cx.workspace.policy())?,
            deadline: Deadline::after(self.timeout),
        };
        let offset = self.paging.offset.unwrap_or(0);
        let end_of_page = offset.saturating_add(self.paging.limit(out, RESULTS_PER_PAGE));
        // One hit past the page shows whether there is another.
        let outcome = search(&query, end_of_page.saturating_add(1), &client)?;
        show(outcome, self.paging, out);
        Ok(())
    }
}

impl SearchTool {
    fn web_query(&self) -> Result<WebQuery> {
        let mut text = self.query.clone();
        for word in &self.words {
            text.extend([" ", word]);
        }
        if text.trim().is_empty() {
            return Err(Code::Usage.error("the query is empty"));
        }
        let site = match &self.site {
            Some(site) => Some(address::parse(site.trim_start_matches(['*', '.']))?),
            None => None,
        };
        Ok(WebQuery {
            text,
            days: self.days,
            site,
        })
    }
}

fn show(outcome: WebResults, paging: Paging, out: &mut Output) {
    for note in outcome.notes {
        out.note(note);
    }
    if let Some(failure) = outcome.failure {
        out.omit(format!(
            "there may be more results, but the next request failed: {failure}"
        ));
    }
    if outcome.hits.is_empty() {
        out.note("no results; try fewer or other words");
        out.set_status(1);
    }
    let mut page = paging.open(out, "results", "result", RESULTS_PER_PAGE);
    for hit in &outcome.hits {
        page.offer(out, hit);
    }
    let total = if outcome.has_more {
        Total::AtLeast(page.seen())
    } else {
        Total::Exact(page.seen())
    };
    page.close_with(out, total, Phrase::default());
}

impl Render for WebHit {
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
