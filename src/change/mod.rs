//! Changing files: matching, patch formats, the plan, its commit and the journal.
