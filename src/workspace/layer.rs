//! The settings from one source, and reading them from a file.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::ambient;
use super::denied::Denied;
use super::options::WorkspaceOptions;
use crate::error::{Code, Error, Result};
use crate::name::Name;

/// The name of a workspace's own configuration file.
pub const CONFIG_NAME: &str = ".at.toml";

const LARGEST_FILE: u64 = 1 << 20;

/// The settings that widen the policy. A repository must not be able to set them.
const USER_ONLY: [&str; 4] = ["roots", "read_roots", "fetch", "agents"];

/// The settings from one file, variable or flag.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// Where they came from, as a message names it.
    #[serde(skip)]
    pub origin: String,
    /// The file, if it is a link. Its target is then configuration too.
    #[serde(skip)]
    pub(super) link: Option<PathBuf>,
    /// `deny`, compiled.
    #[serde(skip)]
    pub(super) denied: Option<Denied>,
    pub(super) tools: Option<Spanned<Vec<String>>>,
    pub(super) read_only: Option<bool>,
    pub(super) require_read: Option<bool>,
    pub(super) approve: Option<bool>,
    deny: Option<Spanned<Vec<String>>>,
    pub(super) max_bytes: Option<NonZeroUsize>,
    pub(super) roots: Option<Vec<PathBuf>>,
    pub(super) read_roots: Option<Vec<PathBuf>>,
    pub(super) fetch: Option<FetchSettings>,
    pub(super) agents: Option<BTreeMap<String, Agent>>,
}

/// The table `[fetch]`.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FetchSettings {
    #[serde(default)]
    pub allow_hosts: Vec<String>,
}

/// A program that `at task` can hand a prompt to.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub command: Vec<String>,
}

impl Layer {
    /// The layer of a flag or variable that makes the workspace read-only.
    pub(super) fn read_only_by(origin: &str) -> Self {
        Self {
            origin: origin.to_owned(),
            read_only: Some(true),
            ..Self::default()
        }
    }

    /// The layer of `--tools`.
    pub(super) fn with_tools(tools: &[String]) -> Self {
        Self {
            origin: "--tools".to_owned(),
            tools: Some(Spanned::new(0..0, tools.to_vec())),
            ..Self::default()
        }
    }

    /// Reads the file at `path`, which is the `.at.toml` of `folder` or else the user's own.
    pub(super) fn read(
        path: &Path,
        folder: Option<&Path>,
        options: &WorkspaceOptions,
    ) -> Result<Option<Self>> {
        // A sandbox may close the whole home folder; then too there is no file to obey.
        let Ok(entry) = path.symlink_metadata() else {
            return Ok(None);
        };
        let text = match read_text(path) {
            Ok(text) => text,
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Err(invalid(path, &error.to_string()));
            }
            // A workspace's policy whose file has gone must not mean "no policy".
            Err(_) if folder.is_some() && entry.is_symlink() => {
                return Err(invalid(path, "it is a link to nothing"));
            }
            Err(_) => return Ok(None),
        };
        let mut layer =
            Self::parse(&text, folder, options).map_err(|mistake| mistake.in_file(path, &text))?;
        layer.origin = Name::of(path).to_string();
        if entry.is_symlink() {
            layer.link = Some(path.to_owned());
        }
        Ok(Some(layer))
    }

    fn parse(
        text: &str,
        folder: Option<&Path>,
        options: &WorkspaceOptions,
    ) -> Result<Self, Mistake> {
        let mut layer: Self = toml::from_str(text)?;
        if folder.is_some() {
            let keys: BTreeMap<Spanned<String>, IgnoredAny> = toml::from_str(text)?;
            for key in keys.keys() {
                let name = key.get_ref().as_str();
                if USER_ONLY.contains(&name) {
                    let problem = format!(
                        "`{name}` would widen the policy, so only the user's own file may set it"
                    );
                    return Err(Mistake::at(key, problem));
                }
            }
        }
        if let Some(tools) = &layer.tools {
            options
                .check_tools(tools.get_ref())
                .map_err(|problem| Mistake::at(tools, format!("`tools`: {problem}")))?;
        }
        if let Some(deny) = &layer.deny {
            layer.denied = Denied::new(deny.get_ref(), folder)
                .map_err(|problem| Mistake::at(deny, format!("`deny`: {problem}")))?;
        }
        Ok(layer)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let file = ambient::open_file(path)?;
    file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is above the limit of 1M"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The error for a configuration file that cannot be used at all.
pub(super) fn invalid(path: &Path, problem: &str) -> Error {
    Code::InvalidInput.error(format!("{}: {problem}", Name::of(path)))
}

/// Something wrong in the text of a configuration file.
struct Mistake {
    offset: usize,
    problem: String,
}

impl Mistake {
    fn at<T>(value: &Spanned<T>, problem: String) -> Self {
        Self {
            offset: value.span().start,
            problem,
        }
    }

    fn in_file(self, path: &Path, text: &str) -> Error {
        let before = text.bytes().take(self.offset);
        let index = before.filter(|byte| *byte == b'\n').count();
        let number = index + 1;
        let mut message = format!("{}:{number}: ", Name::of(path));
        // Only the key is quoted: the file may be a link to something private.
        if let Some(line) = text.lines().nth(index)
            && let Some((key, _)) = line.split_once('=')
            && !self.problem.contains(key.trim())
        {
            message += &format!("`{}`: ", key.trim());
        }
        message += &self.problem;
        Code::InvalidInput.error(message).detail("line", number)
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        Self {
            offset: error.span().map_or(0, |span| span.start),
            problem: error.message().to_owned(),
        }
    }
}
