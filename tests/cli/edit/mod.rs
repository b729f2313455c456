//! `at edit`: where an edit lands, what it keeps, and what it says when it cannot land.

mod arguments;
mod definitions;
mod files;
mod keys;
mod lines;
mod many;
mod matching;
mod replies;
mod shifting;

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
    /// Checks the call on the file as it is, and as it would be with CRLF.
    #[track_caller]
    fn check(&self, sandbox: &Sandbox) {
        let file = self.call.split([' ', ':']).next().unwrap();
        let mut args = vec!["edit"];
        args.extend(self.call.split(' '));
        if !self.new.is_empty() {
            args.extend(["--new", self.new]);
        }
        for ending in ["\n", "\r\n"] {
            sandbox.put(file, self.before.replace('\n', ending));
            let reply = sandbox.json(&args);
            let expected = self.after.replace('\n', ending);
            assert_eq!(sandbox.get(file), expected, "{}: {reply}", self.name);
            assert_eq!(reply["ok"], true, "{}: {reply}", self.name);
        }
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
