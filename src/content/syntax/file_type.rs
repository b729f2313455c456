//! Telling a file's language by its name, or else by its `#!` line.

use std::path::Path;

use super::component::Framework;
use super::language::Language;
use super::languages;

/// What sort of structure a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Definitions, and code that can be told from comments and strings.
    Code,
    /// Headings.
    Markdown,
    /// Keys.
    Data,
}

/// A format whose files are keys and values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFormat {
    Json,
    Yaml,
    Toml,
}

impl DataFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match FileType::of(path, "")? {
            FileType::Json => Some(Self::Json),
            FileType::Yaml => Some(Self::Yaml),
            FileType::Toml => Some(Self::Toml),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Yaml => "YAML",
            Self::Toml => "TOML",
        }
    }
}

/// Whether the file is Python source. `start` need hold only its first line.
pub fn is_python(path: &Path, start: &str) -> bool {
    let file_type = FileType::of(path, start);
    matches!(file_type, Some(FileType::Source(language)) if language.name == languages::PYTHON.name)
}

/// A kind of file that has a parser.
#[derive(Clone, Copy)]
pub(super) enum FileType {
    Source(&'static Language),
    Component(Framework),
    Markdown,
    Json,
    Yaml,
    Toml,
}

impl Family {
    /// `None` for a file in no known language. `start` need hold only the first line.
    pub fn of(path: &Path, start: &str) -> Option<Self> {
        Some(match FileType::of(path, start)? {
            FileType::Source(_) | FileType::Component(_) => Self::Code,
            FileType::Markdown => Self::Markdown,
            FileType::Json | FileType::Yaml | FileType::Toml => Self::Data,
        })
    }
}

impl FileType {
    pub fn of(path: &Path, source: &str) -> Option<Self> {
        let by_name = Self::by_name(path, source);
        by_name.or_else(|| {
            let program = interpreter(source)?;
            source_type(|language| language.interpreters.contains(&program))
        })
    }

    fn by_name(path: &Path, source: &str) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let ending = match name.rsplit_once('.') {
            _ if ["cargo.lock", "poetry.lock", "uv.lock", "pipfile"].contains(&&*name) => "toml",
            _ if ["composer.lock", "flake.lock", "pipfile.lock"].contains(&&*name) => "json",
            Some((stem, extension)) if !stem.is_empty() => extension,
            // `.bashrc` and `Gemfile` tell a language, but a file called `go` or `c` does not.
            Some(_) => &name,
            None if name.ends_with("file") => &name,
            None => return None,
        };
        match ending {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "json" | "jsonc" | "geojson" | "webmanifest" | ".babelrc" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            "toml" => Some(Self::Toml),
            "vue" => Some(Self::Component(Framework::Vue)),
            "svelte" => Some(Self::Component(Framework::Svelte)),
            "h" if has_cpp_keywords(source) => Some(Self::Source(&languages::CPP)),
            _ => source_type(|language| language.files.contains(&ending)),
        }
    }

    /// The names of all that can be parsed, for a hint.
    pub fn names() -> Vec<&'static str> {
        let languages = languages::ALL.iter().map(|language| language.name);
        let others = ["Vue", "Svelte", "JSON", "YAML", "TOML", "Markdown"];
        languages.chain(others).collect()
    }
}

fn source_type(fits: impl Fn(&Language) -> bool) -> Option<FileType> {
    let language = languages::ALL.iter().find(|language| fits(language))?;
    Some(FileType::Source(language))
}

/// C and C++ share the `.h` extension.
fn has_cpp_keywords(header: &str) -> bool {
    const OPENINGS: [&str; 7] = [
        "class ",
        "namespace ",
        "template <",
        "template<",
        "public:",
        "using ",
        "virtual ",
    ];
    let is_cpp = |line: &str| OPENINGS.iter().any(|opening| line.starts_with(opening));
    header.lines().map(str::trim_start).any(is_cpp) || header.contains("std::")
}

/// The program that a `#!` line runs, less its version: `python` for `#!/usr/bin/env python3.12`.
fn interpreter(source: &str) -> Option<&str> {
    let command = source.strip_prefix("#!")?.lines().next()?;
    let program = command
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-'))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
