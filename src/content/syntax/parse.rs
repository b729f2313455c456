//! Parsing a file, whatever its language.

use std::borrow::Cow;
use std::path::Path;

use tree_sitter::Tree;

use super::c::{self, Bodies};
use super::component::Component;
use super::file_type::FileType;
use super::keys::{self, MAX_KEYS};
use super::language::Language;
use super::outline::Outline;
use super::prose::{self, CodeMap, Prose};
use super::uses::{NameUse, UseScanner};
use super::{collect, markdown};
use crate::error::{Code, Error, Result};
use crate::name::Name;

/// The largest file that is parsed. Its tree takes some forty times as much memory.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// From this size on, a JSON file is first searched for the one key that is wanted.
const LARGE_JSON_BYTES: usize = 1 << 20;

/// A parsed file. Broken code gives what can be made out.
pub struct Syntax<'s> {
    outline: Outline,
    /// `None` for Markdown and data.
    program: Option<Program<'s>>,
}

/// Source code with its syntax tree.
pub(super) struct Program<'s> {
    pub language: &'static Language,
    pub source: &'s str,
    /// The source with blanks for whatever is in the grammar's way.
    pub parsed: Cow<'s, str>,
    pub hidden_macros: c::HiddenMacros,
    pub tree: Tree,
    /// The prose in a component's markup, which the tree does not cover.
    markup_prose: Vec<Prose>,
}

impl<'s> Syntax<'s> {
    /// Parses `source`, the decoded text of the file at `path`.
    pub fn parse(path: &Path, source: &'s str) -> Result<Self> {
        let outline = match parsable_type(path, source)? {
            FileType::Markdown => Some(Outline::of_markdown(source)),
            FileType::Json => keys::json(source, None),
            FileType::Toml => keys::toml(source),
            FileType::Yaml => keys::yaml(source),
            code => return Self::of_code(code, source).ok_or_else(|| too_deep(path)),
        };
        Ok(Self {
            outline: outline.ok_or_else(|| too_many_keys(path))?,
            program: None,
        })
    }

    fn of_code(file_type: FileType, source: &'s str) -> Option<Self> {
        let mut program = Program::parse(file_type, source, Bodies::Hidden)?;
        let language = program.language;
        if let Some(reveal) = language.reveal
            && let Some(revealed) = reveal(&program.tree, &program.parsed)
        {
            program.tree = language.parse(&revealed)?;
            program.parsed = revealed.into();
        }
        let symbols = collect::definitions(&program);
        Some(Self {
            outline: Outline::new(symbols),
            program: Some(program),
        })
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    pub fn into_outline(self) -> Outline {
        self.outline
    }

    /// Which bytes are code; `None` for Markdown and data.
    pub fn code(&self) -> Option<CodeMap> {
        self.program.as_ref().map(Program::code)
    }

    /// Each place where code has `name`, a bare name, as a whole word.
    pub fn uses(&self, name: &str) -> Vec<NameUse> {
        let Some(program) = &self.program else {
            return Vec::new();
        };
        if name.is_empty() {
            return Vec::new();
        }
        let finder = UseScanner {
            language: program.language,
            tree: &program.tree,
            source: program.source,
            code: &program.code(),
            outline: &self.outline,
        };
        finder.uses(name)
    }
}

impl<'s> Program<'s> {
    /// `None` if the file is not code, or the parser gives up.
    pub fn parse(file_type: FileType, source: &'s str, bodies: Bodies) -> Option<Self> {
        let mut markup_prose = Vec::new();
        let mut hidden_macros = c::HiddenMacros::default();
        let (language, mut parsed) = match file_type {
            FileType::Source(language) if language.has_preprocessor => {
                let (masked, macros) = c::masked(source, bodies);
                hidden_macros = macros;
                (language, Cow::Owned(masked))
            }
            FileType::Source(language) => (language, Cow::Borrowed(source)),
            FileType::Component(framework) => {
                let component = Component::of(source, framework);
                markup_prose = component.prose;
                (component.language, Cow::Owned(component.scripts))
            }
            _ => return None,
        };
        if let Some(simplify) = language.simplify {
            parsed = Cow::Owned(simplify(&parsed));
        }
        Some(Self {
            tree: language.parse(&parsed)?,
            language,
            source,
            parsed,
            hidden_macros,
            markup_prose,
        })
    }

    pub fn code(&self) -> CodeMap {
        if self.language.has_preprocessor {
            return CodeMap::new(c::prose(self.source));
        }
        let mut prose = prose::in_tree(self.language, &self.tree, self.source);
        prose.extend_from_slice(&self.markup_prose);
        CodeMap::new(prose)
    }
}

impl CodeMap {
    /// Quicker than [`Syntax::parse`] where no definitions are needed. Fails for all but code.
    pub fn of(path: &Path, source: &str) -> Result<Self> {
        match parsable_type(path, source)? {
            FileType::Source(language) if language.has_preprocessor => {
                Ok(Self::new(c::prose(source)))
            }
            code @ (FileType::Source(_) | FileType::Component(_)) => {
                let program = Program::parse(code, source, Bodies::Hidden);
                Ok(program.ok_or_else(|| too_deep(path))?.code())
            }
            _ => Err(Code::Unsupported.error(format!("{} is not source code", Name::of(path)))),
        }
    }
}

impl Outline {
    /// The outline of `source`, the decoded text of the file at `path`.
    pub fn of(path: &Path, source: &str) -> Result<Self> {
        Syntax::parse(path, source).map(Syntax::into_outline)
    }

    pub fn of_markdown(source: &str) -> Self {
        Self::new(markdown::headings(source))
    }

    /// An outline in which to look up `names`. For large JSON it has little but the keys on the way
    /// to them, and so knows no limit of size.
    pub fn for_name(path: &Path, source: &str, names: &str) -> Result<Self> {
        if source.len() < LARGE_JSON_BYTES || !Self::is_searched_by_key(path) {
            return Self::of(path, source);
        }
        let pruned = keys::json(source, Some(names)).ok_or_else(|| too_many_keys(path))?;
        if pruned.find_loosely(names, "").is_ok() {
            return Ok(pruned);
        }
        Ok(Self::of(path, source).unwrap_or(pruned))
    }

    /// Whether [`for_name`](Self::for_name) takes this file at any size.
    pub fn is_searched_by_key(path: &Path) -> bool {
        matches!(FileType::of(path, ""), Some(FileType::Json))
    }

    /// The error for a file in no known language.
    pub fn unsupported(path: &Path) -> Error {
        let path = Name::of(path);
        Code::Unsupported
            .error(format!(
                "{path}: definitions cannot be found in this kind of file"
            ))
            .hint(format!("they can in {}", FileType::names().join(", ")))
    }
}

/// `bytes` as text to parse. Each invalid byte becomes `_`, so that offsets hold for both.
pub fn parsable(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(std::iter::repeat_n('_', chunk.invalid().len()));
    }
    Cow::Owned(text)
}

/// The type of a file, if it has a parser and is within that parser's limits.
fn parsable_type(path: &Path, source: &str) -> Result<FileType> {
    let shown = Name::of(path);
    if source.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        let message = format!("{shown}: files above {limit} MiB have no outline");
        return Err(Code::TooLarge.error(message));
    }
    let file_type = FileType::of(path, source).ok_or_else(|| Outline::unsupported(path))?;
    if matches!(file_type, FileType::Yaml) && keys::is_too_long_for_yaml(source) {
        let limit = keys::MAX_YAML_LINES;
        let message = format!("{shown}: YAML of more than {limit} lines has no outline");
        return Err(Code::TooLarge.error(message));
    }
    Ok(file_type)
}

fn too_deep(path: &Path) -> Error {
    Code::TooLarge.error(format!("{}: too deeply nested to parse", Name::of(path)))
}

fn too_many_keys(path: &Path) -> Error {
    let path = Name::of(path);
    Code::TooLarge.error(format!(
        "{path}: too deeply nested to parse, or has more than {MAX_KEYS} keys"
    ))
}
