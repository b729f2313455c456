//! In a Makefile, a line behind a tab is a command. Shifting must not make one of a new rule.

use std::path::Path;

use bstr::ByteSlice;

use crate::content::lines::Line;

pub(super) fn is_makefile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_lowercase();
    let is_make = |part: &str| ["makefile", "gnumakefile", "kbuild"].contains(&part);
    name.split('.').any(is_make) || [".mk", ".mak"].iter().any(|ending| name.ends_with(ending))
}

/// Corrects `shifted` from the first target in `new` that it would indent.
///
/// Targets, and what else is unindented between rules, stay at the margin. Commands get one tab.
pub(super) fn keep_rules(new: &[Line], shifted: &mut [Option<Vec<u8>>]) {
    let is_moved_target = |&index: &usize| {
        is_target(new, index) && shifted[index].as_deref() != Some(new[index].body)
    };
    let Some(first) = (0..new.len()).find(is_moved_target) else {
        return;
    };
    let mut is_in_rule = false;
    for (index, line) in new.iter().enumerate().skip(first) {
        let opens_rule = is_target(new, index);
        let is_command = !line.is_blank() && (!line.indent().is_empty() || is_in_rule);
        shifted[index] = Some(
            if is_command && !opens_rule && !line.body.starts_with(b"\t") {
                [b"\t", line.unindented()].concat()
            } else {
                line.body.to_vec()
            },
        );
        // Under a target, unindented lines are its commands only if none of them is indented.
        is_in_rule = opens_rule || is_in_rule && !line.is_blank() && line.indent().is_empty();
    }
}

/// Whether a line reads as `names: prerequisites`, and not as a command that holds a colon.
fn is_target(lines: &[Line], index: usize) -> bool {
    let line = lines[index];
    let Some((names, rest)) = line.body.split_once_str(":") else {
        return false;
    };
    let is_plain = names.find_byteset("\"'=#;|@").is_none() && !rest.starts_with(b"//");
    if !line.indent().is_empty() || names.is_empty() || !is_plain {
        return false;
    }
    let follows_blank = index > 0 && lines[index - 1].is_blank();
    let has_commands = lines
        .get(index + 1)
        .is_some_and(|next| !next.indent().is_empty() && !line.body.ends_with(b"\\"));
    names.fields().count() == 1 || follows_blank || has_commands
}
