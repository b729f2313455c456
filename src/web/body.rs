//! Reads the body of a reply, decompressed and within a limit.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use ureq::Body;
use ureq::http::{Response, header};

/// The most that a body may unpack to.
pub const MAX_BODY_BYTES: u64 = 20 << 20;
/// Of a failure's body only the start is shown.
const MAX_FAILURE_BYTES: u64 = 256 << 10;

/// Is told the bytes received so far, and the total if the server gave one.
pub type OnProgress<'a> = &'a mut dyn FnMut(u64, Option<u64>);

/// Why a body could not be read.
pub enum BodyError {
    TooLarge,
    /// It is compressed in this way, which cannot be undone here.
    Compressed(String),
    Io(io::Error),
}

/// All of a successful reply's body, or the start of any other's.
pub fn read_body(
    response: Response<Body>,
    on_progress: OnProgress<'_>,
) -> Result<Vec<u8>, BodyError> {
    let mut bytes = Vec::new();
    if !response.status().is_success() {
        // The status is the news. A body that breaks off must not replace it.
        if let Ok(reader) = decompressed(response, on_progress) {
            let _ = reader.take(MAX_FAILURE_BYTES).read_to_end(&mut bytes);
        }
        return Ok(bytes);
    }
    if response.body().content_length() > Some(MAX_BODY_BYTES) {
        return Err(BodyError::TooLarge);
    }
    let mut reader = decompressed(response, on_progress)?.take(MAX_BODY_BYTES + 1);
    let length = reader.read_to_end(&mut bytes).map_err(BodyError::Io)?;
    if length as u64 > MAX_BODY_BYTES {
        return Err(BodyError::TooLarge);
    }
    Ok(bytes)
}

fn decompressed<'a>(
    response: Response<Body>,
    on_progress: OnProgress<'a>,
) -> Result<Box<dyn Read + 'a>, BodyError> {
    let (head, body) = response.into_parts();
    let reader = ProgressReader {
        total: body.content_length(),
        inner: body.into_reader(),
        received: 0,
        on_progress,
    };
    // ureq undoes gzip and Brotli, and then takes this header away.
    let Some(coding) = head.headers.get(header::CONTENT_ENCODING) else {
        return Ok(Box::new(reader));
    };
    let coding = String::from_utf8_lossy(coding.as_bytes())
        .trim()
        .to_ascii_lowercase();
    match &*coding {
        "deflate" => inflated(BufReader::new(reader)).map_err(BodyError::Io),
        "compress" | "zstd" => Err(BodyError::Compressed(coding)),
        several if several.contains(',') => Err(BodyError::Compressed(coding)),
        // Servers put `identity`, `none` and the names of character sets here.
        _ => Ok(Box::new(reader)),
    }
}

/// HTTP's `deflate` is zlib's format, but some servers leave out its header (RFC 9110, section 8.4.1.2).
fn inflated<'a>(mut reader: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    const ZLIB_METHOD: u8 = 8;
    Ok(match reader.fill_buf()?.first().copied() {
        None => Box::new(reader),
        Some(first) if first & 0x0f == ZLIB_METHOD => Box::new(ZlibDecoder::new(reader)),
        Some(_) => Box::new(DeflateDecoder::new(reader)),
    })
}

/// Reports each piece that is read.
struct ProgressReader<'a, R> {
    inner: R,
    received: u64,
    total: Option<u64>,
    on_progress: OnProgress<'a>,
}

impl<R: Read> Read for ProgressReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.received += count as u64;
        (self.on_progress)(self.received, self.total);
        Ok(count)
    }
}
