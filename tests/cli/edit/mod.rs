//! `at edit`: where an edit lands, what it keeps, and what it says when it cannot land.

mod arguments;
mod definitions;
mod extents;
mod files;
mod keys;
mod lines;
mod many;
mod matching;
mod replies;
mod round_trips;
mod shifting;
mod yaml_keys;

use at::internals::Tag;

use crate::sandbox::Sandbox;

/// A SEARCH/REPLACE block.
pub fn block(old: &str, new: &str) -> String {
    format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n")
}

/// The tag of a file that holds `text`.
pub fn tag(text: &str) -> String {
    Tag::of(text.as_bytes()).to_string()
}

/// A call that edits the file which its first word names, and that file before and after it.
struct NamedCase {
    name: &'static str,
    before: &'static str,
    /// Words apart by spaces.
    call: &'static str,
    /// Empty if the call takes no new text.
    new: &'static str,
    after: &'static str,
}

impl NamedCase {
    #[track_caller]
    fn check(&self, sandbox: &Sandbox) {
        check_call(
            sandbox,
            self.name,
            (self.call, self.new),
            self.before,
            self.after,
        );
    }
}

/// A call that edits a key, and the lines of the file that this changes.
struct KeyCase {
    name: &'static str,
    call: &'static str,
    /// Empty if the call takes no new text.
    new: &'static str,
    was: &'static str,
    becomes: &'static str,
}

impl KeyCase {
    #[track_caller]
    fn check(&self, sandbox: &Sandbox, before: &str) {
        let after = before.replace(self.was, self.becomes);
        check_call(sandbox, self.name, (self.call, self.new), before, &after);
    }
}

/// A call like that of a [`NamedCase`], and the error that it gets.
struct Refusal {
    name: &'static str,
    before: &'static str,
    call: &'static str,
    new: &'static str,
    code: &'static str,
}

impl Refusal {
    #[track_caller]
    fn check(&self, sandbox: &Sandbox) {
        let (file, args) = file_and_args(self.call, self.new);
        sandbox.put(file, self.before);
        let reply = sandbox.json(&args);
        assert_eq!(reply["error"]["code"], self.code, "{}: {reply}", self.name);
        assert_eq!(sandbox.get(file), self.before, "{}", self.name);
    }
}

fn file_and_args<'a>(call: &'a str, new: &'a str) -> (&'a str, Vec<&'a str>) {
    let mut args = vec!["edit"];
    args.extend(call.split(' '));
    if !new.is_empty() {
        args.extend(["--new", new]);
    }
    (call.split([' ', ':']).next().unwrap(), args)
}

/// Checks a call and its new text on a file as it is, and as Windows would save it.
#[track_caller]
fn check_call(sandbox: &Sandbox, name: &str, (call, new): (&str, &str), before: &str, after: &str) {
    let (file, args) = file_and_args(call, new);
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved = |text: &str| format!("{mark}{}", text.replace('\n', ending));
        sandbox.put(file, saved(before));
        let reply = sandbox.json(&args);
        assert_eq!(sandbox.get(file), saved(after), "{name}: {reply}");
        assert_eq!(reply["ok"], true, "{name}: {reply}");
    }
}

/// An edit, and the file before and after it.
struct Case {
    name: &'static str,
    before: &'static str,
    old: &'static str,
    new: &'static str,
    after: &'static str,
}

impl Case {
    /// Checks the edit of `file` as flags and as a block.
    #[track_caller]
    fn check(&self, sandbox: &Sandbox, file: &str, flags: &[&str]) {
        sandbox.put(file, self.before);
        sandbox.ok(&[&["edit", file, "--old", self.old, "--new", self.new], flags].concat());
        assert_eq!(sandbox.get(file), self.after, "{}, as flags", self.name);
        sandbox.put(file, self.before);
        sandbox.ok_with(
            &[&["edit", file], flags].concat(),
            block(self.old, self.new),
        );
        assert_eq!(sandbox.get(file), self.after, "{}, as a block", self.name);
    }
}
