//! From the addresses and the edits of a call to what is done to which file.

use crate::change::edit::{Edit, Fields, Script, Selectors, edit_file, edit_many};
use crate::change::replace::{TextEdit, WantedPlaces, Within};
use crate::change::{ChangeOptions, Plan};
use crate::content::address::{Address, Part};
use crate::content::span::Span;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg_name;
use crate::search::Walk;
use crate::tools::Context;
use crate::workspace::{Kind, Meta, Place};

/// The edits of a call, as they were given.
pub(super) enum EditInput {
    Fields(Fields),
    /// Blocks, hunks or a JSON list, and the flags that hold for its text edits.
    Script(Vec<u8>, Selectors),
}

/// What a call does.
pub(super) enum EditWork {
    /// Each file has edits of its own, all of which must land there.
    Files(Vec<(Place, Script)>),
    /// The same edits wherever they match in these files and folders.
    Search {
        starts: Vec<(Place, Meta)>,
        edits: Vec<TextEdit>,
    },
}

impl EditWork {
    pub fn new(cx: &Context, addresses: Vec<Address>, input: EditInput) -> Result<Self> {
        let is_one_file = matches!(&addresses[..], [only] if only.meta.kind != Kind::Dir);
        if !is_one_file && addresses.iter().all(|address| address.part.is_none()) {
            return Self::search(cx, addresses, &input);
        }
        let mut files: Vec<(Place, Script)> = Vec::new();
        for (place, part) in join_lines(addresses)? {
            let script = input.script(cx, Some(&place), part)?;
            let earlier = files
                .iter_mut()
                .find(|(known, _)| known.path() == place.path());
            match (earlier, script) {
                (None, script) => files.push((place, script)),
                (Some((_, Script::Edits(edits))), Script::Edits(more)) => edits.extend(more),
                (Some(_), _) => return Err(Code::Usage.error(format!("{place} is named twice"))),
            }
        }
        Ok(Self::Files(files))
    }

    /// Whether it searches many files, and each edit replaces all of its matches.
    pub fn replaces_all_in_many_files(&self) -> bool {
        match self {
            Self::Files(_) => false,
            Self::Search { edits, .. } => edits.iter().all(|edit| edit.matching.wanted.is_all()),
        }
    }

    /// Matches the edits, and puts the edited files in `plan`. `walk` finds the files in folders.
    pub fn add_to(&self, plan: &mut Plan, walk: Walk, options: ChangeOptions) -> Result<()> {
        match self {
            Self::Files(files) => {
                for (place, script) in files {
                    edit_file(plan, place, script, options)?;
                }
                Ok(())
            }
            Self::Search { starts, edits } => edit_many(plan, walk, starts, edits, options),
        }
    }

    /// The work for a folder or several whole files, which only edits by text can do.
    fn search(cx: &Context, addresses: Vec<Address>, input: &EditInput) -> Result<Self> {
        let Script::Edits(given) = input.script(cx, None, None)? else {
            return Err(needs_one_file(&addresses));
        };
        let mut edits = Vec::new();
        for edit in given {
            match edit {
                Edit::Text(edit) if !matches!(edit.matching.wanted, WantedPlaces::Nearest(_)) => {
                    edits.push(*edit);
                }
                _ => return Err(needs_one_file(&addresses)),
            }
        }
        let starts = addresses
            .into_iter()
            .map(|address| (address.place, address.meta));
        Ok(Self::Search {
            starts: starts.collect(),
            edits,
        })
    }
}

fn needs_one_file(addresses: &[Address]) -> Error {
    match addresses {
        [folder] => Code::IsDirectory.error(format!(
            "{} is a folder, but only an old text is sought in many files",
            folder.place
        )),
        _ => Code::Usage
            .error("line numbers and hunks are about one file")
            .hint("give each file its own lines, as in a.py:10 b.py:25; `at patch` takes hunks for several"),
    }
}

/// Each file with the part of it that is meant. All the lines of one file are one part.
fn join_lines(addresses: Vec<Address>) -> Result<Vec<(Place, Option<Within>)>> {
    let mut joined: Vec<(Place, Option<Within>)> = Vec::new();
    for Address { place, meta, part } in addresses {
        if meta.kind == Kind::Dir {
            return Err(Code::Usage.error(format!(
                "{place} is a folder, which does not go with the addresses of parts of files"
            )));
        }
        let part = part.map(|part| within(&place, part)).transpose()?;
        let earlier_lines = joined.iter_mut().find_map(|(known, part)| match part {
            Some(Within::Lines(spans)) if known.path() == place.path() => Some(spans),
            _ => None,
        });
        match (earlier_lines, part) {
            (Some(spans), Some(Within::Lines(more))) => spans.extend(more),
            (_, part) => joined.push((place, part)),
        }
    }
    Ok(joined)
}

fn within(place: &Place, part: Part) -> Result<Within> {
    match part {
        Part::Line(line) => Ok(Within::Lines(vec![Span::line(line)])),
        Part::Lines(spans) => Ok(Within::Lines(spans)),
        Part::Names(name) => Ok(Within::Definition(name)),
        Part::Last(_) => {
            Err(Code::Usage.error(format!("{place}: an edit needs the lines' numbers")))
        }
        Part::Cells(_) => Err(Code::Usage
            .error(format!("{place}: an edit cannot be confined to cells"))
            .hint("`at notebook` changes one cell")),
    }
}

impl EditInput {
    /// The edits for `part` of `file`, or for many files.
    fn script(&self, cx: &Context, file: Option<&Place>, part: Option<Within>) -> Result<Script> {
        match self {
            Self::Script(text, selectors) => {
                if let Some(Within::Lines(_)) = part {
                    let problem = "an address with lines takes one edit, not a list or blocks";
                    return Err(Code::Usage.error(problem));
                }
                let selectors = confined(selectors, part)?;
                Script::parse(text, &selectors, &|section| {
                    section.names_other_than(file, cx.workspace)
                })
            }
            Self::Fields(fields) => {
                let mut edits = Vec::new();
                for fields in for_part(fields.clone(), part)? {
                    edits.push(fields.into_edit(Code::Usage)?);
                }
                Ok(Script::Edits(edits))
            }
        }
    }
}

/// With an old text, the part of an address says where to seek it. Without one, it is what is replaced.
fn for_part(mut fields: Fields, part: Option<Within>) -> Result<Vec<Fields>> {
    if fields.old.is_some() {
        fields.selectors = confined(&fields.selectors, part)?;
        return Ok(vec![fields]);
    }
    match part {
        None | Some(Within::File) => Ok(vec![fields]),
        Some(_) if fields.has_locator() => Err(Code::Usage
            .error("the address and a flag both say where to edit")
            .hint("give the path alone")),
        Some(Within::Definition(name)) => {
            fields.name = Some(name);
            Ok(vec![fields])
        }
        Some(Within::Lines(spans)) if spans.len() > 1 && !fields.delete => Err(Code::Usage
            .error("one new text cannot replace several runs of lines")
            .hint(phrase![
                "a range is written 10-12; with ",
                arg_name("old"),
                ", each of 10,12 is edited"
            ])),
        Some(Within::Lines(spans)) => {
            let for_span = |span| Fields {
                lines: Some(span),
                ..fields.clone()
            };
            Ok(spans.into_iter().map(for_span).collect())
        }
    }
}

/// The `selectors`, limited to the `part` that an address names.
fn confined(selectors: &Selectors, part: Option<Within>) -> Result<Selectors> {
    let Some(within) = part else {
        return Ok(selectors.clone());
    };
    if selectors.within != Within::File {
        let problem = phrase![
            "the address and ",
            arg_name("in"),
            " both say where to edit"
        ];
        return Err(Code::Usage.error(problem));
    }
    Ok(Selectors {
        within,
        ..selectors.clone()
    })
}
