//! What is searched for, and what is found.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::{Serialize, Serializer};
use url::Url;

use crate::web::address;

/// Words to search the web for, and the filters on the results.
pub struct WebQuery {
    pub text: String,
    /// The greatest age of a result.
    pub days: Option<u32>,
    /// A domain, perhaps with the start of a path.
    pub site: Option<Url>,
}

impl WebQuery {
    /// `text`, with the operator that both providers know for a site.
    pub(super) fn with_site(&self, text: &str) -> String {
        match self.host_and_path() {
            Some((host, path)) => format!("{text} site:{host}{path}"),
            None => text.to_owned(),
        }
    }

    fn host_and_path(&self) -> Option<(&str, &str)> {
        let site = self.site.as_ref()?;
        Some((site.host_str()?, site.path().trim_end_matches('/')))
    }

    /// The first day that counts.
    pub(super) fn since(&self) -> Option<Date> {
        let age = SignedDuration::from_hours(24 * i64::from(self.days?));
        let start = Timestamp::now().checked_sub(age).unwrap_or_default();
        Some(day_of(start.max(Timestamp::UNIX_EPOCH)))
    }

    /// Whether a hit passes the filters. Not every engine behind a provider heeds them.
    pub(super) fn admits(&self, hit: &WebHit) -> bool {
        if hit.date.is_some() && hit.date < self.since() {
            return false;
        }
        let Some((host, path)) = self.host_and_path() else {
            return true;
        };
        Url::parse(&hit.url)
            .is_ok_and(|url| address::is_within(&url, host) && url.path().starts_with(path))
    }
}

/// The date in UTC.
pub(super) fn day_of(moment: Timestamp) -> Date {
    Offset::UTC.to_datetime(moment).date()
}

/// One result of a search.
#[derive(Debug, Serialize)]
pub struct WebHit {
    pub title: String,
    pub url: String,
    pub snippet: String,
    /// When the page was published.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "date_as_text"
    )]
    pub date: Option<Date>,
}

impl WebHit {
    /// `published` counts if it starts with `YYYY-MM-DD`.
    pub(super) fn new(title: &str, url: &str, snippet: &str, published: Option<&str>) -> Self {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        Self {
            title: one_line(title),
            url: url.to_owned(),
            snippet: one_line(snippet),
            date: published.and_then(|moment| moment.get(.."YYYY-MM-DD".len())?.parse().ok()),
        }
    }
}

fn date_as_text<S: Serializer>(date: &Option<Date>, serializer: S) -> Result<S::Ok, S::Error> {
    date.map(|date| date.to_string()).serialize(serializer)
}
