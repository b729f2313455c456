//! `at edit`: where an edit lands, what it keeps, and what it says when it cannot land.

mod arguments;
mod files;
mod lines;
mod many;
mod matching;
mod replies;
mod shifting;

use at::content::text::Tag;

/// A SEARCH/REPLACE block.
pub fn block(old: &str, new: &str) -> String {
    format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n")
}

/// The tag of a file that holds `text`.
pub fn tag(text: &str) -> String {
    Tag::of(text.as_bytes()).to_string()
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
    fn check(&self, sandbox: &crate::sandbox::Sandbox, file: &str, flags: &[&str]) {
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
