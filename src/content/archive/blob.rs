//! Bytes that can be read from any offset, wherever they come from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, PoisonError};

use super::limits::{Meter, invalid, too_large};
use crate::units;

/// How much of a blob's start tells its format.
const START_BYTES: usize = 1024;
/// How much of an unpacked stream is held at a time.
const WINDOW_BYTES: usize = 64 * 1024;

/// A reader that unpacks.
pub(super) type Decoder = Box<dyn Read + Send>;

/// A file, a part of one, or what either unpacks to. Each clone reads at a position of its own.
#[derive(Clone)]
pub struct Blob {
    store: Arc<Store>,
    /// Where in the store this blob begins.
    offset: u64,
    /// Unknown for what has yet to be unpacked.
    size: Option<u64>,
    position: u64,
    /// Shared by all that comes out of one file.
    meter: Arc<Meter>,
}

/// Where a blob's bytes are.
enum Store {
    File(File),
    Memory(Vec<u8>),
    Packed(Mutex<Window>),
}

impl Blob {
    pub fn of_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Ok(Self::new(
            Store::File(file),
            Some(size),
            Meter::new(size).into(),
        ))
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let size = bytes.len() as u64;
        Self::new(Store::Memory(bytes), Some(size), Meter::new(size).into())
    }

    fn new(store: Store, size: Option<u64>, meter: Arc<Meter>) -> Self {
        Self {
            store: Arc::new(store),
            offset: 0,
            size,
            position: 0,
            meter,
        }
    }

    /// What `decoder` makes of this blob. Nothing is unpacked before it is read.
    pub(super) fn unpacked(&self, decoder: impl Fn(Self) -> Decoder + Send + 'static) -> Self {
        let packed = self.clone();
        let window = Window {
            restart: Box::new(move || decoder(packed.clone())),
            decoder: None,
            bytes: Vec::new(),
            filled: 0,
            offset: 0,
        };
        Self::new(Store::Packed(window.into()), None, self.meter.clone())
    }

    pub(super) fn slice(&self, offset: u64, size: u64) -> Self {
        Self {
            offset: self.offset.saturating_add(offset),
            size: Some(size),
            position: 0,
            ..self.clone()
        }
    }

    pub(super) fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Whether going back means unpacking again from the start.
    pub fn is_packed(&self) -> bool {
        matches!(*self.store, Store::Packed(_))
    }

    /// The first bytes: enough to tell the format.
    pub fn start(&self) -> io::Result<Vec<u8>> {
        let mut start = Vec::with_capacity(START_BYTES);
        let mut reader = self.clone().take(START_BYTES as u64);
        reader.read_to_end(&mut start)?;
        Ok(start)
    }

    /// All of the bytes, if there are no more than `limit`.
    pub fn load(&self, limit: u64) -> io::Result<Vec<u8>> {
        let above_limit = || {
            let limit = units::size(limit);
            too_large(format!("above the {limit} that can be held to read it"))
        };
        if self.size > Some(limit) {
            return Err(above_limit());
        }
        let mut bytes = Vec::new();
        let mut reader = self.clone().take(limit);
        reader.read_to_end(&mut bytes)?;
        if reader.into_inner().read(&mut [0])? > 0 {
            return Err(above_limit());
        }
        Ok(bytes)
    }

    /// The same bytes where any offset is quick to reach: in memory, if they are packed.
    pub fn seekable(&self, limit: u64) -> io::Result<Self> {
        if !self.is_packed() {
            return Ok(self.clone());
        }
        let bytes = self.load(limit)?;
        let size = Some(bytes.len() as u64);
        Ok(Self::new(Store::Memory(bytes), size, self.meter.clone()))
    }

    fn read_store(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        match &*self.store {
            Store::File(file) => {
                let count = file.read_at(buffer, offset)?;
                self.meter.add_read(count);
                Ok(count)
            }
            Store::Memory(bytes) => {
                let mut rest = bytes.get(offset as usize..).unwrap_or_default();
                rest.read(buffer)
            }
            Store::Packed(window) => {
                let mut window = window.lock().unwrap_or_else(PoisonError::into_inner);
                window.bytes_at(offset, &self.meter)?.read(buffer)
            }
        }
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.size.unwrap_or(u64::MAX).saturating_sub(self.position);
        let wanted = left.min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let offset = self.offset.saturating_add(self.position);
        let count = self.read_store(offset, &mut buffer[..wanted])?;
        if count == 0 && self.size.is_some() {
            return Err(invalid("damaged: the end of the file is missing"));
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blob {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.size.and_then(|size| size.checked_add_signed(step)),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The part of a packed stream that was unpacked last.
struct Window {
    restart: Box<dyn Fn() -> Decoder + Send>,
    /// `None` before the first read and after a failure, which a decoder reports only once.
    decoder: Option<Decoder>,
    bytes: Vec<u8>,
    /// How many of `bytes` hold content.
    filled: usize,
    /// Where in the stream `bytes` begins.
    offset: u64,
}

impl Window {
    /// Some of the bytes from `offset` on; none at the end of the stream.
    fn bytes_at(&mut self, offset: u64, meter: &Meter) -> io::Result<&[u8]> {
        let mut decoder = match self.decoder.take() {
            Some(decoder) if offset >= self.offset => decoder,
            _ => {
                meter.add_decoder()?;
                self.bytes.resize(WINDOW_BYTES, 0);
                self.filled = 0;
                self.offset = 0;
                (self.restart)()
            }
        };
        while offset >= self.offset + self.filled as u64 {
            self.make_room();
            let count = decoder.read(&mut self.bytes[self.filled..])?;
            if count == 0 {
                break;
            }
            meter.add_unpacked(count as u64)?;
            self.filled += count;
        }
        self.decoder = Some(decoder);
        let skipped = (offset - self.offset).min(self.filled as u64) as usize;
        Ok(&self.bytes[skipped..self.filled])
    }

    /// Empties a full window but for its end, so that a look at a blob's start never costs a restart.
    fn make_room(&mut self) {
        if self.filled == WINDOW_BYTES {
            let dropped = WINDOW_BYTES - START_BYTES;
            self.bytes.copy_within(dropped.., 0);
            self.filled = START_BYTES;
            self.offset += dropped as u64;
        }
    }
}
