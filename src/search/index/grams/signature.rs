//! How text becomes bits: each short run of bytes, or gram, sets one row of a block's signature.
//!
//! Grams of three and five bytes are taken with ASCII letters in lower case, so that one index
//! serves searches in any case. Those of five are also taken as written, which sets a further row
//! only where they hold a capital, and so tells `PM_RESUME` from the far commoner `pm_resume`.

/// The bits in a signature.
pub const ROWS: usize = 1 << 14;

/// The number of a bit in a signature.
pub type Row = u16;

/// The lengths of grams.
const SHORT: usize = 3;
pub const LONG: usize = 5;

/// Grams are cut from words of eight bytes, so this many must follow the last gram's first byte.
pub const LOOKAHEAD: usize = 7;

/// A signature is full at this many set rows. A gram that a block lacks then rules it out 3 times in 5.
const FULL: usize = ROWS * 2 / 5;

/// Random data fills a signature at once. Making it take this much bounds the index at a third of the text.
const LEAST_TEXT: usize = 6 * 1024;

/// The row of the gram made of the first `length` bytes of `word`.
fn row(word: [u8; 8], length: usize) -> usize {
    let gram = u64::from_le_bytes(word) & (u64::MAX >> (64 - 8 * length));
    (gram.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - ROWS.ilog2())) as usize
}

/// A byte that a match must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NeededByte {
    pub byte: u8,
    /// It is a lower-case letter whose capital would do too.
    pub any_case: bool,
}

/// The rows that are set in the signature of any block that holds `text`.
pub fn rows_of(text: &[NeededByte]) -> Vec<Row> {
    let word = |gram: &[NeededByte]| -> [u8; 8] {
        std::array::from_fn(|at| gram.get(at).map_or(0, |needed| needed.byte))
    };
    let mut rows = Vec::new();
    for gram in text.windows(SHORT).chain(text.windows(LONG)) {
        let folded = word(gram).map(|byte| byte.to_ascii_lowercase());
        rows.push(row(folded, gram.len()) as Row);
        if gram.len() == LONG && gram.iter().all(|needed| !needed.any_case) {
            rows.push(row(word(gram), LONG) as Row);
        }
    }
    rows
}

/// The signature of the block that is being read.
pub struct BlockSignature {
    /// A byte for each row: storing one is much faster than setting a bit.
    rows: Box<[u8; ROWS]>,
    /// The bytes of text so far.
    taken: usize,
    /// Counting the set rows is costly, so it waits until this much is taken.
    next_count: usize,
    /// Room for the text in lower case.
    folded: Vec<u8>,
}

impl BlockSignature {
    pub fn new() -> Self {
        Self {
            rows: Box::new([0; ROWS]),
            taken: 0,
            next_count: LEAST_TEXT,
            folded: Vec::new(),
        }
    }

    /// Takes the grams that start in `text`, short of its last [`LOOKAHEAD`] bytes.
    pub fn add(&mut self, text: &[u8]) {
        self.folded.clear();
        self.folded.extend(text.iter().map(u8::to_ascii_lowercase));
        let rows = &mut *self.rows;
        for (&written, &folded) in text.array_windows().zip(self.folded.array_windows()) {
            rows[row(folded, SHORT)] = 1;
            rows[row(folded, LONG)] = 1;
            rows[row(written, LONG)] = 1;
        }
        self.taken += text.len().saturating_sub(LOOKAHEAD);
    }

    pub fn is_empty(&self) -> bool {
        self.taken == 0
    }

    /// Whether further text would make the signature rule out too little.
    pub fn is_full(&mut self) -> bool {
        if self.taken < self.next_count {
            return false;
        }
        // Sums that fit a byte let the compiler add many rows at once.
        let set = |rows: &[u8; 128]| usize::from(rows.iter().sum::<u8>());
        let room = FULL.saturating_sub(self.rows.as_chunks().0.iter().map(set).sum());
        // Once a block is under way, a byte of text seldom sets more than one new row.
        self.next_count = self.taken + room;
        room == 0
    }

    /// Moves the signature into bit `bit` of each row's word, and starts an empty one.
    pub fn move_into(&mut self, words: &mut [u64], bit: u32) {
        for (word, &set) in words.iter_mut().zip(self.rows.iter()) {
            *word |= u64::from(set) << bit;
        }
        self.rows.fill(0);
        self.taken = 0;
        self.next_count = LEAST_TEXT;
    }
}
