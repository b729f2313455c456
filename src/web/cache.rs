//! Recent replies, kept so that the pages of one document come from one download.
//!
//! An entry is a line of JSON followed by the body. It can always be fetched again, so one that
//! cannot be read or written is simply absent.

use std::hash::Hash;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ureq::http::{HeaderName, StatusCode, header};
use xxhash_rust::xxh3::Xxh3Default;

use super::client::{Reply, Request};
use super::guard::Guard;
use crate::workspace::{Area, Meta, State};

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

#[derive(Serialize, Deserialize)]
struct Head {
    version: u32,
    url: String,
    status: u16,
    headers: Vec<(String, String)>,
    length: usize,
}

/// The place of one request in the cache.
pub struct Slot {
    area: Area,
    name: String,
}

impl Slot {
    /// The name covers the request's headers and the hosts that it may reach, so a reply is never
    /// served to a call that could not have got it.
    pub fn open(state: &State, request: &Request<'_>, guard: &Guard) -> Option<Self> {
        let mut hasher = Xxh3Default::new();
        (request, &guard.allowed).hash(&mut hasher);
        Some(Self {
            area: state.area(AREA).ok()?,
            name: format!("{:032x}", hasher.digest128()),
        })
    }

    pub fn load(&self) -> Option<Reply> {
        self.area.dir.stat(&self.name).ok().filter(is_fresh)?;
        let mut bytes = self.area.dir.read(&self.name).ok()?;
        let body = bytes.split_off(memchr::memchr(b'\n', &bytes)? + 1);
        let head: Head = serde_json::from_slice(&bytes).ok()?;
        let headers = head.headers.iter().filter_map(|(name, value)| {
            Some((name.parse::<HeaderName>().ok()?, value.parse().ok()?))
        });
        (head.version == VERSION && head.length == body.len()).then_some(Reply {
            url: head.url.parse().ok()?,
            status: StatusCode::from_u16(head.status).ok()?,
            headers: headers.collect(),
            body,
        })
    }

    pub fn store(&self, reply: &Reply) {
        let headers = KEPT_HEADERS
            .iter()
            .filter_map(|name| Some((name.to_string(), reply.header(name)?.to_owned())));
        let head = Head {
            version: VERSION,
            url: reply.url.to_string(),
            status: reply.status.as_u16(),
            headers: headers.collect(),
            length: reply.body.len(),
        };
        let stored = serde_json::to_vec(&head).is_ok_and(|head| {
            self.area
                .dir
                .replace_file(&self.name, &[&head[..], b"\n", &reply.body].concat(), false)
                .is_ok()
        });
        if !stored {
            // An older version must not supply the next page of this one.
            let _ = self.area.dir.remove_file(&self.name);
        }
        self.area.prune(MAX_TOTAL_BYTES, LIFETIME);
    }
}

fn is_fresh(meta: &Meta) -> bool {
    meta.modified()
        .elapsed()
        .unwrap_or_else(|ahead| ahead.duration())
        < LIFETIME
}
