//! A shop.
const LIMIT: usize = 10;

/// What a buyer has picked.
#[derive(Debug)]
pub struct Cart<T> {
    items: Vec<T>,
}

impl<T> Cart<T> {
    /// Adds one.
    #[inline]
    pub fn add(
        &mut self,
        item: T,
    ) -> usize {
        let before = self.items.len(); // not a doc comment
        fn check() {}
        before
    }
}

trait Priced {
    fn price(&self) -> u32;
}

macro_rules! cents {
    ($n:expr) => {};
}
