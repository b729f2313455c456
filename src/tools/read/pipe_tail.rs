//! The last lines of a pipe, which can be read only once and may be longer than memory.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

use crate::workspace::scratch_file;

/// How much is read between two looks at what can be dropped. At most twice this is held.
const STEP: usize = 2 << 20;

/// The end of a text.
pub struct PipeTail {
    /// At least the wanted lines.
    pub text: Box<dyn BufRead>,
    /// How many lines came before `text`.
    pub dropped_lines: u64,
    pub total_lines: u64,
}

impl PipeTail {
    /// Reads `pipe` to its end, and keeps its last `count` lines, each of which ends with `line_end`.
    /// Once those outgrow memory, they go to a scratch file with all that follows.
    pub fn read(mut pipe: impl Read, count: u64, line_end: u8) -> io::Result<Self> {
        let endings = |bytes: &[u8]| memchr::memchr_iter(line_end, bytes).count() as u64;
        let mut held = Vec::with_capacity(2 * STEP);
        let mut overflow = None;
        let mut dropped_lines = 0;
        let mut ended_lines = 0;
        let mut is_inside_line = false;
        loop {
            let start = held.len();
            if (&mut pipe).take(STEP as u64).read_to_end(&mut held)? == 0 {
                break;
            }
            ended_lines += endings(&held[start..]);
            is_inside_line = held.last() != Some(&line_end);
            if overflow.is_none() {
                let before_wanted = memchr::memrchr_iter(line_end, &held).nth(count as usize);
                let unwanted = before_wanted.map_or(0, |at| at + 1);
                dropped_lines += endings(&held[..unwanted]);
                held.drain(..unwanted);
                if held.len() > STEP {
                    overflow = Some(scratch_file()?);
                }
            }
            if let Some(file) = &mut overflow {
                file.write_all(&held)?;
                held.clear();
            }
        }
        let text: Box<dyn BufRead> = match overflow {
            Some(mut file) => {
                file.rewind()?;
                Box::new(BufReader::new(file))
            }
            None => Box::new(Cursor::new(held)),
        };
        Ok(Self {
            text,
            dropped_lines,
            total_lines: ended_lines + u64::from(is_inside_line),
        })
    }
}
