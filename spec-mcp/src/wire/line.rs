//! One line of input: the message in it, or why it has none.

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use tokio::io::{self, AsyncBufRead, AsyncBufReadExt};

use super::envelope::{Envelope, Scanner};
use super::verbatim::quote_documents;

const MOST_BYTES: usize = 16 << 20;

pub struct Line {
    /// Cut off just past the limit.
    bytes: Vec<u8>,
    pub envelopes: Vec<Envelope>,
}

impl Line {
    /// Gives nothing at the end of the input. The last line needs no line break.
    pub async fn read(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Line>> {
        let (mut bytes, mut scanner) = (Vec::new(), Scanner::default());
        loop {
            let buffer = input.fill_buf().await?;
            let piece = buffer.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
            let (length, is_last) = (piece.len(), piece.last().is_none_or(|&byte| byte == b'\n'));
            scanner.feed(piece);
            if bytes.len() <= MOST_BYTES {
                bytes.extend(piece);
            }
            input.consume(length);
            if is_last {
                return Ok((!bytes.is_empty()).then(|| Line { bytes, envelopes: scanner.finish() }));
            }
        }
    }

    pub fn is_blank(&self) -> bool {
        self.bytes.len() <= MOST_BYTES && self.bytes.trim_ascii().is_empty()
    }

    /// Half of a surrogate pair is read as U+FFFD. JavaScript leaves one where it cuts a text
    /// inside an emoji, and a test's result should not be lost for that.
    pub fn message(&self) -> Result<ClientJsonRpcMessage, ErrorData> {
        if self.bytes.len() > MOST_BYTES {
            let mib = MOST_BYTES >> 20;
            return Err(invalid(format!("it is over {mib} MiB; name a file in place of its text")));
        }
        let text = str::from_utf8(&self.bytes)
            .map_err(|cause| unreadable(format!("it is not UTF-8: {cause}")))?
            .trim_start_matches('\u{feff}');
        let quoted = quote_documents(text);
        let json = quoted.as_deref().unwrap_or(text).as_bytes();
        let json: serde_json::Value =
            serde_json::from_slice(&casewise::read::without_half_surrogates(json))
                .map_err(|cause| unreadable(format!("it is not JSON: {cause}")))?;
        if json.is_array() {
            return Err(invalid("it is in a batch; send each message on a line of its own"));
        }
        // rmcp would take such a request for a notification, or answer it under another id.
        let id = self.envelopes.first().and_then(|envelope| envelope.id.as_deref());
        if id.is_some_and(|id| serde_json::from_str::<RequestId>(id).is_err()) {
            return Err(invalid("its `id` must be a string, or a whole number of up to 63 bits"));
        }
        serde_json::from_value(json).map_err(|_| {
            invalid(
                r#"it needs "jsonrpc": "2.0", a string `method`, and an object as any `params`"#,
            )
        })
    }
}

fn unreadable(why: String) -> ErrorData {
    ErrorData::parse_error(format!("cannot read the message: {why}"), None)
}

pub fn invalid(why: impl std::fmt::Display) -> ErrorData {
    ErrorData::invalid_request(format!("cannot take the message: {why}"), None)
}
