//! `at fetch`.

mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use encoding_rs::Encoding;
use url::Url;

use self::view::View;
use super::slash::names_folder;
use super::{Changing, Context, Effects, RARE, Tool};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::{Output, Progress};
use crate::phrase;
use crate::phrase::{arg_name, flag};
use crate::tools::JsonArg;
use crate::tools::JsonArgs;
use crate::web::client::{Client, Header, Reply, Request};
use crate::web::deadline::Deadline;
use crate::web::document::{Document, Reading, status_error};
use crate::web::guard::{Guard, NamedHost};
use crate::web::{address, cache};
use crate::workspace::Links;

const MARKDOWN_FIRST: &str = "text/markdown, text/html;q=0.9, */*;q=0.8";
const ANYTHING: &str = "*/*";

/// Read a web page as Markdown, or a PDF, JSON or text
///
/// The main content comes word for word, with its code blocks, tables and links. Addresses that are
/// not public are refused unless they are allowed by name.
#[derive(Args, Debug)]
pub struct Fetch {
    /// A #fragment selects that section
    url: String,
    /// The same as --query
    #[arg(hide = true, conflicts_with_all = ["query", "outline", "output"])]
    question: Option<String>,
    #[command(flatten)]
    view: View,
    /// Leave HTML unconverted
    #[arg(long)]
    raw: bool,
    /// Save the reply to this file instead
    #[arg(short, long, value_name = "PATH", conflicts_with_all = ["query", "section", "outline", "offset", "limit"])]
    output: Option<PathBuf>,
    /// Send 'Name: value'; not passed on to another origin
    #[arg(short = 'H', long, visible_alias = "headers", value_name = "HEADER", help_heading = RARE, add = JsonArg::PLAIN.may_be_encoded())]
    header: Vec<String>,
    /// Keep navigation, sidebars and footers too
    #[arg(long, help_heading = RARE)]
    whole: bool,
    /// Download again, whatever is cached
    #[arg(long, help_heading = RARE)]
    refresh: bool,
    /// Time for everything, conversion included
    #[arg(long, alias = "max-time", default_value = "30s", value_parser = super::duration::parse, help_heading = RARE)]
    timeout: Duration,
    /// Allow a private address; on the command line only
    #[arg(long, value_name = "HOST[:PORT]", help_heading = RARE)]
    allow_host: Vec<String>,
    /// Override the encoding that the server declares
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// Habits from curl that ask for what is so anyway.
    #[arg(short = 'L', long, hide = true, short_aliases = ['s', 'S', 'f'], aliases = ["silent", "show-error", "fail", "compressed"])]
    location: bool,
    #[arg(short = 'X', long, hide = true, value_parser = ["GET"])]
    request: Option<String>,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

impl Tool for Fetch {
    const NAME: &'static str = "fetch";
    const EXAMPLES: &'static str = "\
at fetch docs.python.org/3/library/json.html
at fetch docs.python.org/3/library/json.html 'how do I sort the keys?'
at fetch doc.rust-lang.org/std/vec/struct.Vec.html --section retain
at fetch example.org/logo.png --output logo.png";
    const EFFECTS: Effects = Effects {
        writes: true,
        ..Effects::NETWORK
    };

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        (
            "-A --user-agent -b --cookie -e --referer",
            "send it as a header, as in -H 'User-Agent: NAME'",
        ),
        ("-u --user", "put USER:PASSWORD@ before the URL's host"),
        (
            "-d --data --data-raw -F --form -T -I --head",
            "fetch sends only GET requests",
        ),
        (
            "-k --insecure --cacert",
            "to trust a private authority, name its certificate's file in $SSL_CERT_FILE",
        ),
        ("-O", "name the file with --output PATH"),
        ("--pages", "end the URL with #page=3"),
    ];

    fn effects(&self) -> Effects {
        Effects {
            writes: self.output.is_some(),
            ..Effects::NETWORK
        }
    }

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        if let Some(serde_json::Value::Object(fields)) = arguments.0.get("header") {
            let mut headers = Vec::new();
            for (name, value) in fields {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned);
                headers.push(format!("{name}: {text}"));
            }
            arguments.0.insert("header".to_owned(), headers.into());
        }
        arguments.timeout_from_milliseconds()
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        if self
            .question
            .as_ref()
            .is_some_and(|word| !word.contains(' ') && word.contains("://"))
        {
            return Err(Code::Usage
                .error("fetch takes one URL")
                .hint("make a call for each"));
        }
        self.view.query = self.view.query.take().or(self.question.take());
        let url = address::parse(&self.url)?;
        let client = Client {
            guard: self.guard(&url, cx)?,
            deadline: Deadline::after(self.timeout),
        };
        let url = address::github_raw_file(&url).unwrap_or(url);
        if let Some(path) = &self.output {
            return self.save(path, &url, &client, cx, out);
        }

        let reply = self.download(&url, &client, cx, out)?;
        let (address, status) = (reply.url.clone(), reply.status);
        let fragment = address
            .fragment()
            .or(url.fragment())
            .filter(|fragment| !fragment.is_empty());
        let fragment = fragment
            .map(address::percent_decoded)
            .filter(|_| !self.raw && !self.view.overrides_fragment());
        let reading = Reading {
            raw: self.raw,
            whole: self.whole,
            encoding: self.encoding,
            fragment: fragment.clone(),
        };
        let document = Document::read(reply, reading, client.deadline)?;
        let document = self
            .view
            .narrow(document, fragment, out.room(), client.deadline)?;
        self.view.show(document, &address, status.as_u16(), out)
    }
}

impl Fetch {
    fn guard(&self, url: &Url, cx: &Context) -> Result<Guard> {
        let mut guard = Guard::configured(cx.workspace.policy())?;
        if cx.is_command_line() {
            guard.can_widen = true;
            guard
                .allowed
                .extend(NamedHost::of(url).filter(|_| address::is_loopback(url)));
            for host in &self.allow_host {
                guard.allowed.push(host.parse()?);
            }
        } else if !self.allow_host.is_empty() {
            return Err(Code::Denied
                .error(phrase![
                    arg_name("allow_host"),
                    " works only on the command line"
                ])
                .hint(
                    "the user can list hosts in allow_hosts under [fetch] in their configuration",
                ));
        }
        Ok(guard)
    }

    fn save(
        &self,
        path: &Path,
        url: &Url,
        client: &Client,
        cx: &Context,
        out: &mut Output,
    ) -> Result<()> {
        if path == Path::new("-") {
            let instead = phrase![
                "for text on stdout, use ",
                flag("raw"),
                " with ",
                flag("no_limit")
            ];
            return Err(Code::Usage
                .error(phrase![arg_name("output"), " needs a file's name"])
                .hint(instead));
        }
        // A refusal should not cost a download.
        cx.workspace.policy().require_writable()?;
        let place = cx.workspace.resolve_for_change(path, Links::Follow)?;
        if names_folder(path) {
            return Err(Code::IsDirectory
                .error(format!("{place} names a folder"))
                .hint("add the file's name"));
        }
        let reply = self.download(url, client, cx, out)?;
        out.field("url", reply.url.as_str());
        out.field("status", reply.status.as_u16());
        self.changing
            .carry_out(Self::NAME, cx, out, |plan| plan.write(&place, reply.body))
    }

    /// A successful reply: the cached one for a later page, and otherwise one that the server vouches for.
    fn download(
        &self,
        url: &Url,
        client: &Client,
        cx: &Context,
        out: &mut Output,
    ) -> Result<Reply> {
        let headers = self
            .header
            .iter()
            .map(|line| line.parse())
            .collect::<Result<Vec<Header>>>()?;
        // It would pick another site at an allowed address.
        if !client.guard.can_widen && headers.iter().any(Header::is_host) {
            return Err(Code::Denied.error("a Host header can be given only on the command line"));
        }
        let mut url = url.clone();
        url.set_fragment(None);
        let accept = if self.raw || self.output.is_some() {
            ANYTHING
        } else {
            MARKDOWN_FIRST
        };
        let request = Request {
            url: &url,
            accept,
            headers: &headers,
        };

        let slot = self
            .output
            .is_none()
            .then(|| cache::Slot::open(cx.workspace.state(), &request, &client.guard))
            .flatten();
        let cached = slot
            .as_ref()
            .filter(|_| !self.refresh)
            .and_then(cache::Slot::load);
        let cached = match (cached, self.view.offset) {
            (Some(cached), Some(_)) => return Ok(cached),
            (None, Some(1..)) if !self.refresh => {
                out.note("downloaded afresh, so it may have changed since an earlier page");
                None
            }
            (cached, _) => cached,
        };
        let mut progress = Progress::start(cx.is_command_line());
        let reply = client.get(&request, cached, &mut |bytes, total| {
            progress.downloaded(bytes, total)
        })?;
        if !reply.status.is_success() {
            return Err(status_error(reply, client.deadline));
        }
        slot.inspect(|slot| slot.store(&reply));
        Ok(reply)
    }
}
