//! Jupyter notebooks, read in place so that a change touches only the bytes that it must.

mod cells;
mod json;
mod layout;
mod outputs;
mod splice;

pub use self::cells::{Cell, CellType, Notebook, is_notebook};
pub use self::outputs::CellOutput;
