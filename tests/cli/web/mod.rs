//! `at fetch` and `at search`, against servers that these tests start on loopback.

mod cache;
mod calls;
mod code;
mod formats;
mod html;
mod main_content;
mod network;
mod search;
mod selection;
mod server;
