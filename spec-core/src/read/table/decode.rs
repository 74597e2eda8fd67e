//! Turns a table's bytes into text. Spreadsheets save CSV in their system's code page.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Error, Source};

pub(super) const MAX_TABLE_BYTES: usize = 100 << 20;

/// The detector is slow, so it sees only this much, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 256 << 10;

/// Reads a table in the encoding that its byte-order mark names, or else in the likeliest.
pub(super) fn decode_table(bytes: &[u8], name: Option<String>) -> Result<Source, Error> {
    let title = name.as_deref().unwrap_or("the table");
    let text = (bytes.len() <= MAX_TABLE_BYTES).then(|| likeliest_encoding(bytes).decode(bytes).0);
    let Some(text) = text.filter(|text| text.len() <= MAX_TABLE_BYTES) else {
        let message = format!("{title} is over the limit of {MAX_TABLE_BYTES} bytes (100 MiB)");
        return Err(Error::plain(message, "leave out the columns and rows that do not matter"));
    };
    if text.contains('\0') {
        let hint = "save it as CSV in UTF-8; a workbook such as .xlsx is not read";
        return Err(Error::plain(format!("{title} is not text"), hint));
    }
    // Excel for the Mac ends lines with a carriage return alone.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
    Ok(Source { name: Some(name.unwrap_or_else(|| "table".into())), text: text.into() })
}

fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}
