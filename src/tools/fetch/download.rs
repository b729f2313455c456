//! Gets the reply for one call of `fetch`, from the server or the cache.

use url::Url;

use crate::error::Result;
use crate::output::{Output, Progress};
use crate::web::cache::CacheSlot;
use crate::web::client::HttpClient;
use crate::web::convert::status_error;
use crate::web::message::{HttpHeader, HttpReply, HttpRequest};
use crate::workspace::State;

/// What to download, and how.
pub struct Download {
    pub client: HttpClient,
    pub url: Url,
    pub accept: &'static str,
    pub headers: Vec<HttpHeader>,
    pub shows_progress: bool,
}

impl Download {
    /// A successful reply. With an `offset` it is the cached one, so that all pages come from one download.
    pub fn through_cache(
        &self,
        state: &State,
        offset: Option<usize>,
        refresh: bool,
        out: &mut Output,
    ) -> Result<HttpReply> {
        let url = self.url_without_fragment();
        let slot = CacheSlot::open(state, &self.request(&url), &self.client.guard);
        let mut cached = None;
        if !refresh {
            cached = slot.as_ref().and_then(CacheSlot::load);
            if offset.is_some()
                && let Some(reply) = cached
            {
                return Ok(reply);
            }
            if offset > Some(0) {
                out.note("downloaded afresh, so it may have changed since an earlier page");
            }
        }
        let reply = self.fresh(cached)?;
        if let Some(slot) = slot {
            slot.store(&reply);
        }
        Ok(reply)
    }

    /// A successful reply that the server vouches for: a new one, or `cached` if that still holds.
    pub fn fresh(&self, cached: Option<HttpReply>) -> Result<HttpReply> {
        let url = self.url_without_fragment();
        let mut progress = Progress::start(self.shows_progress);
        let mut on_progress = |bytes, total| progress.downloaded(bytes, total);
        let reply = self
            .client
            .get(&self.request(&url), cached, &mut on_progress)?;
        if !reply.status.is_success() {
            return Err(status_error(reply, self.client.deadline));
        }
        Ok(reply)
    }

    fn url_without_fragment(&self) -> Url {
        let mut url = self.url.clone();
        url.set_fragment(None);
        url
    }

    fn request<'a>(&'a self, url: &'a Url) -> HttpRequest<'a> {
        HttpRequest {
            url,
            accept: self.accept,
            headers: &self.headers,
        }
    }
}
