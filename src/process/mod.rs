//! Running commands and background jobs.
