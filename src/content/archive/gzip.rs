//! Gzip files.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::blob::Blob;
use super::limits::damaged;

const INPUT_BYTES: usize = 32 * 1024;

/// The content of a gzip file.
pub fn gunzip(packed: &Blob) -> Blob {
    packed.unpacked(|packed| {
        let input = BufReader::with_capacity(INPUT_BYTES, packed);
        Box::new(Gunzip(Some(GzDecoder::new(input))))
    })
}

/// Reads gzip streams that follow one another, and stops at the zeros that tape-minded tools pad them
/// with. flate2's `MultiGzDecoder` takes those for damage.
struct Gunzip(Option<GzDecoder<BufReader<Blob>>>);

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut decoder) = self.0.take() {
            let count = decoder
                .read(buffer)
                .map_err(|cause| damaged("gzip file", cause))?;
            if count > 0 || buffer.is_empty() {
                self.0 = Some(decoder);
                return Ok(count);
            }
            let mut input = decoder.into_inner();
            if !matches!(input.fill_buf()?, [] | [0, ..]) {
                input.get_ref().meter().add_decoder()?;
                self.0 = Some(GzDecoder::new(input));
            }
        }
        Ok(0)
    }
}
