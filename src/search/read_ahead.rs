//! Reading one huge file on a second thread. The kernel's copying costs more than the search, so
//! the two are best done side by side.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::content::buffer::ReadBuffer;

/// A smaller file is searched before a thread would repay its start.
pub const SMALLEST_READ_AHEAD: u64 = 16 << 20;

const BUFFERS: usize = 8;
const BUFFER: usize = 512 * 1024;

/// Gives `consume` the bytes of `file`, which another thread reads a few buffers ahead.
pub fn read_ahead<T>(
    mut file: impl Read + Send,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let ((fill, filled), (spend, spent)) = (channel(), channel());
    let mut buffers = std::iter::repeat_with(|| ReadBuffer::new(BUFFER))
        .take(BUFFERS)
        .chain(spent);
    std::thread::scope(|scope| {
        // It ends when the consumer drops its ends of the channels.
        let produce = move || {
            buffers.try_for_each(|mut buffer| {
                fill.send(file.read(&mut buffer).map(|read| (buffer, read)))
                    .ok()
            })
        };
        std::thread::Builder::new().spawn_scoped(scope, produce)?;
        consume(&mut Ahead {
            filled,
            spend,
            current: None,
            unread: 0..0,
        })
    })
}

struct Ahead {
    filled: Receiver<io::Result<(ReadBuffer, usize)>>,
    spend: Sender<ReadBuffer>,
    current: Option<ReadBuffer>,
    unread: Range<usize>,
}

impl Read for Ahead {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            if let Some(spent) = self.current.take() {
                self.spend
                    .send(spent)
                    .map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
            let (buffer, read) = self.filled.recv().map_err(io::Error::other)??;
            (self.current, self.unread) = (Some(buffer), 0..read);
        }
        let mut unread = self
            .current
            .as_ref()
            .map_or(&[][..], |buffer| &buffer[self.unread.clone()]);
        unread.read(into).inspect(|read| self.unread.start += read)
    }
}
