//! Files that hold credentials by convention. Their text is shown only to a call that names them.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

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
const PATHS: [&str; 3] = [".aws/credentials", ".docker/config.json", ".kube/config"];
const EXAMPLE_WORDS: [&str; 6] = [
    "example", "sample", "template", "dist", "defaults", "schema",
];

pub fn is_secret(path: &Path) -> bool {
    let name = path
        .file_name()
        .map(|name| name.as_bytes().to_ascii_lowercase())
        .unwrap_or_default();
    // An editor's backup is as secret as the file.
    let name = name.trim_with(|c| c == '~' || c == '#');
    let among = |words: &[&str], word: &[u8]| words.iter().any(|known| known.as_bytes() == word);
    let extension = name
        .rsplit_once_str(".")
        .map_or(&[][..], |(_, extension)| extension);
    let is_env = extension == b"env"
        || [".env.", ".env-", ".env_"]
            .iter()
            .any(|start| name.starts_with_str(start));
    let is_example = || {
        name.split(|byte| b".-_".contains(byte))
            .any(|word| among(&EXAMPLE_WORDS, word))
    };
    (is_env && !is_example())
        || among(&NAMES, name)
        || among(&EXTENSIONS, extension)
        || (SSH_KEYS.iter().any(|key| name.starts_with_str(key)) && extension != b"pub")
        || PATHS.iter().any(|end| path.ends_with(end))
}

/// Whether a file that begins with `start` is a private key, whatever it is called.
pub fn is_private_key(start: &[u8]) -> bool {
    let start = start[..start.len().min(512)].trim_ascii_start();
    let first_line = start.lines().next().unwrap_or_default();
    (first_line.starts_with(b"-----BEGIN ") && first_line.contains_str("PRIVATE KEY"))
        || first_line.starts_with(b"PuTTY-User-Key-File")
        || (start.starts_with(b"{") && start.contains_str(r#""private_key": "-----BEGIN"#))
}
