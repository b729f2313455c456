//! The arguments of `at fetch`, and its steps.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use encoding_rs::Encoding;
use serde_json::Value;
use url::Url;

use super::download::Download;
use super::page::show_page;
use super::select::{PartArgs, select};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{arg_name, flag};
use crate::tools::changing::Changing;
use crate::tools::context::Context;
use crate::tools::duration;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::slash::names_folder;
use crate::tools::tool::{Effects, RARE, Tool};
use crate::web::address;
use crate::web::client::HttpClient;
use crate::web::convert::{ConvertOptions, to_document};
use crate::web::deadline::Deadline;
use crate::web::guard::{AddressGuard, NamedHost};
use crate::web::message::HttpHeader;
use crate::workspace::Links;

/// What the server is asked for: a text that needs no converting, or the file as it is.
const MARKDOWN_FIRST: &str = "text/markdown, text/html;q=0.9, */*;q=0.8";
const ANYTHING: &str = "*/*";

/// Read a web page, PDF or office file as Markdown, or any text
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
    part: PartArgs,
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
    #[arg(long, alias = "max-time", default_value = "30s", value_parser = duration::parse, help_heading = RARE)]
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

    /// Headers may come as an object.
    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        if let Some(Value::Object(fields)) = arguments.0.get("header") {
            let mut headers = Vec::new();
            for (name, value) in fields {
                headers.push(match value {
                    Value::String(text) => format!("{name}: {text}"),
                    other => format!("{name}: {other}"),
                });
            }
            arguments.0.insert("header".to_owned(), headers.into());
        }
        arguments.timeout_from_milliseconds()
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        if let Some(question) = self.question.take() {
            if question.contains("://") && !question.contains(' ') {
                return Err(Code::Usage
                    .error("fetch takes one URL")
                    .hint("make a call for each"));
            }
            self.part.query = Some(question);
        }
        let typed = address::parse(&self.url)?;
        let wants_the_file = self.raw || self.output.is_some();
        let download = Download {
            client: HttpClient {
                guard: self.guard(&typed, cx)?,
                deadline: Deadline::after(self.timeout),
            },
            url: address::github_raw_file(&typed).unwrap_or(typed),
            accept: if wants_the_file {
                ANYTHING
            } else {
                MARKDOWN_FIRST
            },
            headers: self.headers(cx)?,
            shows_progress: cx.is_command_line(),
        };
        match &self.output {
            Some(path) => self.save(&download, path, cx, out),
            None => self.read(&download, cx, out),
        }
    }
}

impl Fetch {
    /// Only a person's or a shell's command line can allow more hosts than the configuration does.
    fn guard(&self, url: &Url, cx: &Context) -> Result<AddressGuard> {
        let mut guard = AddressGuard::configured(cx.workspace.policy())?;
        if !cx.is_command_line() {
            if self.allow_host.is_empty() {
                return Ok(guard);
            }
            return Err(Code::Denied
                .error(phrase![
                    arg_name("allow_host"),
                    " works only on the command line"
                ])
                .hint(
                    "the user can list hosts in allow_hosts under [fetch] in their configuration",
                ));
        }
        guard.can_widen = true;
        if address::is_loopback(url) {
            guard.allowed.extend(NamedHost::of(url));
        }
        for host in &self.allow_host {
            guard.allowed.push(host.parse()?);
        }
        Ok(guard)
    }

    fn headers(&self, cx: &Context) -> Result<Vec<HttpHeader>> {
        let mut headers = Vec::new();
        for line in &self.header {
            let header: HttpHeader = line.parse()?;
            // It would pick another site at an allowed address.
            if header.is_host() && !cx.is_command_line() {
                return Err(
                    Code::Denied.error("a Host header can be given only on the command line")
                );
            }
            headers.push(header);
        }
        Ok(headers)
    }

    /// Shows the document, or the part of it that was asked for.
    fn read(&self, download: &Download, cx: &Context, out: &mut Output) -> Result<()> {
        let reply =
            download.through_cache(cx.workspace.state(), self.part.offset, self.refresh, out)?;
        let url = reply.url.clone();
        let status = reply.status.as_u16();
        let fragment = match url.fragment().or(download.url.fragment()) {
            _ if self.raw || self.part.overrides_fragment() => None,
            None | Some("") => None,
            Some(fragment) => Some(address::percent_decoded(fragment)),
        };
        let options = ConvertOptions {
            raw: self.raw,
            whole: self.whole,
            encoding: self.encoding,
            fragment: fragment.clone(),
        };
        let deadline = download.client.deadline;
        let document = to_document(reply, options, deadline)?;
        let part = self.part.clone();
        let selected = deadline.run(move || select(document, &part, fragment.as_deref()))?;
        show_page(&selected, &self.part, &url, status, out)
    }

    /// Writes the reply's bytes to a file, as a change like any other.
    fn save(&self, download: &Download, path: &Path, cx: &Context, out: &mut Output) -> Result<()> {
        if path == Path::new("-") {
            return Err(Code::Usage
                .error(phrase![arg_name("output"), " needs a file's name"])
                .hint(phrase![
                    "for text on stdout, use ",
                    flag("raw"),
                    " with ",
                    flag("no_limit")
                ]));
        }
        // A refusal should not cost a download.
        cx.workspace.policy().require_writable()?;
        let place = cx.workspace.resolve_for_change(path, Links::Follow)?;
        if names_folder(path) {
            return Err(Code::IsDirectory
                .error(format!("{place} names a folder"))
                .hint("add the file's name"));
        }
        let reply = download.fresh(None)?;
        out.field("url", reply.url.as_str());
        out.field("status", reply.status.as_u16());
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            // The checks for slips of the pen are not for what a server sends.
            plan.set_forced(true);
            plan.write(&place, reply.body)
        })
    }
}
