//! All or nothing: under rivals and a full disk, on odd mounts, and when a commit is stopped at any step.

#[cfg(target_os = "linux")]
mod mounts;
mod rivals;

// Only a debug build can be made to fail or to wait.
#[cfg(debug_assertions)]
mod disk;
#[cfg(debug_assertions)]
mod stops;
#[cfg(debug_assertions)]
mod watched;
