//! Reading one huge file on a second thread. The kernel's copying costs more than the search, so
//! the two are best done side by side.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::content::buffer::ReadBuffer;

/// A smaller file is searched before a thread would repay its start.
pub(super) const SMALLEST_READ_AHEAD: u64 = 16 << 20;

const BUFFERS: usize = 8;
const BUFFER: usize = 512 * 1024;

/// A buffer, and how much of it a read has filled.
type Filled = io::Result<(ReadBuffer, usize)>;

/// Gives `consume` the bytes of `file`, which another thread reads a few buffers ahead.
pub(super) fn read_ahead<T>(
    mut file: impl Read + Send,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let (send_filled, filled) = channel();
    let (send_spent, spent) = channel();
    // The thread ends when the consumer drops its ends of the channels.
    let produce = move || {
        let fresh = std::iter::repeat_with(|| ReadBuffer::new(BUFFER)).take(BUFFERS);
        for mut buffer in fresh.chain(spent) {
            let outcome = file.read(&mut buffer).map(|read| (buffer, read));
            if send_filled.send(outcome).is_err() {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, produce)?;
        consume(&mut AheadReader {
            filled,
            send_spent,
            current: None,
            unread: 0..0,
        })
    })
}

/// Reads from the buffers that the other thread has filled, and hands each back when it is spent.
struct AheadReader {
    filled: Receiver<Filled>,
    send_spent: Sender<ReadBuffer>,
    current: Option<ReadBuffer>,
    unread: Range<usize>,
}

impl Read for AheadReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty()
            && let Some(spent) = self.current.take()
        {
            let sent = self.send_spent.send(spent);
            sent.map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        let buffer = match &self.current {
            Some(buffer) => buffer,
            None => {
                let (buffer, length) = self.filled.recv().map_err(io::Error::other)??;
                self.unread = 0..length;
                self.current.insert(buffer)
            }
        };
        let read = (&buffer[self.unread.clone()]).read(into)?;
        self.unread.start += read;
        Ok(read)
    }
}
