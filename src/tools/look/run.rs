//! Carrying out a call: rank, then show.

use std::ffi::OsStr;
use std::path::PathBuf;

use super::args::Look;
use super::choices::USUAL_SIZE;
use super::ranking::Ranking;
use super::reply::LookReply;
use super::select::{Allowance, Selection};
use super::word_counts::WordCounts;
use super::{by_pattern, by_words};
use crate::content::ranking::Question;
use crate::content::text::narrowed;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::{arg_name, flag};
use crate::search::{Only, Pattern, PatternOptions, Targets, find_start};
use crate::tools::searching::{
    Attempt, Miss, PatternFlags, QualifiedNames, SearchArea, report_outcome, resolve_targets,
};
use crate::tools::{Context, Paging};

/// How many files `-l` lists.
const PAGE: usize = 20;

/// How a ranking is shown.
#[derive(Clone, Copy)]
enum LookReport {
    Files(Paging),
    Code { most_excerpts: Option<usize> },
}

pub fn run(mut args: Look, cx: &Context, out: &mut Output) -> Result<()> {
    let report = if args.files_with_matches {
        LookReport::Files(args.paging)
    } else if args.paging.offset.is_some_and(|offset| offset > 0) {
        return Err(Code::Usage
            .error(phrase![
                arg_name("offset"),
                " goes only with ",
                flag("files_with_matches")
            ])
            .hint("for other code, narrow the pattern or name a file"));
    } else {
        LookReport::Code {
            most_excerpts: args.paging.limit,
        }
    };
    match args.about.take() {
        Some(words) => look_about(args, &words, report, cx, out),
        None => look_for_pattern(args, report, cx, out),
    }
}

fn look_for_pattern(
    mut args: Look,
    report: LookReport,
    cx: &Context,
    out: &mut Output,
) -> Result<()> {
    args.patterns
        .sort_positionals(cx, &mut args.pattern, &mut args.paths);
    let request = args.patterns.validate(cx, args.pattern, false)?;
    let area = args.area.validate()?;
    let targets = targets_or_here(cx, &args.paths, &area, out);
    let walk = cx.walk(&area.walk);
    let shows_code = matches!(report, LookReport::Code { .. });

    let rank =
        |attempt: &Attempt| by_pattern::rank(attempt.search(&area), walk, &targets, shows_code);
    let mut attempt = &request.attempts[0];
    let (mut ranking, mut outcome) = rank(attempt);
    for next in &request.attempts[1..] {
        if ranking.files.is_empty() {
            let (found, later) = rank(next);
            outcome.follow_with(later);
            (attempt, ranking) = (next, found);
        }
    }
    let mut guesses = Vec::new();
    if ranking.files.is_empty() {
        guesses = args.patterns.second_guesses(&request, attempt)?;
    }
    for guess in &guesses {
        let (found, _) = rank(guess);
        if !found.files.is_empty() {
            (attempt, ranking) = (guess, found);
            break;
        }
    }

    show(&ranking, report, out);
    let search = attempt.search(&area);
    if ranking.files.is_empty() && !targets.is_empty() {
        let miss = Miss {
            request: &request,
            search,
            walk,
            targets: &targets,
        };
        miss.explain(outcome, out);
        if request
            .typed
            .iter()
            .any(|pattern| pattern.split(' ').count() > 2)
        {
            out.note(phrase!["for plain words, use ", arg_name("about")]);
        }
        return request.invalid.map_or(Ok(()), Err);
    }
    report_outcome(outcome, search.only, false, out);
    if let Some(notice) = &attempt.notice {
        out.note(notice.clone());
    }
    if let Some(names) = QualifiedNames::of(&request.typed)
        && let Some(name) = names.first_of_a_type()
        && !search.only.definitions
        && !ranking.has_definition_of(name)
    {
        out.note(format!("matched as text; for a definition, read {name}"));
    }
    Ok(())
}

fn look_about(
    mut args: Look,
    words: &OsStr,
    report: LookReport,
    cx: &Context,
    out: &mut Output,
) -> Result<()> {
    if cx.is_command_line()
        && let Some(path) = args.pattern.take()
    {
        args.paths.insert(0, path.into());
    }
    if args.pattern.is_some() || args.patterns != PatternFlags::default() {
        let problem = phrase![
            arg_name("about"),
            " takes no pattern, and no flag that is about one"
        ];
        return Err(Code::Usage
            .error(problem)
            .hint("put all the words in its text"));
    }
    let text = match cx.stdin_for_dash(Some(words))? {
        Some(piped) => String::from_utf8_lossy(&narrowed(piped)).into_owned(),
        None => words.to_string_lossy().into_owned(),
    };
    let question = Question::of_report(&text);
    if question.is_empty() {
        return Err(Code::Usage
            .error(phrase![arg_name("about"), " got no words"])
            .hint("give it a sentence or a bug report; `-` reads one from a pipe"));
    }
    let area = args.area.validate()?;
    let targets = targets_or_here(cx, &args.paths, &area, out);
    let every_line = Pattern::new(&["^".to_owned()], PatternOptions::default())?;
    let search = area.search(&every_line);
    let walk = cx.walk(&area.walk);
    let counts = WordCounts::of(&question, search, walk, &targets);
    let ranking = by_words::rank(&text, &question, counts.files, search, walk);

    show(&ranking, report, out);
    let missed = ranking.files.is_empty() && !targets.is_empty();
    if missed {
        out.note("no file has any of these words");
    }
    if let Some(count) = question.cut_after() {
        out.note(format!("only the first {count} words were used"));
    }
    counts.uncounted.report(out);
    report_outcome(counts.outcome, Only::default(), missed, out);
    Ok(())
}

/// What `paths` point at. If none of them exists, that stays an error, but a guessed folder should not cost a call.
fn targets_or_here(
    cx: &Context,
    paths: &[PathBuf],
    area: &SearchArea,
    out: &mut Output,
) -> Targets {
    let targets = resolve_targets(cx, paths, area, out);
    let is_missing = |path: &PathBuf| {
        find_start(cx.workspace, path).is_err_and(|error| error.code == Code::NotFound)
    };
    if paths.is_empty() || !targets.is_empty() || !paths.iter().all(is_missing) {
        return targets;
    }
    out.note("the current folder was searched instead");
    resolve_targets(cx, &[], area, out)
}

fn show(ranking: &Ranking, report: LookReport, out: &mut Output) {
    out.set_status(u8::from(ranking.files.is_empty()));
    match report {
        LookReport::Files(paging) => {
            let mut page = paging.open(out, "files", "file", PAGE);
            for file in &ranking.files {
                page.offer(out, &Name(&file.path));
            }
            page.close(out);
        }
        LookReport::Code { most_excerpts } => show_code(ranking, most_excerpts, out),
    }
}

fn show_code(ranking: &Ranking, most_excerpts: Option<usize>, out: &mut Output) {
    let settings = out.settings();
    let allowance = Allowance {
        size: settings.asked_budget.map_or(USUAL_SIZE, |_| out.room()),
        excerpts: most_excerpts.unwrap_or(usize::MAX),
        lists_all: settings.no_limit && !settings.for_program,
    };
    let selection = Selection::of(ranking, allowance);
    let reply = |count| LookReply {
        ranking,
        selection: selection.first(count),
    };
    let reply = reply(out.most_that_fit(selection.len(), reply).max(1));
    out.for_reading();
    out.record(&reply);
    reply.note_the_rest(out);
}
