//! A condition on the signature of a block.

use super::signature::Row;

/// Which rows must be set in a signature.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GramQuery {
    Row(Row),
    All(Vec<GramQuery>),
    Any(Vec<GramQuery>),
}

impl GramQuery {
    /// The query that every signature meets.
    pub(super) const ANYTHING: Self = Self::All(Vec::new());

    /// Met where each of `parts` is.
    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().flat_map(Self::into_conditions).collect();
        parts.sort_unstable();
        parts.dedup();
        Self::All(parts)
    }

    /// Met where one of `choices` is. What they all share is asked once.
    pub(super) fn any(choices: impl IntoIterator<Item = Self>) -> Self {
        let sorted_conditions = |choice| Self::all([choice]).into_conditions();
        let mut choices: Vec<_> = choices.into_iter().map(sorted_conditions).collect();
        let mut shared = choices.first().cloned().unwrap_or_default();
        for choice in &choices {
            shared.retain(|part| choice.binary_search(part).is_ok());
        }
        for choice in &mut choices {
            choice.retain(|part| shared.binary_search(part).is_err());
        }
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
    pub(super) fn strength(&self) -> usize {
        match self {
            Self::Row(_) => 1,
            Self::All(parts) => parts.iter().map(Self::strength).sum(),
            Self::Any(choices) => choices.iter().map(Self::strength).min().unwrap_or(0),
        }
    }
}
