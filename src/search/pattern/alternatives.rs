//! Taking a pattern apart into the things that it asks for.

use regex_syntax::ast::{self, Ast};

use super::compiled::Pattern;
use super::matcher::Matcher;

/// Compiling more would take longer than the search.
const MOST_ALTERNATIVES: usize = 32;

impl Pattern {
    /// A matcher for each of `a|b` or `def (a|b)`, in order. A pattern that cannot be parted is its own only one.
    pub fn alternatives(&self) -> Vec<Matcher> {
        let whole = || vec![self.matcher.clone()];
        if self.regexes.len() > MOST_ALTERNATIVES {
            return whole();
        }
        let regexes: Vec<String> = self.regexes.iter().flat_map(|regex| split(regex)).collect();
        if !(2..=MOST_ALTERNATIVES).contains(&regexes.len()) {
            return whole();
        }
        let compile = |regex: &String| {
            let pattern = self.variant(std::slice::from_ref(regex), self.options);
            pattern.ok().map(|pattern| pattern.matcher)
        };
        regexes
            .iter()
            .map(compile)
            .collect::<Option<_>>()
            .unwrap_or_else(whole)
    }
}

/// The regexes that together match what `regex` does.
fn split(regex: &str) -> Vec<String> {
    let Ok(ast) = ast::parse::Parser::new().parse(regex) else {
        return vec![regex.to_owned()];
    };
    let Some(alternation) = only_alternation(&ast) else {
        return vec![regex.to_owned()];
    };
    // The `(?i)` of `(?i)a|b` holds for all the branches.
    let is_flags = |ast: &Ast| matches!(ast, Ast::Flags(_));
    let flags = match alternation.asts.first() {
        Some(Ast::Concat(concat)) if concat.asts.first().is_some_and(is_flags) => {
            text_of(regex, &concat.asts[0])
        }
        _ => "",
    };
    let before = &regex[..alternation.span.start.offset];
    let after = &regex[alternation.span.end.offset..];
    let branches = alternation.asts.iter();
    branches
        .map(|branch| format!("{before}{flags}{}{after}", text_of(regex, branch)))
        .collect()
}

fn text_of<'a>(regex: &'a str, ast: &Ast) -> &'a str {
    &regex[ast.span().start.offset..ast.span().end.offset]
}

/// The choice that every match must make, if there is just one.
fn only_alternation(ast: &Ast) -> Option<&ast::Alternation> {
    match ast {
        Ast::Alternation(alternation) => Some(alternation),
        Ast::Group(group) => only_alternation(&group.ast),
        Ast::Concat(concat) => {
            let mut choices = concat.asts.iter().filter_map(only_alternation);
            let first = choices.next()?;
            if choices.next().is_some() {
                None
            } else {
                Some(first)
            }
        }
        _ => None,
    }
}
