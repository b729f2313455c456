//! Brave's Web Search API: <https://api-dashboard.search.brave.com/documentation>

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use ureq::http::StatusCode;
use url::Url;

use super::{Found, Hit, Provider, Query, day, parse_json, server};
use crate::content::html;
use crate::error::{Code, Error, Result};
use crate::output::units;
use crate::web::client::{Header, Reply};
use crate::web::deadline::Deadline;
use crate::web::setting;

const SERVER: &str = "https://api.search.brave.com";
const PAGE_SIZE: &str = "20";
const MAX_QUERY_CHARACTERS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;

pub struct Brave {
    endpoint: Url,
    key: String,
    token: [Header; 1],
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    query: Echo,
    /// Absent when nothing was found.
    web: Option<Web>,
}

#[derive(Default, Deserialize)]
struct Echo {
    altered: Option<String>,
    more_results_available: Option<bool>,
}

#[derive(Deserialize)]
struct Web {
    results: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    title: String,
    url: String,
    description: Option<String>,
    page_age: Option<String>,
}

impl Brave {
    pub fn with(key: String) -> Result<Self> {
        let mut endpoint = server(
            "AT_BRAVE_URL",
            setting("AT_BRAVE_URL").as_deref().unwrap_or(SERVER),
        )?;
        endpoint.set_path(&format!(
            "{}/res/v1/web/search",
            endpoint.path().trim_end_matches('/')
        ));
        let token = format!("X-Subscription-Token: {key}").parse();
        let token = token.map_err(|_| {
            Code::NotConfigured.error("$BRAVE_API_KEY holds characters that no key has")
        })?;
        Ok(Self {
            endpoint,
            key,
            token: [token],
        })
    }

    fn failure(&self, reply: &Reply) -> Error {
        let body: serde_json::Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let [code, detail] =
            ["code", "detail"].map(|name| body["error"][name].as_str().unwrap_or_default());
        let message = format!("Brave: {} {code} {detail}", reply.status);
        let error = Code::Http
            .error(message.trim_end())
            .detail("status", reply.status.as_u16());
        match self.wait(reply) {
            Some(wait) if reply.status == StatusCode::TOO_MANY_REQUESTS => {
                error.hint(format!("the limit is lifted in {}", units::duration(wait)))
            }
            _ if code == "SUBSCRIPTION_TOKEN_INVALID"
                || reply.status == StatusCode::UNAUTHORIZED =>
            {
                error.hint("check the key in $BRAVE_API_KEY")
            }
            _ => error,
        }
    }
}

impl Provider for Brave {
    fn page_url(&self, query: &Query, page: usize) -> Result<Url> {
        let text = query.with_site(&query.text);
        if text.chars().count() > MAX_QUERY_CHARACTERS
            || text.split_whitespace().count() > MAX_QUERY_WORDS
        {
            let limits = format!("{MAX_QUERY_CHARACTERS} characters and {MAX_QUERY_WORDS} words");
            return Err(
                Code::InvalidInput.error(format!("Brave takes a query of at most {limits}"))
            );
        }
        let mut url = self.endpoint.clone();
        url.query_pairs_mut()
            .extend_pairs([
                ("q", &*text),
                ("count", PAGE_SIZE),
                ("result_filter", "query,web"),
                ("text_decorations", "false"),
            ])
            // Its offset counts pages.
            .append_pair("offset", &page.to_string())
            .extend_pairs(freshness(query).map(|freshness| ("freshness", freshness)));
        Ok(url)
    }

    fn secrets(&self) -> Vec<String> {
        vec![self.key.clone()]
    }

    fn headers(&self) -> &[Header] {
        &self.token
    }

    /// Each header lists a number for every window, such as the second and the month. A window whose
    /// limit is 0 has none.
    fn wait(&self, reply: &Reply) -> Option<Duration> {
        let [limits, remaining, resets] = ["limit", "remaining", "reset"].map(|name| {
            let list = reply
                .header(format!("x-ratelimit-{name}"))
                .unwrap_or_default();
            list.split(',')
                .filter_map(|number| number.trim().parse().ok())
                .collect::<Vec<u64>>()
        });
        let is_spent =
            |window: &usize| remaining.get(*window) == Some(&0) && limits.get(*window) != Some(&0);
        let spent = (0..resets.len())
            .filter(is_spent)
            .map(|window| resets[window])
            .max();

        spent
            .or(resets.first().copied())
            .map(Duration::from_secs)
            .or_else(|| reply.retry_after())
    }

    fn read(&self, reply: Reply, _: &Query, deadline: Deadline) -> Result<Found> {
        if !reply.status.is_success() {
            return Err(self.failure(&reply));
        }
        let answer: Answer = parse_json("Brave", &reply)?;
        // Its only tag is the highlight; any other `<` is text, as in `Vec<T>`.
        let plain = |text: &str| {
            html::unescape(
                &text.replace("<strong>", "").replace("</strong>", ""),
                deadline.end(),
            )
        };
        let hits = answer
            .web
            .into_iter()
            .flat_map(|web| web.results)
            .map(|entry| {
                let (title, snippet) = (
                    plain(&entry.title)?,
                    plain(&entry.description.unwrap_or_default())?,
                );
                Ok(Hit::new(
                    &title,
                    entry.url,
                    &snippet,
                    entry.page_age.as_deref(),
                ))
            });
        Ok(Found {
            hits: hits.collect::<Result<_>>()?,
            has_more: answer.query.more_results_available.unwrap_or(false),
            notes: answer
                .query
                .altered
                .iter()
                .map(|altered| format!("Brave searched for: {altered}"))
                .collect(),
            failure: None,
        })
    }
}

fn freshness(query: &Query) -> Option<String> {
    Some(match query.days? {
        1 => "pd".to_owned(),
        7 => "pw".to_owned(),
        31 => "pm".to_owned(),
        365 => "py".to_owned(),
        _ => format!("{}to{}", query.since()?, day(Timestamp::now())),
    })
}
