//! Recent replies, kept so that the pages of one document come from one download.
//!
//! An entry is a line of JSON followed by the body. It can always be fetched again, so one that
//! cannot be read or written is simply absent.

use std::hash::Hash;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ureq::http::{HeaderMap, HeaderName, StatusCode, header};
use xxhash_rust::xxh3::Xxh3Default;

use super::guard::AddressGuard;
use super::message::{HttpReply, HttpRequest};
use crate::workspace::{Area, State};

const AREA: &str = "pages";
const VERSION: u32 = 1;
const LIFETIME: Duration = Duration::from_secs(15 * 60);
const MAX_TOTAL_BYTES: u64 = 200 << 20;
/// Cookies and the like stay off the disk.
const KEPT_HEADERS: [HeaderName; 4] = [
    header::CONTENT_TYPE,
    header::DATE,
    header::ETAG,
    header::LAST_MODIFIED,
];

/// The first line of an entry.
#[derive(Serialize, Deserialize)]
struct CacheHeader {
    version: u32,
    url: String,
    status: u16,
    headers: Vec<(String, String)>,
    /// Of the body.
    length: usize,
}

/// The place of one request in the cache.
pub struct CacheSlot {
    area: Area,
    name: String,
}

impl CacheSlot {
    /// The name covers the request's headers and the hosts that it may reach, so a reply is never
    /// served to a call that could not have got it.
    pub fn open(state: &State, request: &HttpRequest<'_>, guard: &AddressGuard) -> Option<Self> {
        let mut hasher = Xxh3Default::new();
        (request, &guard.allowed).hash(&mut hasher);
        Some(Self {
            area: state.area(AREA).ok()?,
            name: format!("{:032x}", hasher.digest128()),
        })
    }

    /// The reply that was stored here, if it is recent and whole.
    pub fn load(&self) -> Option<HttpReply> {
        let stored_at = self.area.dir.stat(&self.name).ok()?.modified();
        // The clock may have been set back since.
        let age = stored_at.elapsed().unwrap_or_else(|ahead| ahead.duration());
        if age >= LIFETIME {
            return None;
        }
        let mut bytes = self.area.dir.read(&self.name).ok()?;
        let body = bytes.split_off(memchr::memchr(b'\n', &bytes)? + 1);
        let stored: CacheHeader = serde_json::from_slice(&bytes).ok()?;
        if stored.version != VERSION || stored.length != body.len() {
            return None;
        }
        let mut headers = HeaderMap::new();
        for (name, value) in stored.headers {
            headers.insert(name.parse::<HeaderName>().ok()?, value.parse().ok()?);
        }
        Some(HttpReply {
            url: stored.url.parse().ok()?,
            status: StatusCode::from_u16(stored.status).ok()?,
            headers,
            body,
        })
    }

    /// Puts `reply` here, and removes the entries that are too old or too many.
    pub fn store(&self, reply: &HttpReply) {
        if self.write(reply).is_err() {
            // An older version must not supply the next page of this one.
            let _ = self.area.dir.remove_file(&self.name);
        }
        self.area.prune(MAX_TOTAL_BYTES, LIFETIME);
    }

    fn write(&self, reply: &HttpReply) -> io::Result<()> {
        let headers = KEPT_HEADERS
            .iter()
            .filter_map(|name| Some((name.to_string(), reply.header(name)?.to_owned())));
        let mut entry = serde_json::to_vec(&CacheHeader {
            version: VERSION,
            url: reply.url.to_string(),
            status: reply.status.as_u16(),
            headers: headers.collect(),
            length: reply.body.len(),
        })?;
        entry.push(b'\n');
        entry.extend_from_slice(&reply.body);
        self.area.dir.replace_file(&self.name, &entry, false)
    }
}
