//! The variables that set up proxies and search providers.

/// The value of an environment variable. A blank one counts as not set.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    match value.trim() {
        "" => None,
        value => Some(value.to_owned()),
    }
}
