//! The three streams of a server's process.

use std::convert::Infallible;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc::{Receiver, Sender};

use super::diagnostics::SharedOutputLog;
use super::inbox::{Delivery, Inbox};
use super::shape::{self, MOST_MESSAGE_BYTES};

const CHUNK_BYTES: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// rmcp's end of the streams. It never fails: the inbox hears of the end of the process.
pub(super) struct Pipes {
    pub inbox: Inbox,
    pub outgoing: Sender<ClientJsonRpcMessage>,
    pub incoming: Receiver<Box<ServerJsonRpcMessage>>,
}

impl Transport<RoleClient> for Pipes {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        self.inbox.sending(&message);
        // The queue is full only if the server has stopped reading, which a time-out reports.
        let _ = self.outgoing.try_send(message);
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        match self.incoming.recv().await {
            Some(message) => Some(*message),
            None => std::future::pending().await,
        }
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

pub(super) async fn write(mut stdin: ChildStdin, mut messages: Receiver<ClientJsonRpcMessage>) {
    while let Some(message) = messages.recv().await {
        let Ok(mut line) = serde_json::to_vec(&message) else { continue };
        line.push(b'\n');
        if stdin.write_all(&line).await.is_err() {
            return;
        }
    }
}

pub(super) async fn read_stdout(
    stdout: ChildStdout,
    inbox: Inbox,
    log: SharedOutputLog,
    messages: Sender<Box<ServerJsonRpcMessage>>,
) {
    let mut stdout = BufReader::with_capacity(CHUNK_BYTES, stdout);
    let mut line = Line { bytes: Vec::new(), is_too_long: false, inbox, log };
    while let Ok(chunk @ [_, ..]) = stdout.fill_buf().await {
        let length = chunk.len();
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n")
                && let Some(message) = line.finish()
            {
                // rmcp is gone once the connection closes, and the stream must still be drained.
                let _ = messages.send(message).await;
            }
        }
        stdout.consume(length);
        give_way(length).await;
    }
    line.finish();
}

pub(super) async fn read_stderr(mut stderr: ChildStderr, log: SharedOutputLog) {
    let mut chunk = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        log.lock().add_stderr(&chunk[..length]);
        give_way(length).await;
    }
}

/// Keeps a flood from starving the timers, which share this thread.
async fn give_way(bytes_read: usize) {
    if bytes_read >= 1024 {
        tokio::task::yield_now().await;
    }
}

/// The line of standard output that is being read.
struct Line {
    bytes: Vec<u8>,
    /// If so, it has been reported, and the rest of it is skipped.
    is_too_long: bool,
    inbox: Inbox,
    log: SharedOutputLog,
}

impl Line {
    fn extend(&mut self, piece: &[u8]) {
        if self.is_too_long {
            return;
        }
        if self.bytes.len() + piece.len() <= MOST_MESSAGE_BYTES {
            self.bytes.extend_from_slice(piece);
            return;
        }
        let bytes = std::mem::take(&mut self.bytes);
        if !bytes.starts_with(b"{") {
            self.log.lock().add_noise(&bytes);
        }
        self.is_too_long = true;
        self.inbox.fail(None, shape::too_large());
    }

    fn finish(&mut self) -> Option<Box<ServerJsonRpcMessage>> {
        self.is_too_long = false;
        let bytes = std::mem::take(&mut self.bytes);
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes).trim_ascii();
        if text.is_empty() {
            return None;
        }
        match self.inbox.sort(text) {
            Delivery::ForRmcp(message) => return Some(message),
            Delivery::Noise => self.log.lock().add_noise(text),
            Delivery::Done => {}
        }
        None
    }
}
