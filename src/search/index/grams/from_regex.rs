//! From a pattern to a query that every block with a match meets.
//!
//! The regex is read from left to right, keeping the few ways in which a match so far can be spelt.
//! Where there would be too many, or anything may follow, their grams become a condition.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::query::GramQuery;
use super::signature::{LONG, NeededByte, rows_of};
use crate::search::pattern::{Case, Pattern};

/// How many spellings of a passage are followed at once.
const MOST_SPELLINGS: usize = 32;
/// A class with more members than this counts as any character.
const LARGEST_CLASS: usize = 10;
/// How many parts of a regex are looked at. Nested repetitions multiply them.
const MOST_STEPS: usize = 10_000;
/// Working out the query for a longer regex, such as a list of words, costs more than it is likely to save.
const LONGEST_REGEX: usize = 8 * 1024;
/// More grams than this rule out nothing further.
const LONGEST_PASSAGE: usize = 40;

/// `None` if the pattern needs no gram, so that no block can be ruled out.
pub fn query_for(pattern: &Pattern) -> Option<GramQuery> {
    let groups = pattern.regexes.iter().map(|regex| format!("(?:{regex})"));
    let regex = groups.collect::<Vec<_>>().join("|");
    if regex.len() > LONGEST_REGEX {
        return None;
    }
    let case_readings: &[bool] = match pattern.options.case {
        Case::Sensitive => &[false],
        Case::Insensitive => &[true],
        Case::Smart => &[false, true],
    };
    let mut queries = Vec::new();
    for &ignore_case in case_readings {
        let mut parser = ParserBuilder::new()
            .utf8(false)
            .dot_matches_new_line(pattern.options.dot_all)
            .case_insensitive(ignore_case)
            .build();
        let hir = parser.parse(&regex).ok()?;
        let mut reader = RegexReader { steps: 0 };
        queries.push(if pattern.options.multiline {
            reader.one_line_of(&hir)
        } else {
            reader.sequence(&[hir])
        });
    }
    let query = GramQuery::any(queries);
    if query.strength() == 0 {
        return None;
    }
    Some(query)
}

/// One way in which a stretch of a match can be written.
type MatchText = Vec<NeededByte>;

/// What is known of a match, up to some point in the regex.
struct MatchPrefix {
    conditions: Vec<GramQuery>,
    /// The match so far ends in one of these, whose grams are not yet among the conditions.
    endings: Vec<MatchText>,
}

impl MatchPrefix {
    fn ending_in(endings: Vec<MatchText>) -> Self {
        Self {
            conditions: Vec::new(),
            endings,
        }
    }

    /// Turns the endings into a condition, and keeps of each the last `kept` bytes.
    fn settle(&mut self, kept: usize) {
        let holds =
            |text: &MatchText| GramQuery::all(rows_of(text).into_iter().map(GramQuery::Row));
        self.conditions
            .push(GramQuery::any(self.endings.iter().map(holds)));
        for text in &mut self.endings {
            text.drain(..text.len().saturating_sub(kept));
        }
        self.endings.sort_unstable();
        self.endings.dedup();
    }

    /// Text of which nothing is known follows.
    fn interrupt(&mut self) {
        self.settle(0);
    }

    /// Shortens the endings until there is room for each to go on in `ways` ways.
    fn make_room(&mut self, ways: usize) {
        for kept in (0..LONG).rev() {
            if self.endings.len() * ways > MOST_SPELLINGS {
                self.settle(kept);
            }
        }
    }

    /// One of `choices` follows.
    fn append(&mut self, choices: &[MatchText]) {
        self.make_room(choices.len());
        let mut longer = Vec::new();
        for ending in &self.endings {
            for choice in choices {
                longer.push([&ending[..], choice].concat());
            }
        }
        self.endings = longer;
        if self.endings.iter().any(|text| text.len() > LONGEST_PASSAGE) {
            self.settle(LONG - 1);
        }
    }
}

/// Reads a regex in a bounded number of steps.
struct RegexReader {
    steps: usize,
}

impl RegexReader {
    /// The query for a match of `parts`, one after the other, within one block.
    fn sequence(&mut self, parts: &[Hir]) -> GramQuery {
        let mut prefix = MatchPrefix::ending_in(vec![MatchText::new()]);
        for part in parts {
            self.read(part, &mut prefix);
        }
        prefix.interrupt();
        GramQuery::all(prefix.conditions)
    }

    /// A match of several lines may span blocks, so this asks only for its most telling line.
    fn one_line_of(&mut self, hir: &Hir) -> GramQuery {
        if !spans_lines(hir) {
            return self.sequence(std::slice::from_ref(hir));
        }
        match hir.kind() {
            HirKind::Capture(group) => self.one_line_of(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => self.one_line_of(&repeated.sub),
            HirKind::Alternation(choices) => {
                GramQuery::any(choices.iter().map(|choice| self.one_line_of(choice)))
            }
            HirKind::Concat(parts) => {
                let mut lines = Vec::new();
                for line in parts.split(spans_lines) {
                    lines.push(self.sequence(line));
                }
                for part in parts.iter().filter(|part| spans_lines(part)) {
                    lines.push(self.one_line_of(part));
                }
                let strongest = lines.into_iter().max_by_key(GramQuery::strength);
                strongest.unwrap_or(GramQuery::ANYTHING)
            }
            _ => GramQuery::ANYTHING,
        }
    }

    /// Extends `prefix` by a match of `hir`.
    fn read(&mut self, hir: &Hir, prefix: &mut MatchPrefix) {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return prefix.interrupt();
        }
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => prefix.append(&[exactly(&literal.0)]),
            HirKind::Class(class) => match members(class) {
                Some(members) => prefix.append(&members),
                None => prefix.interrupt(),
            },
            HirKind::Capture(group) => self.read(&group.sub, prefix),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.read(part, prefix);
                }
            }
            HirKind::Alternation(choices) => {
                self.read_choices(&choices.iter().collect::<Vec<_>>(), prefix);
            }
            HirKind::Repetition(repeated) => self.read_repetition(repeated, prefix),
        }
    }

    fn read_choices(&mut self, choices: &[&Hir], prefix: &mut MatchPrefix) {
        prefix.make_room(choices.len());
        let mut branches = Vec::new();
        for choice in choices {
            let mut branch = MatchPrefix::ending_in(prefix.endings.clone());
            self.read(choice, &mut branch);
            branches.push(branch);
        }
        if branches.iter().any(|branch| !branch.conditions.is_empty()) {
            let mut conditions = Vec::new();
            for branch in &mut branches {
                branch.settle(LONG - 1);
                conditions.push(GramQuery::all(branch.conditions.drain(..)));
            }
            prefix.conditions.push(GramQuery::any(conditions));
        }
        prefix.endings = branches
            .into_iter()
            .flat_map(|branch| branch.endings)
            .collect();
        prefix.make_room(1);
    }

    fn read_repetition(&mut self, repeated: &Repetition, prefix: &mut MatchPrefix) {
        if repeated.min == 0 && repeated.max == Some(1) {
            return self.read_choices(&[&Hir::empty(), &repeated.sub], prefix);
        }
        let certain = repeated.min.min(LONG as u32);
        for _ in 0..certain {
            self.read(&repeated.sub, prefix);
        }
        if repeated.max != Some(certain) {
            // However many repeats there are, the match also ends with the certain ones.
            prefix.interrupt();
            for _ in 0..certain {
                self.read(&repeated.sub, prefix);
            }
        }
    }
}

fn exactly(bytes: &[u8]) -> MatchText {
    let needed = |&byte: &u8| NeededByte {
        byte,
        any_case: false,
    };
    bytes.iter().map(needed).collect()
}

/// The spellings of a small class. The two cases of an ASCII letter make one.
fn members(class: &Class) -> Option<Vec<MatchText>> {
    let members: Vec<MatchText> = match class {
        Class::Unicode(class) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .take(LARGEST_CLASS + 1)
            .map(|character| exactly(character.encode_utf8(&mut [0; 4]).as_bytes()))
            .collect(),
        Class::Bytes(class) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .map(|byte| exactly(&[byte]))
            .collect(),
    };
    if members.is_empty() || members.len() > LARGEST_CLASS {
        return None;
    }
    let has = |byte: u8| members.contains(&exactly(&[byte]));
    let mut merged = Vec::new();
    for member in &members {
        match member[..] {
            [NeededByte { byte, .. }]
                if byte.is_ascii_uppercase() && has(byte.to_ascii_lowercase()) => {}
            [NeededByte { byte, .. }]
                if byte.is_ascii_lowercase() && has(byte.to_ascii_uppercase()) =>
            {
                merged.push(vec![NeededByte {
                    byte,
                    any_case: true,
                }]);
            }
            _ => merged.push(member.clone()),
        }
    }
    Some(merged)
}

/// Whether a match of `hir` may hold a line end.
fn spans_lines(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&'\n')),
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&b'\n')),
        other => other.subs().iter().any(spans_lines),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::search::PatternOptions;
    use crate::search::index::grams::signature::{BlockSignature, LOOKAHEAD, ROWS};

    fn pattern(regex: &str, case: Case) -> Pattern {
        Pattern::new(
            &[regex.to_owned()],
            PatternOptions {
                case,
                ..PatternOptions::default()
            },
        )
        .unwrap()
    }

    fn admits(pattern: &Pattern, text: &str) -> bool {
        fn holds(query: &GramQuery, rows: &[u64]) -> bool {
            match query {
                GramQuery::Row(row) => rows[usize::from(*row)] == 1,
                GramQuery::All(parts) => parts.iter().all(|part| holds(part, rows)),
                GramQuery::Any(choices) => choices.iter().any(|choice| holds(choice, rows)),
            }
        }
        let mut signature = BlockSignature::new();
        let mut rows = vec![0; ROWS];
        signature.add(&[text.as_bytes(), &[0; LOOKAHEAD]].concat());
        signature.move_into(&mut rows, 0);
        query_for(pattern).is_none_or(|query| holds(&query, &rows))
    }

    /// The signature of `matching` must pass, and that of `close` must not.
    #[track_caller]
    fn tells_apart(regex: &str, case: Case, matching: &str, close: &str) {
        let pattern = pattern(regex, case);
        assert!(admits(&pattern, matching));
        assert!(!admits(&pattern, close));
    }

    #[test]
    fn rules_out_another_case_unless_it_is_ignored() {
        tells_apart("PM_RESUME", Case::Sensitive, "PM_RESUME", "pm_resume");
        tells_apart(
            "kelvins",
            Case::Insensitive,
            "\u{212a}ELVIN\u{17f}",
            "kelvin",
        );
        tells_apart("привет", Case::Smart, "ПРИВЕТ", "привед");
    }

    #[test]
    fn follows_choices_and_repetitions() {
        let case = Case::Sensitive;
        tells_apart(
            "kvm_(vcpu|arch)_reset",
            case,
            "kvm_arch_reset",
            "kvm_arch_ vcpu_reset",
        );
        tells_apart(r"colou?r\s+\w+_map", case, "colour  x_map", "colour map");
        tells_apart("(ab){2,}c", case, "abababc", "abc abab");
    }

    #[test]
    fn steps_aside_when_no_gram_is_certain() {
        for regex in [
            "",
            "ab",
            r"\w+",
            "needle|.",
            "(needle)*",
            "(needle)?",
            "[a-z]{9}",
        ] {
            assert_eq!(query_for(&pattern(regex, Case::Sensitive)), None, "{regex}");
        }
    }

    fn regexes() -> impl Strategy<Value = String> {
        let classes = prop::sample::select(
            &[
                "[aA]",
                "[ab]",
                "[Ks_]",
                ".",
                r"\b",
                "(?i:k)",
                "(?-i:A)",
                "(?-u:[bB])",
            ][..],
        );
        prop_oneof![3 => "[abAKs_é]{1,4}", 1 => classes.prop_map(str::to_owned)].prop_recursive(3, 16, 4, |inner| {
            let counts = prop::sample::select(&["?", "*", "+", "{2}", "{1,3}", "{6}"][..]);
            prop_oneof![
                3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
                1 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| format!("({})", parts.join("|"))),
                1 => (inner, counts).prop_map(|(part, count)| format!("(?:{part}){count}")),
            ]
        })
    }

    /// A regex, and a text that it matches if its assertions allow.
    fn examples() -> impl Strategy<Value = (String, Case, String)> {
        (regexes(), any::<bool>()).prop_flat_map(|(regex, ignore_case)| {
            let (flag, case) = if ignore_case {
                ("(?i)", Case::Insensitive)
            } else {
                ("", Case::Sensitive)
            };
            let text =
                prop::string::string_regex(&format!("{flag}{}", regex.replace(r"\b", ""))).unwrap();
            (Just(regex), Just(case), text)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 400,
            rng_seed: prop::test_runner::RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn never_rules_out_a_match((regex, case, text) in examples()) {
            let pattern = pattern(&regex, case);
            prop_assert!(admits(&pattern, &text) || !pattern.matcher.is_match(text.as_bytes()));
        }
    }
}
