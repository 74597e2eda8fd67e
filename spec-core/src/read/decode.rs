//! Turns files and bytes into text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

#[cfg(feature = "tables")]
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::{Error, Note, Source, Span};

const MAX_BYTES: usize = 16 << 20;
#[cfg(feature = "_output")]
const MAX_TEXT_BYTES: usize = 256 << 20;
pub(crate) const MAX_TABLE_BYTES: usize = 100 << 20;

/// The file's bytes, up to `limit` of them.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        let is_address = ["http:", "https:"].iter().any(|scheme| path.starts_with(scheme));
        let hint = if is_address {
            "Casewise fetches nothing: save it to a file"
        } else {
            "check the path"
        };
        Error::plain(format!("cannot read {}: {error}", path.display()), hint)
    })
}

pub(crate) fn read_file(path: &Path) -> Result<Source, Error> {
    decode(&read_bytes(path, MAX_BYTES as u64 + 1)?, Some(path.display().to_string()))
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8], name: Option<String>) -> Result<Source, Error> {
    if bytes.len() > MAX_BYTES {
        let on_disk = name.as_ref().and_then(|name| std::fs::metadata(name).ok());
        let size = on_disk.map_or(0, |file| file.len()).max(bytes.len() as u64);
        let message = format!("the spec has {size} bytes, and the limit is {MAX_BYTES} (16 MiB)");
        return Err(Error::plain(message, "split it into one spec for each subject"));
    }
    decode_unicode(bytes, name)
}

/// Reads a file that is no spec: up to 256 MiB of UTF-8, or of UTF-16 with a byte-order mark.
#[cfg(feature = "_output")]
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = read_bytes(path, MAX_TEXT_BYTES as u64 + 1)?;
    if bytes.len() > MAX_TEXT_BYTES {
        let message = format!("{} has more than {MAX_TEXT_BYTES} bytes (256 MiB)", path.display());
        return Err(Error::plain(message, "split it into smaller files"));
    }
    Ok(decode_unicode(&bytes, Some(path.display().to_string()))?.text.to_string())
}

fn decode_unicode(bytes: &[u8], name: Option<String>) -> Result<Source, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let source = Source { name, text: text.into() };
    match source.text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => {
            let hint = "save the file as UTF-8, or as UTF-16 with a byte-order mark";
            let note = Note::error(Span::from(at..at + 1), "this is not UTF-8 text", hint);
            Err(note.into_error(&source))
        }
        None => Ok(source),
    }
}

/// Reads a table in the encoding that its byte-order mark names, or else in the likeliest.
#[cfg(feature = "tables")]
pub(crate) fn decode_table(bytes: &[u8], name: Option<String>) -> Result<Source, Error> {
    let title = name.as_deref().unwrap_or("the table");
    let text = (bytes.len() <= MAX_TABLE_BYTES).then(|| guess_encoding(bytes).decode(bytes).0);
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

#[cfg(feature = "tables")]
fn guess_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
