//! The keys of JSON, YAML and TOML as symbols.

mod builder;
mod json;
mod toml;
mod yaml;

pub use self::builder::MAX_KEYS;
pub use self::json::{outline as json, strict as strict_json};
pub use self::toml::outline as toml;
pub use self::yaml::{
    MAX_LINES as MAX_YAML_LINES, is_too_long as is_too_long_for_yaml, outline as yaml,
    parse as yaml_tree,
};
