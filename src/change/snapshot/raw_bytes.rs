//! Bytes that are usually text, as the journal stores them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

/// A path, a name or an attribute. In JSON it is a string if it is UTF-8, and else a list of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "StoredBytes")]
pub struct RawBytes(pub Vec<u8>);

/// The two forms that [`RawBytes`] has in JSON.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredBytes {
    Text(String),
    List(Vec<u8>),
}

impl RawBytes {
    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

impl From<&Path> for RawBytes {
    fn from(path: &Path) -> Self {
        Self(path.as_os_str().as_bytes().to_vec())
    }
}

impl From<StoredBytes> for RawBytes {
    fn from(stored: StoredBytes) -> Self {
        match stored {
            StoredBytes::Text(text) => Self(text.into_bytes()),
            StoredBytes::List(bytes) => Self(bytes),
        }
    }
}

impl Serialize for RawBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => serializer.serialize_str(text),
            Err(_) => self.0.serialize(serializer),
        }
    }
}
