//! The configuration: the user's file, each `.at.toml` from the root upwards, the environment and
//! the command line. Layers only ever narrow each other, so the strictest value is in force.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::iter::successors;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::denied::Denied;
use super::resolve::real_path;
use super::{CONFIG_NAME, Links, Options, env_path, expand_home};
use crate::error::{Code, Error, Result};
use crate::output::Name;

const LARGEST_FILE: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Policy {
    layers: Vec<Layer>,
    user_file: Option<PathBuf>,
    /// The real paths of the user's file, and of all that leads to it. A change asks once for each file.
    user_places: OnceLock<(Vec<PathBuf>, Vec<PathBuf>)>,
}

/// The settings from one source.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// The file, variable or flag that they came from.
    #[serde(skip)]
    pub origin: String,
    /// The file, where it is a link: its target is configuration too.
    #[serde(skip)]
    link: Option<PathBuf>,
    #[serde(skip)]
    denied: Option<Denied>,
    tools: Option<Spanned<Vec<String>>>,
    read_only: Option<bool>,
    require_read: Option<bool>,
    approve: Option<bool>,
    deny: Option<Spanned<Vec<String>>>,
    max_bytes: Option<NonZeroUsize>,
    roots: Option<Spanned<Vec<PathBuf>>>,
    fetch: Option<Fetch>,
    agents: Option<BTreeMap<String, Agent>>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Fetch {
    #[serde(default)]
    allow_hosts: Vec<String>,
}

/// A program that `at task` can hand a prompt to.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub command: Vec<String>,
}

impl Policy {
    pub(super) fn load(root: &Path, options: &Options) -> Result<Self> {
        let named = env_path("AT_CONFIG");
        let platform = || {
            Some(
                etcetera::choose_base_strategy()
                    .ok()?
                    .config_dir()
                    .join("at/config.toml"),
            )
        };
        let user_file = named
            .clone()
            .or_else(platform)
            .and_then(|path| std::path::absolute(path).ok());
        let mut layers = Vec::new();
        if let Some(path) = &user_file {
            match Layer::read(path, None, options)? {
                Some(layer) => layers.push(layer),
                // A policy that was asked for and is not there must not mean "no policy".
                None if named.is_some() => {
                    return Err(invalid(
                        path,
                        None,
                        "AT_CONFIG names it, but it does not exist",
                    ));
                }
                None => {}
            }
        }
        for folder in root.ancestors() {
            layers.extend(Layer::read(
                &folder.join(CONFIG_NAME),
                Some(folder),
                options,
            )?);
        }
        let read_only = |origin: &str| Layer {
            origin: origin.into(),
            read_only: Some(true),
            ..Layer::default()
        };
        if std::env::var_os("AT_READ_ONLY")
            .is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
        {
            layers.push(read_only("$AT_READ_ONLY"));
        }
        layers.extend(options.read_only.then(|| read_only("--read-only")));
        if let Some(tools) = &options.tools {
            options
                .check_tools(tools)
                .map_err(|problem| Code::Usage.error(format!("--tools: {problem}")))?;
            let tools = Some(Spanned::new(0..0, tools.clone()));
            layers.push(Layer {
                origin: "--tools".into(),
                tools,
                ..Layer::default()
            });
        }
        Ok(Self {
            layers,
            user_file,
            user_places: OnceLock::new(),
        })
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Where the user's own file is looked for.
    pub fn user_file(&self) -> Option<&Path> {
        self.user_file.as_deref()
    }

    /// Each list of permitted tools, with its origin. A tool must be on all of them.
    pub fn tool_lists(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.layers.iter().filter_map(|layer| {
            Some((
                layer.origin.as_str(),
                layer.tools.as_ref()?.get_ref().as_slice(),
            ))
        })
    }

    pub fn read_only(&self) -> bool {
        self.layers
            .iter()
            .any(|layer| layer.read_only == Some(true))
    }

    /// Fails if the workspace is read-only.
    pub fn require_writable(&self) -> Result<()> {
        match self
            .layers
            .iter()
            .find(|layer| layer.read_only == Some(true))
        {
            Some(layer) => {
                Err(Code::Denied.error(format!("the workspace is read-only, by {}", layer.origin)))
            }
            None => Ok(()),
        }
    }

    pub fn require_read(&self) -> bool {
        self.layers
            .iter()
            .any(|layer| layer.require_read == Some(true))
    }

    pub fn approve(&self) -> bool {
        self.layers.iter().any(|layer| layer.approve == Some(true))
    }

    pub fn max_bytes(&self) -> Option<usize> {
        self.layers
            .iter()
            .filter_map(|layer| layer.max_bytes)
            .min()
            .map(usize::from)
    }

    pub fn allowed_hosts(&self) -> impl Iterator<Item = &str> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.fetch)
            .flat_map(|fetch| &fetch.allow_hosts)
            .map(String::as_str)
    }

    pub fn agents(&self) -> impl Iterator<Item = (&str, &Agent)> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.agents)
            .flatten()
            .map(|(name, agent)| (name.as_str(), agent))
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let beside = self
            .user_file
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new("/"));
        let roots = self
            .layers
            .iter()
            .flat_map(|layer| &layer.roots)
            .flat_map(Spanned::get_ref);
        roots.map(|root| beside.join(expand_home(root)))
    }

    pub fn has_deny_rules(&self) -> bool {
        self.layers.iter().any(|layer| layer.denied.is_some())
    }

    pub(super) fn denies(&self, root: &Path, path: &Path, is_dir: bool) -> bool {
        self.layers
            .iter()
            .flat_map(|layer| &layer.denied)
            .any(|denied| denied.covers(root, path, is_dir))
    }

    /// Whether the real path `path` is the user's file or the target of a linked `.at.toml`, a link on
    /// the way to one, or a folder above one.
    pub(super) fn is_in(&self, path: &Path) -> bool {
        let (file, ways) = self.user_places.get_or_init(|| {
            let real = |way: &Path| {
                [Links::Keep, Links::Follow].map(|links| real_path(Path::new("/"), way, links))
            };
            let links = self.layers.iter().flat_map(|layer| &layer.link);
            let hops = links.flat_map(|link| {
                successors(Some(link.clone()), |hop| {
                    Some(hop.parent()?.join(hop.read_link().ok()?))
                })
            });
            let existing: Vec<_> = self
                .user_file
                .iter()
                .filter(|file| file.exists())
                .cloned()
                .chain(hops)
                .collect();
            let ways = existing
                .iter()
                .flat_map(|file| file.ancestors())
                .flat_map(real)
                .flatten()
                .collect();
            (
                self.user_file
                    .iter()
                    .flat_map(|file| real(file))
                    .flatten()
                    .collect(),
                ways,
            )
        });
        file.iter().any(|file| file == path) || ways.iter().any(|way| way.starts_with(path))
    }
}

impl Layer {
    /// Reads the file at `path`, which is the `.at.toml` of `folder` or else the user's own.
    fn read(path: &Path, folder: Option<&Path>, options: &Options) -> Result<Option<Self>> {
        // A sandbox may close the whole home folder; then too there is no file to obey.
        let Ok(entry) = path.symlink_metadata() else {
            return Ok(None);
        };
        let text = match read_text(path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                // A workspace's policy whose file has gone must not mean "no policy".
                let is_dangling = folder.is_some() && entry.is_symlink();
                return if is_dangling {
                    Err(invalid(path, None, "it is a link to nothing"))
                } else {
                    Ok(None)
                };
            }
            text => text.map_err(|error| invalid(path, None, &error.to_string()))?,
        };
        let at = |offset: usize, problem: &str| invalid(path, Some((&text, offset)), problem);
        let refused =
            |error: toml::de::Error| at(error.span().map_or(0, |span| span.start), error.message());
        let mut layer: Self = toml::from_str(&text).map_err(refused)?;
        if folder.is_some() {
            let keys: BTreeMap<Spanned<String>, serde::de::IgnoredAny> =
                toml::from_str(&text).map_err(refused)?;
            if let Some(key) = keys
                .keys()
                .find(|key| ["roots", "fetch", "agents"].contains(&key.get_ref().as_str()))
            {
                let problem = format!(
                    "`{}` would widen the policy, so only the user's own file may set it",
                    key.get_ref()
                );
                return Err(at(key.span().start, &problem));
            }
        }
        if let Some(tools) = &layer.tools {
            options
                .check_tools(tools.get_ref())
                .map_err(|problem| at(tools.span().start, &format!("`tools`: {problem}")))?;
        }
        if let Some(deny) = &layer.deny {
            layer.denied = Denied::new(deny.get_ref(), folder)
                .map_err(|problem| at(deny.span().start, &format!("`deny`: {problem}")))?;
        }
        Ok(Some(Self {
            origin: Name::of(path).to_string(),
            link: entry.is_symlink().then(|| path.to_owned()),
            ..layer
        }))
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let file = super::ambient::open_file(path)?;
    let mut bytes = Vec::new();
    if file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is above the limit of 1M"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `position` is the file's text and the offset of the fault in it.
fn invalid(path: &Path, position: Option<(&str, usize)>, problem: &str) -> Error {
    let path = Name::of(path);
    let Some((text, offset)) = position else {
        return Code::InvalidInput.error(format!("{path}: {problem}"));
    };
    let index = text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count();
    // Only the key is quoted: the file may be a link to something private.
    let key = text
        .lines()
        .nth(index)
        .and_then(|line| line.split_once('='))
        .map(|(key, _)| key.trim());
    let key = key
        .filter(|key| !problem.contains(key))
        .map(|key| format!("`{key}`: "))
        .unwrap_or_default();
    Code::InvalidInput
        .error(format!("{path}:{}: {key}{problem}", index + 1))
        .detail("line", index + 1)
}
