//! The configuration: the user's file, each `.at.toml` from the root upwards, the environment and
//! the command line. Layers only ever narrow each other, so the strictest value is in force.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;

use super::environment::{env_path, expand_home};
use super::layer::{self, Agent, CONFIG_NAME, Layer};
use super::options::WorkspaceOptions;
use super::real_path::{Links, MOST_LINKS, real_path};
use crate::error::{Code, Result};

/// The settings in force.
#[derive(Debug, Default)]
pub struct Policy {
    layers: Vec<Layer>,
    user_file: Option<PathBuf>,
    /// Worked out when the first file of a change is asked about.
    stored_at: OnceLock<ConfigPaths>,
}

/// The real paths that a change must not touch, lest it change the configuration.
#[derive(Debug, Default)]
struct ConfigPaths {
    /// The user's file, whether or not it exists.
    user_file: Vec<PathBuf>,
    /// The files that exist under another name than `.at.toml`, and all that leads to them.
    ways: Vec<PathBuf>,
}

impl Policy {
    /// Reads every layer that holds for the main `root`.
    pub(super) fn load(root: &Path, options: &WorkspaceOptions) -> Result<Self> {
        let named = env_path("AT_CONFIG");
        let user_file = named.clone().or_else(default_user_file);
        let user_file = user_file.and_then(|path| std::path::absolute(path).ok());

        let mut layers = Vec::new();
        if let Some(path) = &user_file {
            layers.extend(Layer::read(path, None, options)?);
            // A policy that was asked for and is not there must not mean "no policy".
            if layers.is_empty() && named.is_some() {
                let problem = "AT_CONFIG names it, but it does not exist";
                return Err(layer::invalid(path, problem));
            }
        }
        for folder in root.ancestors() {
            let path = folder.join(CONFIG_NAME);
            layers.extend(Layer::read(&path, Some(folder), options)?);
        }
        if is_switched_on("AT_READ_ONLY") {
            layers.push(Layer::read_only_by("$AT_READ_ONLY"));
        }
        if options.read_only {
            layers.push(Layer::read_only_by("--read-only"));
        }
        if let Some(tools) = &options.tools {
            options
                .check_tools(tools)
                .map_err(|problem| Code::Usage.error(format!("--tools: {problem}")))?;
            layers.push(Layer::with_tools(tools));
        }
        Ok(Self {
            layers,
            user_file,
            stored_at: OnceLock::new(),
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
            let tools = layer.tools.as_ref()?.get_ref();
            Some((layer.origin.as_str(), tools.as_slice()))
        })
    }

    pub fn read_only(&self) -> bool {
        self.first_with(|layer| layer.read_only).is_some()
    }

    /// Fails if the workspace is read-only.
    pub fn require_writable(&self) -> Result<()> {
        match self.first_with(|layer| layer.read_only) {
            Some(Layer { origin, .. }) => {
                Err(Code::Denied.error(format!("the workspace is read-only, by {origin}")))
            }
            None => Ok(()),
        }
    }

    /// Whether a change to an existing file needs its tag.
    pub fn require_read(&self) -> bool {
        self.first_with(|layer| layer.require_read).is_some()
    }

    /// Whether changes and commands wait for a person.
    pub fn approve(&self) -> bool {
        self.first_with(|layer| layer.approve).is_some()
    }

    /// The budget of a reply, which no flag raises.
    pub fn max_bytes(&self) -> Option<usize> {
        let limits = self.layers.iter().filter_map(|layer| layer.max_bytes);
        limits.min().map(usize::from)
    }

    /// The private hosts that `fetch` may reach.
    pub fn allowed_hosts(&self) -> impl Iterator<Item = &str> {
        let tables = self.layers.iter().filter_map(|layer| layer.fetch.as_ref());
        tables
            .flat_map(|fetch| &fetch.allow_hosts)
            .map(String::as_str)
    }

    /// The programs for `at task`, by name.
    pub fn agents(&self) -> impl Iterator<Item = (&str, &Agent)> {
        let tables = self.layers.iter().filter_map(|layer| layer.agents.as_ref());
        tables.flatten().map(|(name, agent)| (name.as_str(), agent))
    }

    /// The paths of the setting `roots`.
    pub(super) fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let lists = self.layers.iter().filter_map(|layer| layer.roots.as_ref());
        lists.flatten().map(|path| self.beside_user_file(path))
    }

    /// The paths of the setting `read_roots`.
    pub(super) fn read_roots(&self) -> impl Iterator<Item = PathBuf> {
        let lists = self
            .layers
            .iter()
            .filter_map(|layer| layer.read_roots.as_ref());
        lists.flatten().map(|path| self.beside_user_file(path))
    }

    pub fn has_deny_rules(&self) -> bool {
        self.layers.iter().any(|layer| layer.denied.is_some())
    }

    /// Whether a `deny` rule is about the real path `path`, which is in `root`.
    pub(super) fn denies(&self, root: &Path, path: &Path, is_dir: bool) -> bool {
        let mut rules = self.layers.iter().filter_map(|layer| layer.denied.as_ref());
        rules.any(|denied| denied.covers(root, path, is_dir))
    }

    /// Whether the real path `path` is the user's file or the target of a linked `.at.toml`, a link
    /// on the way to one, or a folder above one.
    pub(super) fn is_stored_at(&self, path: &Path) -> bool {
        let stored_at = self.stored_at.get_or_init(|| self.config_paths());
        stored_at.user_file.iter().any(|file| file == path)
            || stored_at.ways.iter().any(|way| way.starts_with(path))
    }

    fn config_paths(&self) -> ConfigPaths {
        let mut paths = ConfigPaths::default();
        let mut existing = Vec::new();
        if let Some(file) = &self.user_file {
            paths.user_file.extend(link_and_target(file));
            if file.exists() {
                existing.push(file.clone());
            }
        }
        for link in self.layers.iter().filter_map(|layer| layer.link.clone()) {
            let next_hop = |hop: &PathBuf| Some(hop.parent()?.join(hop.read_link().ok()?));
            existing.extend(std::iter::successors(Some(link), next_hop).take(MOST_LINKS + 1));
        }
        for way in existing.iter().flat_map(|file| file.ancestors()) {
            paths.ways.extend(link_and_target(way));
        }
        paths
    }

    /// The first layer that turns a switch on.
    fn first_with(&self, switch: impl Fn(&Layer) -> Option<bool>) -> Option<&Layer> {
        self.layers.iter().find(|layer| switch(layer) == Some(true))
    }

    /// A path from the user's file, where a relative one starts at that file's folder.
    fn beside_user_file(&self, path: &Path) -> PathBuf {
        let folder = self.user_file().and_then(Path::parent);
        folder.unwrap_or(Path::new("/")).join(expand_home(path))
    }
}

fn default_user_file() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.config_dir().join("at/config.toml"))
}

fn is_switched_on(variable: &str) -> bool {
    let value = std::env::var_os(variable).unwrap_or_default();
    !["", "0", "false"].iter().any(|off| value == *off)
}

/// The real path of what the absolute `path` names, and of what that leads to if it is a link.
fn link_and_target(path: &Path) -> impl Iterator<Item = PathBuf> {
    [Links::Keep, Links::Follow]
        .into_iter()
        .filter_map(move |links| real_path(Path::new("/"), path, links))
}
