//! From a pattern to a condition on signatures that every block with a match meets.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::grams::{LONG, Needed, Row, rows_of};
use crate::search::{Case, Pattern};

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Query {
    Row(Row),
    All(Vec<Query>),
    Any(Vec<Query>),
}

impl Query {
    const ANYTHING: Self = Self::All(Vec::new());

    /// `None` if the pattern needs no gram, so that no block can be ruled out.
    pub fn of(pattern: &Pattern) -> Option<Self> {
        let regex = pattern
            .regexes
            .iter()
            .map(|regex| format!("(?:{regex})"))
            .collect::<Vec<_>>()
            .join("|");
        if regex.len() > LONGEST_REGEX {
            return None;
        }
        let readings: &[bool] = match pattern.options.case {
            Case::Sensitive => &[false],
            Case::Insensitive => &[true],
            Case::Smart => &[false, true],
        };
        let query = |&ignore_case: &bool| {
            let mut parser = ParserBuilder::new();
            parser
                .utf8(false)
                .dot_matches_new_line(pattern.options.dot_all);
            let hir = parser
                .case_insensitive(ignore_case)
                .build()
                .parse(&regex)
                .ok()?;
            let mut reader = Reader { steps: 0 };
            Some(if pattern.options.multiline {
                reader.one_line_of(&hir)
            } else {
                reader.sequence(&[hir])
            })
        };
        Some(Self::any(
            readings.iter().map(query).collect::<Option<Vec<_>>>()?,
        ))
        .filter(|query| query.strength() > 0)
    }

    fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().flat_map(Self::into_conditions).collect();
        parts.sort_unstable();
        parts.dedup();
        Self::All(parts)
    }

    /// What all the choices share is asked once.
    fn any(choices: impl IntoIterator<Item = Self>) -> Self {
        let mut choices: Vec<_> = choices
            .into_iter()
            .map(|choice| Self::all([choice]).into_conditions())
            .collect();
        let mut shared = choices.first().cloned().unwrap_or_default();
        shared.retain(|part| {
            choices
                .iter()
                .all(|choice| choice.binary_search(part).is_ok())
        });
        choices
            .iter_mut()
            .for_each(|choice| choice.retain(|part| shared.binary_search(part).is_err()));
        if !choices.iter().any(Vec::is_empty) {
            shared.push(Self::Any(choices.into_iter().map(Self::All).collect()));
        }
        Self::all(shared)
    }

    fn into_conditions(self) -> Vec<Self> {
        match self {
            Self::All(parts) => parts,
            other => vec![other],
        }
    }

    /// The most rows that answering the query reads.
    pub fn size(&self) -> usize {
        match self {
            Self::Row(_) => 1,
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
        }
    }

    /// The fewest rows that satisfy the query.
    fn strength(&self) -> usize {
        match self {
            Self::Row(_) => 1,
            Self::All(parts) => parts.iter().map(Self::strength).sum(),
            Self::Any(choices) => choices.iter().map(Self::strength).min().unwrap_or(0),
        }
    }
}

type Spelling = Vec<Needed>;

/// What is known of a match, up to some point in the regex.
struct Prefix {
    conditions: Vec<Query>,
    /// The match so far ends in one of these, whose grams are not yet among the conditions.
    endings: Vec<Spelling>,
}

impl Prefix {
    fn ending_in(endings: Vec<Spelling>) -> Self {
        Self {
            conditions: Vec::new(),
            endings,
        }
    }

    /// Turns the endings into a condition, and keeps of each the last `kept` bytes.
    fn settle(&mut self, kept: usize) {
        self.conditions.push(Query::any(
            self.endings
                .iter()
                .map(|text| Query::all(rows_of(text).map(Query::Row))),
        ));
        self.endings
            .iter_mut()
            .for_each(|text| drop(text.drain(..text.len().saturating_sub(kept))));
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

    fn append(&mut self, choices: &[Spelling]) {
        self.make_room(choices.len());
        let longer = |ending: &Spelling| {
            choices
                .iter()
                .map(|choice| [&ending[..], choice].concat())
                .collect::<Vec<_>>()
        };
        self.endings = self.endings.iter().flat_map(longer).collect();
        if self
            .endings
            .iter()
            .any(|ending| ending.len() > LONGEST_PASSAGE)
        {
            self.settle(LONG - 1);
        }
    }
}

struct Reader {
    steps: usize,
}

impl Reader {
    /// The query for a match of `parts`, one after the other, within one block.
    fn sequence(&mut self, parts: &[Hir]) -> Query {
        let mut prefix = Prefix::ending_in(vec![Spelling::new()]);
        parts.iter().for_each(|part| self.read(part, &mut prefix));
        prefix.interrupt();
        Query::all(prefix.conditions)
    }

    /// A match of several lines may span blocks, so this asks only for its most telling line.
    fn one_line_of(&mut self, hir: &Hir) -> Query {
        match hir.kind() {
            _ if !spans_lines(hir) => self.sequence(std::slice::from_ref(hir)),
            HirKind::Capture(group) => self.one_line_of(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => self.one_line_of(&repeated.sub),
            HirKind::Alternation(choices) => {
                Query::any(choices.iter().map(|choice| self.one_line_of(choice)))
            }
            HirKind::Concat(parts) => {
                let mut lines: Vec<_> = parts
                    .split(spans_lines)
                    .map(|line| self.sequence(line))
                    .collect();
                lines.extend(
                    parts
                        .iter()
                        .filter(|part| spans_lines(part))
                        .map(|part| self.one_line_of(part)),
                );
                lines
                    .into_iter()
                    .max_by_key(Query::strength)
                    .unwrap_or(Query::ANYTHING)
            }
            _ => Query::ANYTHING,
        }
    }

    fn read(&mut self, hir: &Hir, prefix: &mut Prefix) {
        self.steps += 1;
        match hir.kind() {
            _ if self.steps > MOST_STEPS => prefix.interrupt(),
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => prefix.append(&[exactly(&literal.0[..])]),
            HirKind::Class(class) => match members(class) {
                Some(members) => prefix.append(&members),
                None => prefix.interrupt(),
            },
            HirKind::Capture(group) => self.read(&group.sub, prefix),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.read(part, prefix)),
            HirKind::Alternation(choices) => {
                self.read_choices(&choices.iter().collect::<Vec<_>>(), prefix)
            }
            HirKind::Repetition(repeated) => self.read_repetition(repeated, prefix),
        }
    }

    fn read_choices(&mut self, choices: &[&Hir], prefix: &mut Prefix) {
        prefix.make_room(choices.len());
        let mut branches: Vec<_> = choices
            .iter()
            .map(|_| Prefix::ending_in(prefix.endings.clone()))
            .collect();
        choices
            .iter()
            .zip(&mut branches)
            .for_each(|(choice, branch)| self.read(choice, branch));
        if branches.iter().any(|branch| !branch.conditions.is_empty()) {
            branches
                .iter_mut()
                .for_each(|branch| branch.settle(LONG - 1));
            let conditions = branches
                .iter_mut()
                .map(|branch| Query::all(branch.conditions.drain(..)));
            prefix.conditions.push(Query::any(conditions));
        }
        prefix.endings = branches
            .into_iter()
            .flat_map(|branch| branch.endings)
            .collect();
        prefix.make_room(1);
    }

    fn read_repetition(&mut self, repeated: &Repetition, prefix: &mut Prefix) {
        if (repeated.min, repeated.max) == (0, Some(1)) {
            return self.read_choices(&[&Hir::empty(), &repeated.sub], prefix);
        }
        let certain = repeated.min.min(LONG as u32);
        (0..certain).for_each(|_| self.read(&repeated.sub, prefix));
        if repeated.max != Some(certain) {
            // However many there are, they also end with that many.
            prefix.interrupt();
            (0..certain).for_each(|_| self.read(&repeated.sub, prefix));
        }
    }
}

fn exactly(bytes: &[u8]) -> Spelling {
    bytes
        .iter()
        .map(|&byte| Needed {
            byte,
            any_case: false,
        })
        .collect()
}

/// The spellings of a small class. The two cases of an ASCII letter make one.
fn members(class: &Class) -> Option<Vec<Spelling>> {
    let members: Vec<Spelling> = match class {
        Class::Unicode(class) => {
            let characters = class
                .iter()
                .flat_map(|range| range.start()..=range.end())
                .take(LARGEST_CLASS + 1);
            characters
                .map(|character| exactly(character.encode_utf8(&mut [0; 4]).as_bytes()))
                .collect()
        }
        Class::Bytes(class) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .map(|byte| exactly(&[byte]))
            .collect(),
    };
    let has = |byte: u8| members.contains(&exactly(&[byte]));
    let merged = members.iter().filter_map(|member| match member[..] {
        [Needed { byte, .. }] if byte.is_ascii_alphabetic() && has(byte ^ b' ') => {
            byte.is_ascii_lowercase().then(|| {
                vec![Needed {
                    byte,
                    any_case: true,
                }]
            })
        }
        _ => Some(member.clone()),
    });
    (1..=LARGEST_CLASS)
        .contains(&members.len())
        .then(|| merged.collect())
}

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
    use grep::matcher::Matcher;
    use proptest::prelude::*;

    use super::super::grams::{LOOKAHEAD, ROWS, Signature};
    use super::*;
    use crate::search::PatternOptions;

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
        fn holds(query: &Query, rows: &[u64]) -> bool {
            match query {
                Query::Row(row) => rows[usize::from(*row)] == 1,
                Query::All(parts) => parts.iter().all(|part| holds(part, rows)),
                Query::Any(choices) => choices.iter().any(|choice| holds(choice, rows)),
            }
        }
        let (mut signature, mut rows) = (Signature::new(), vec![0; ROWS]);
        signature.add(&[text.as_bytes(), &[0; LOOKAHEAD]].concat());
        signature.move_into(&mut rows, 0);
        Query::of(pattern).is_none_or(|query| holds(&query, &rows))
    }

    #[test]
    fn rules_out_text_that_comes_close() {
        for (regex, case, matching, close) in [
            ("PM_RESUME", Case::Sensitive, "PM_RESUME", "pm_resume"),
            (
                "kelvins",
                Case::Insensitive,
                "\u{212a}ELVIN\u{17f}",
                "kelvin",
            ),
            ("привет", Case::Smart, "ПРИВЕТ", "привед"),
            (
                "kvm_(vcpu|arch)_reset",
                Case::Sensitive,
                "kvm_arch_reset",
                "kvm_arch_ vcpu_reset",
            ),
            (
                r"colou?r\s+\w+_map",
                Case::Sensitive,
                "colour  x_map",
                "colour map",
            ),
            ("(ab){2,}c", Case::Sensitive, "abababc", "abc abab"),
        ] {
            let pattern = pattern(regex, case);
            assert_eq!(
                (admits(&pattern, matching), admits(&pattern, close)),
                (true, false),
                "{regex}"
            );
        }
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
            assert_eq!(Query::of(&pattern(regex, Case::Sensitive)), None, "{regex}");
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
            prop_assert!(admits(&pattern, &text) || !pattern.matcher.is_match(text.as_bytes()).unwrap());
        }
    }
}
