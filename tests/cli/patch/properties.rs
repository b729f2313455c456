//! What holds for any diff.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use similar::TextDiff;

use crate::sandbox::{Sandbox, seeded};

/// The starts of lines, among them some that a patch gives a meaning to.
const STARTS: [&str; 9] = [
    "x = ", "    y = ", "\tz = ", "commit ", "```", "- item ", "# ", "From ", "diff ",
];
const PROSE: [&str; 7] = [
    "Here is the rest:",
    "",
    "```",
    "...",
    "commit 1a2b3c4",
    "- and so on",
    "Done.\n",
];

/// A text, and the same with some lines removed, changed or added.
fn versions() -> impl Strategy<Value = (String, String)> {
    vec((select(&STARTS[..]), 0..10_u8, 0..8_u8), 4..30).prop_map(|lines| {
        let mut old = String::new();
        let mut new = String::new();
        for (number, (start, fate, blank)) in lines.into_iter().enumerate() {
            let line = match blank {
                0 => "\n".to_owned(),
                2 if start == "```" => "```\n".to_owned(),
                _ => format!("{start}{number}\n"),
            };
            old += &line;
            match fate {
                0 => {}
                1 => new += &format!("{start}changed {number}\n"),
                2 => new += &format!("{line}{start}added {number}\n"),
                3 if blank == 1 => new += &format!("{line}\n"),
                _ => new += &line,
            }
        }
        (old, new)
    })
}

fn diff_of(old: &str, new: &str, context: usize) -> String {
    let diff = TextDiff::from_lines(old, new);
    diff.unified_diff()
        .context_radius(context)
        .header("a/f", "b/f")
        .to_string()
}

/// One thing that happens to a diff on its way.
#[derive(Clone, Debug)]
enum Damage {
    SignLost,
    CountOff { old: isize, new: isize },
    ProsePutIn(&'static str),
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        Just(Damage::SignLost),
        (-2..3_isize, -2..3_isize).prop_map(|(old, new)| Damage::CountOff { old, new }),
        select(&PROSE[..]).prop_map(Damage::ProsePutIn),
    ]
}

fn damaged(diff: &str, damage: &Damage, at: Index) -> String {
    let mut lines: Vec<String> = diff.lines().map(str::to_owned).collect();
    let pick = |is_header: bool| {
        let fitting: Vec<usize> = (2..lines.len())
            .filter(|&index| lines[index].starts_with("@@") == is_header)
            .collect();
        *at.get(&fitting)
    };
    match damage {
        Damage::SignLost => {
            let index = pick(false);
            lines[index].remove(0);
        }
        Damage::CountOff { old, new } => {
            let index = pick(true);
            let fields: Vec<&str> = lines[index].split(' ').collect();
            let miscounted = |range: &str, error: isize| {
                let (start, count) = range.split_once(',').unwrap_or((range, "1"));
                let count = count.parse::<usize>().unwrap().saturating_add_signed(error);
                format!("{start},{count}")
            };
            lines[index] = format!(
                "@@ {} {} @@",
                miscounted(fields[1], *old),
                miscounted(fields[2], *new)
            );
        }
        Damage::ProsePutIn(prose) => lines.insert(at.index(lines.len() + 1), (*prose).to_owned()),
    }
    lines.join("\n") + "\n"
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_damaged_diff_gives_the_whole_change_or_none(
        (old, new) in versions(),
        context in 0..4_usize,
        damage in damage(),
        at: Index,
        is_fenced: bool,
    ) {
        prop_assume!(old != new);
        let mut diff = damaged(&diff_of(&old, &new, context), &damage, at);
        if is_fenced {
            diff = format!("```diff\n{diff}```\n");
        }
        let sandbox = Sandbox::with(&[("f", &old)]);
        let reply = sandbox.json_with(&["patch"], &diff);
        let expected = if reply["ok"] == true { new } else { old };
        prop_assert_eq!(sandbox.get("f"), expected, "{}", diff);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_diff_lands_once_on_a_file_that_has_grown((old, new) in versions(), context in 2..4_usize, grown in 0..9_usize) {
        prop_assume!(old != new);
        let with_title = |text: &str| format!("title\n=====\nintro\n{text}");
        let diff = diff_of(&with_title(&old), &with_title(&new), context);
        let above = "above\n".repeat(grown);
        let sandbox = Sandbox::with(&[("f", &(above.clone() + &with_title(&old)))]);
        sandbox.ok_with(&["patch"], &diff);
        prop_assert_eq!(sandbox.get("f"), above + &with_title(&new));
        if new.contains("added") {
            sandbox.fails_with("no_match", &["patch"], &diff);
        }
    }
}

/// Lines of every format, whole and damaged.
const PATCH_LINES: [&str; 26] = [
    "diff --git a/f b/f",
    "diff --git \"a/\\303\" \"b/\\",
    "new file mode 100644",
    "rename to g",
    "index 1..2 120000",
    "--- a/f",
    "+++ b/f",
    "--- /dev/null",
    "@@ -1,2 +1,2 @@",
    "@@ -0,0 +4294967295 @@",
    "@@ a",
    " a",
    "-a",
    "+b",
    "",
    "\\ No newline",
    "```",
    "*** Begin Patch",
    "*** Update File: f",
    "*** Add File: g",
    "*** Move to: h",
    "*** End Patch",
    "<<<<<<< SEARCH",
    "=======",
    ">>>>>>> REPLACE",
    "f",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_input_gets_a_reply(
        lines in vec(select(&PATCH_LINES[..]), 0..12),
        cut: Index,
        noise in vec(any::<u8>(), 0..4),
    ) {
        let mut input = lines.join("\n").into_bytes();
        input.truncate(cut.index(input.len() + 1));
        input.extend(noise);
        let sandbox = Sandbox::with(&[("f", "a\na\nb")]);
        let reply = sandbox.json_with(&["patch", "--dry-run"], input);
        prop_assert!(reply["ok"].is_boolean());
    }
}
