//! From a patch's sections to a plan.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Action, Section, placement, unified};
use crate::change::commit::{Snapshot, Source};
use crate::change::matching::explain;
use crate::change::text::Document;
use crate::change::{Options, Overwrite, Plan, replace};
use crate::content::notebook::is_notebook;
use crate::content::text::Form;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links, Place};

/// A file that the patch makes, and what it is made of.
struct Arrival<'s> {
    place: Place,
    section: &'s Section,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    Moved(Place, Snapshot, Source),
}

/// Plans every section, or reports every one that fails.
pub fn apply(plan: &mut Plan, sections: &mut [Section], options: Options) -> Result<()> {
    super::names::start_at_repository(sections, plan.workspace());
    let sections = &*sections;
    let (mut waiting, mut failures) = (Vec::new(), Vec::new());
    for section in sections {
        let outcome = depart(plan, section, sections, options).and_then(|arrival| match arrival {
            // In git's diffs, a later section may be what makes room.
            Some(arrival) if section.git && !plan.is_vacant(&arrival.place)? => {
                waiting.push(arrival);
                Ok(())
            }
            Some(arrival) => arrive(plan, arrival, options),
            None => Ok(()),
        });
        failures.extend(outcome.err());
    }
    failures.extend(
        waiting
            .into_iter()
            .filter_map(|arrival| arrive(plan, arrival, options).err()),
    );
    // A refusal is not mended by a second try, so it gives the code.
    failures.sort_by_key(|error| std::cmp::Reverse(error.code.exit_status()));
    explain::together(failures)
}

/// Does what `section` does to the file that it starts from, and gives the file that it makes, if any.
fn depart<'s>(
    plan: &mut Plan,
    section: &'s Section,
    all: &[Section],
    options: Options,
) -> Result<Option<Arrival<'s>>> {
    let workspace = plan.workspace();
    let resolve = |name: &Path| workspace.resolve_for_change(name, Links::Keep);
    let place = locate(plan, section)?;
    let arrival = |place, content| {
        Ok(Some(Arrival {
            place,
            section,
            content,
        }))
    };
    let from_nothing = section
        .hunks
        .iter()
        .all(|hunk| hunk.old.is_empty() && hunk.start == Some(0))
        && section.blocks.iter().all(|block| block.old.is_empty())
        && section.mode.is_none();
    match &section.action {
        Action::Add => arrival(place, Content::Bytes(new_content(section)?)),
        Action::Update if from_nothing && plan.is_vacant(&place)? => {
            let starts_with_words = |name: &PathBuf| {
                name.iter()
                    .next()
                    .is_some_and(|first| first.to_string_lossy().contains(' '))
            };
            if !section.blocks.is_empty() && section.names.iter().any(starts_with_words) {
                let error = Code::InvalidInput.error(format!(
                    "`{place}` above a block reads as words, not as a new file's name"
                ));
                return Err(
                    error.hint("put the path alone on that line, after `./` if it has spaces")
                );
            }
            arrival(place, Content::Bytes(new_content(section)?))
        }
        _ if plan.is_vacant(&place)? => Err(workspace.not_found(&place)),
        Action::Delete => delete(plan, &place, section, options).map(|()| None),
        Action::MoveTo(to) if resolve(to)? != place => {
            let to = resolve(to)?;
            let only_renames = section.hunks.is_empty() && section.mode.is_none();
            if only_renames
                && !to.path().starts_with(place.path())
                && stands_alone(section, all)
                && plan.is_vacant(&to)?
            {
                plan.rename(&place, &to, Overwrite::default())?;
                return leave(plan, &place, section).map(|()| None);
            }
            update(plan, &place, section, options)?;
            let (snapshot, source) = plan.take(&place, false)?;
            leave(plan, &place, section)?;
            arrival(to, Content::Moved(place, snapshot, source))
        }
        Action::CopyTo(to) => {
            // A copy is of the file as it was before the patch.
            let (bytes, _) = workspace
                .resolve(place.path())?
                .read(crate::change::LARGEST_FILE)?;
            let (document, _) = patched(&place, bytes, section, options)?;
            let to = resolve(to)?;
            plan.share_secrecy(&place, &to);
            arrival(to, Content::Bytes(document.into_bytes()?))
        }
        Action::Update | Action::MoveTo(_) => update(plan, &place, section, options).map(|()| None),
    }
}

/// The first of the section's names that exists, or else the likeliest.
fn locate(plan: &Plan, section: &Section) -> Result<Place> {
    let resolve = |name: &Path| plan.workspace().resolve_for_change(name, Links::Keep);
    let Some(first) = section.names.first() else {
        let hint = "put `--- a/PATH` and `+++ b/PATH` above hunks, or the path above a block; or give them to `at edit PATH`";
        return Err(Code::InvalidInput
            .error("the patch does not name its file")
            .hint(hint));
    };
    let mut places = section.names.iter().filter_map(|name| resolve(name).ok());
    // In a diff of two folders, a new file goes into one of them only if that folder is here.
    let starts_here = |name: &&PathBuf| {
        name.iter()
            .next()
            .is_some_and(|top| plan.workspace().probe(top).is_some())
    };
    let new_name = || {
        section
            .names
            .iter()
            .find(starts_here)
            .or(section.names.last())
    };
    let likeliest = (section.action == Action::Add)
        .then(new_name)
        .flatten()
        .unwrap_or(first);
    places
        .find(|place| plan.is_vacant(place).is_ok_and(|vacant| !vacant))
        .map_or_else(|| resolve(likeliest), Ok)
}

/// Whether no other section has to do with the paths of this one, which moves a file.
fn stands_alone(section: &Section, all: &[Section]) -> bool {
    fn paths(section: &Section) -> impl Iterator<Item = &Path> {
        let made = match &section.action {
            Action::MoveTo(to) | Action::CopyTo(to) => Some(to),
            _ => None,
        };
        section.names.iter().chain(made).map(AsRef::as_ref)
    }
    let related = |a: &Path| paths(section).any(|b| a.starts_with(b) || b.starts_with(a));
    // Beyond this, comparing each with each would cost more than copying the files.
    all.len() <= 1000 && all.iter().filter(|other| paths(other).any(related)).count() == 1
}

fn leave(plan: &mut Plan, place: &Place, section: &Section) -> Result<()> {
    if section.git {
        plan.remove_emptied_folders(place)
    } else {
        Ok(())
    }
}

fn is_link(section: &Section) -> bool {
    section.mode.is_some_and(|mode| mode >> 12 == 0o12)
}

fn new_content(section: &Section) -> Result<Vec<u8>> {
    for hunk in &section.hunks {
        if hunk.missing.is_some() {
            return Err(unified::cut_off(hunk));
        } else if hunk.signs.contains(&b'-') {
            return Err(super::reader::malformed(
                hunk.line,
                "a hunk of a new file removes lines",
            ));
        }
    }
    Ok(bstr::concat(
        section
            .hunks
            .iter()
            .map(|hunk| &hunk.new)
            .chain(section.blocks.iter().map(|block| &block.new)),
    ))
}

fn arrive(
    plan: &mut Plan,
    Arrival {
        mut place,
        section,
        content,
    }: Arrival,
    options: Options,
) -> Result<()> {
    if !plan.is_vacant(&place)? {
        if !options.force {
            return Err(Code::Exists
                .error(format!("{place} exists"))
                .hint(phrase![flag("force"), " overwrites it"]));
        }
        if !is_link(section) {
            place = plan
                .workspace()
                .resolve_for_change(place.path(), Links::Follow)?;
        }
        plan.require_unprotected(&place)?;
        require_no_folder(&place)?;
    }
    match content {
        Content::Moved(from, snapshot, source) => {
            return plan.put(&place, snapshot, source, Some(&from));
        }
        Content::Bytes(target) if is_link(section) => return plan.link(&place, &target),
        Content::Bytes(bytes) => plan.write(&place, bytes)?,
    }
    set_mode(plan, &place, section)
}

fn require_no_folder(place: &Place) -> Result<()> {
    place
        .stat()?
        .filter(|meta| meta.kind == Kind::Dir)
        .map_or(Ok(()), |meta| place.require_file(meta))
}

fn set_mode(plan: &mut Plan, place: &Place, section: &Section) -> Result<()> {
    section
        .mode
        .map_or(Ok(()), |mode| plan.set_executable(place, mode & 0o100 != 0))
}

fn delete(plan: &mut Plan, place: &Place, section: &Section, options: Options) -> Result<()> {
    require_no_folder(place)?;
    plan.require_unprotected(place)?;
    if section.was_empty && !plan.read_existing(place)?.is_empty() {
        return Err(Code::NoMatch.error(format!(
            "{place}: the patch deletes an empty file, but this one has content"
        )));
    }
    if !section.hunks.is_empty() && !is_link(section) {
        let bytes = plan.read_existing(place)?;
        let (document, _) = patched(place, bytes, section, options)?;
        let rest = document.draft.text();
        if !rest.trim_ascii().is_empty() {
            let problem = "the patch deletes it, but it has lines that the patch does not know";
            return Err(Code::NoMatch.error(format!(
                "{place}: {problem}:{}",
                explain::quote(rest, 0..rest.len(), 1)
            )));
        }
    }
    plan.remove(place, false)
        .and_then(|()| leave(plan, place, section))
}

fn update(plan: &mut Plan, place: &Place, section: &Section, options: Options) -> Result<()> {
    if is_link(section) {
        return section
            .hunks
            .first()
            .map_or(Ok(()), |hunk| retarget(plan, place, &hunk.old, &hunk.new));
    }
    let is_symlink = place.stat()?.is_some_and(|meta| meta.kind == Kind::Symlink);
    let place = &if is_symlink {
        plan.workspace()
            .resolve_for_change(place.path(), Links::Follow)?
    } else {
        place.clone()
    };
    if !section.blocks.is_empty() {
        let blocks = section
            .blocks
            .iter()
            .map(|block| (&block.old[..], &block.new[..]));
        replace::apply_blocks(plan, place, blocks, options)?;
    } else if !section.hunks.is_empty() {
        let bytes = plan.read_existing(place)?;
        apply_hunks(plan, place, bytes, section, options)?;
    }
    set_mode(plan, place, section)
}

fn retarget(plan: &mut Plan, place: &Place, old: &[u8], new: &[u8]) -> Result<()> {
    match place
        .open_parent()
        .and_then(|(parent, name)| parent.read_link(name))
    {
        Ok(target) if target == super::names::path(old) => plan.link(place, new),
        _ => Err(Code::NoMatch.error(format!("{place} is not a link to {}", old.as_bstr()))),
    }
}

/// Plans the hunks of `section` for the file at `place`, which holds `bytes`.
pub fn apply_hunks(
    plan: &mut Plan,
    place: &Place,
    bytes: Vec<u8>,
    section: &Section,
    options: Options,
) -> Result<()> {
    let (document, notices) = patched(place, bytes, section, options)?;
    notices
        .into_iter()
        .for_each(|notice| plan.note(format!("{place}: {notice}")));
    plan.update(place, document)
}

fn patched(
    place: &Place,
    bytes: Vec<u8>,
    section: &Section,
    options: Options,
) -> Result<(Document, Vec<String>)> {
    let about = |error: Error| explain::about(place, error);
    let hunks = &section.hunks;
    let require_whole = |text: &[u8]| {
        hunks
            .last()
            .filter(|hunk| hunk.is_cut_off_for(text))
            .map(unified::cut_off)
            .map_or(Ok(()), Err)
    };
    let form = Form::of(&bytes, options.encoding);
    // With a byte order mark, only a diff that has seen it knows where the first line starts.
    let sees_start = form.bom == 0
        || !hunks
            .iter()
            .any(|hunk| hunk.old.is_empty() && hunk.start == Some(0));
    if let Some(splices) =
        placement::exact(&bytes, hunks, section.git).filter(|_| form.is_utf8() && sees_start)
    {
        require_whole(&bytes)?;
        let mut document = Document::verbatim(bytes);
        // A diff that touches the bytes that are not UTF-8 knows about them.
        if hunks.iter().all(|hunk| hunk.old.is_utf8()) {
            document
                .admit(
                    hunks
                        .iter()
                        .map(|hunk| &hunk.new[..])
                        .filter(|new| new.is_utf8()),
                )
                .map_err(about)?;
        }
        document.draft.splice(&splices);
        return Ok((document, Vec::new()));
    }
    let mut document = Document::open(place, bytes, options.encoding)?;
    require_whole(document.draft.text())?;
    document
        .admit(hunks.iter().map(|hunk| &hunk.new[..]))
        .map_err(about)?;
    let is_notebook = is_notebook(place.path(), document.draft.text());
    let notices = placement::by_ladder(&mut document.draft, hunks, place.path()).map_err(|error| match is_notebook {
        true => about(error).hint("hunks match a notebook's JSON; `at edit` and SEARCH/REPLACE blocks match its cells"),
        false => about(error),
    })?;
    Ok((document, notices))
}
