//! Lets JSON callers use a tool's clap definition.
//!
//! Each argument becomes a long option named by its id, and a JSON object becomes `--id=value`
//! words. Clap then applies the same defaults, conflicts and ranges as on the command line.
//! Nothing here names a tool or an argument: those declare what else they need, with `JsonArg`.

mod parameter;
mod signature;
mod usage;

pub use self::parameter::{Parameter, ValueType};
pub use self::signature::Signature;
