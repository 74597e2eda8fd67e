//! Compression. Bodies are kept plain, so that they can be searched for credentials and reviewed.

use std::io::{self, Read};

use flate2::Compression;
use flate2::read::{DeflateDecoder, GzEncoder, MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::limits::MAX_BODY;

/// Undoes a `Content-Encoding`, and holds the body to its size limit.
pub fn decode(mut body: Vec<u8>, encoding: Option<&str>) -> Result<Vec<u8>, String> {
    let too_large = || format!("it is over the limit of {} MiB", MAX_BODY >> 20);
    for coding in encoding.unwrap_or_default().to_ascii_lowercase().rsplit(',').map(str::trim) {
        if body.len() > MAX_BODY {
            return Err(too_large());
        }
        let packed = body.as_slice();
        let plain = match coding {
            _ if packed.is_empty() => continue,
            "gzip" | "x-gzip" => read(MultiGzDecoder::new(packed)),
            // Some servers leave out the zlib wrapper.
            "deflate" => {
                read(ZlibDecoder::new(packed)).or_else(|_| read(DeflateDecoder::new(packed)))
            }
            "br" => read(brotli_decompressor::Decompressor::new(packed, 4096)),
            "zstd" => StreamingDecoder::new(packed).map_err(io::Error::other).and_then(read),
            // Clients pass over other names too, such as a character set put here by mistake.
            _ => continue,
        };
        body = plain.map_err(|cause| format!("it is not valid {coding}: {cause}"))?;
    }
    if body.len() > MAX_BODY { Err(too_large()) } else { Ok(body) }
}

pub fn gzip(body: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    GzEncoder::new(body, Compression::fast()).read_to_end(&mut packed)?;
    Ok(packed)
}

fn read(decoder: impl Read) -> io::Result<Vec<u8>> {
    let mut plain = Vec::new();
    decoder.take(MAX_BODY as u64 + 1).read_to_end(&mut plain)?;
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_body_cannot_unpack_past_the_limit() {
        let mebibyte = gzip(&vec![0; 1 << 20]).unwrap();
        let refusal = decode(mebibyte.repeat(1000), Some("gzip")).unwrap_err();
        assert_eq!(refusal, "it is over the limit of 16 MiB");
    }

    #[test]
    fn codings_are_undone_from_the_last() {
        let level = ruzstd::encoding::CompressionLevel::Fastest;
        let packed = ruzstd::encoding::compress_to_vec(&gzip(b"plain").unwrap()[..], level);
        assert_eq!(decode(packed, Some("GZIP, zstd")).unwrap(), b"plain");
        assert!(decode(b"plain".to_vec(), Some("gzip")).unwrap_err().contains("not valid gzip"));
    }
}
