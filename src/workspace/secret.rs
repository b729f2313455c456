//! Files that hold credentials by convention. Only a read or a search that names one shows its text.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use super::place::Place;

const NAMES: [&str; 14] = [
    ".envrc",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".htpasswd",
    ".git-credentials",
    ".dockercfg",
    ".dev.vars",
    ".vault-token",
    "credentials.json",
    "credentials.toml",
];
const EXTENSIONS: [&str; 8] = ["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore"];
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const PATH_ENDS: [&str; 3] = [".aws/credentials", ".docker/config.json", ".kube/config"];
/// Anywhere below `.git`, for submodules too. A remote's URL often holds a token.
const GIT_CONFIGS: [&str; 2] = ["config", "config.worktree"];
const ENV_PREFIXES: [&str; 3] = [".env.", ".env-", ".env_"];
/// An environment file with one of these in its name is meant to be shared.
const EXAMPLE_WORDS: [&str; 6] = [
    "example", "sample", "template", "dist", "defaults", "schema",
];

impl Place {
    /// Whether this file, whose content begins with `start`, holds secrets.
    ///
    /// The name of a link that leads here counts as well as the file's own.
    pub fn holds_secrets(&self, start: &[u8]) -> bool {
        is_secret(self.path()) || is_secret(self.shown()) || is_private_key(start)
    }
}

/// The part of [`Place::holds_secrets`] that goes by the name alone.
pub fn is_secret(path: &Path) -> bool {
    let Some(name) = path.file_name() else {
        return false;
    };
    let name = name.as_bytes().to_ascii_lowercase();
    // An editor's backup is as secret as the file.
    let name = name.trim_with(|c| c == '~' || c == '#');
    let extension = name.rsplit_once_str(".").unwrap_or_default().1;

    let is_env = extension == b"env" || starts_with_any(name, &ENV_PREFIXES);
    let mut words = name.split(|byte| b".-_".contains(byte));
    if is_env && !words.any(|word| is_among(word, &EXAMPLE_WORDS)) {
        return true;
    }
    let is_ssh_key = starts_with_any(name, &SSH_KEYS) && extension != b"pub";
    let is_git_config =
        is_among(name, &GIT_CONFIGS) && path.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    is_ssh_key
        || is_git_config
        || is_among(name, &NAMES)
        || is_among(extension, &EXTENSIONS)
        || PATH_ENDS.iter().any(|end| path.ends_with(end))
}

/// The part of [`Place::holds_secrets`] that goes by the content alone.
pub fn is_private_key(start: &[u8]) -> bool {
    const TELLING_LENGTH: usize = 512;
    let start = start[..start.len().min(TELLING_LENGTH)].trim_ascii_start();
    let first_line = start.lines().next().unwrap_or_default();
    let is_pem = first_line.starts_with(b"-----BEGIN ") && first_line.contains_str("PRIVATE KEY");
    let is_service_account =
        start.starts_with(b"{") && start.contains_str(r#""private_key": "-----BEGIN"#);
    is_pem || is_service_account || first_line.starts_with(b"PuTTY-User-Key-File")
}

fn is_among(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|known| known.as_bytes() == word)
}

fn starts_with_any(name: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with_str(prefix))
}
