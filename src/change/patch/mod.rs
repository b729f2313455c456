//! From a patch's sections to a plan.
//!
//! A section has up to two halves: what it does to the file that it starts from, and the file that
//! it makes. They are kept apart because in git's diffs a later section may be what makes room for
//! that file, as when two files swap their names.

mod arrival;
mod departure;
mod locate;

use std::cmp::Reverse;

use self::arrival::Arrival;
use super::matching::explain;
use super::parse::Section;
use super::{ChangeOptions, Plan};
use crate::error::Result;

/// Plans every section, or reports every one that fails.
pub fn apply(plan: &mut Plan, mut sections: Vec<Section>, options: ChangeOptions) -> Result<()> {
    locate::start_at_repository(&mut sections, plan.workspace());
    let mut waiting = Vec::new();
    let mut failures = Vec::new();
    for section in &sections {
        match apply_section(plan, section, &sections, options) {
            Ok(arrival) => waiting.extend(arrival),
            Err(error) => failures.push(error),
        }
        if failures.len() == explain::MOST_FAILURES {
            break;
        }
    }
    for arrival in waiting {
        if failures.len() < explain::MOST_FAILURES
            && let Err(error) = arrival.plan(plan, options)
        {
            failures.push(error);
        }
    }
    // The first failure gives the code, and a denial matters most: no second try mends it.
    failures.sort_by_key(|error| Reverse(error.code.exit_status()));
    explain::together(failures)
}

/// Plans one of `all` the sections. Returns the file that it makes, if that has to wait for room.
fn apply_section<'s>(
    plan: &mut Plan,
    section: &'s Section,
    all: &[Section],
    options: ChangeOptions,
) -> Result<Option<Arrival<'s>>> {
    let Some(arrival) = departure::plan(plan, section, all, options)? else {
        return Ok(None);
    };
    if section.git && !plan.is_vacant(&arrival.place)? {
        return Ok(Some(arrival));
    }
    arrival.plan(plan, options)?;
    Ok(None)
}
