//! The loopback service that the hooks talk to.
//!
//! A connection carries one call, as lines: the token, a `Message`, a reply and, while recording,
//! the call's outcome and a second reply.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::{self, LiveRequest};
use super::coding;
use super::limits::MAX_BODY;
use super::recording::{Pending, Recording};
use super::replay::Replay;
use super::variables::Variables;

/// Room for the largest body in Base64, and its headers.
const MAX_LINE: usize = 2 * MAX_BODY;
/// A hook sends the token at once, unless its process is busy starting.
const TOKEN_WAIT: Duration = Duration::from_secs(120);

pub enum Mode {
    Record(Recording),
    Replay(Replay),
}

impl Mode {
    fn variables(&mut self) -> &mut Variables {
        match self {
            Mode::Record(recording) => &mut recording.variables,
            Mode::Replay(replay) => &mut replay.variables,
        }
    }

    fn refuse(&mut self, problem: String) -> String {
        match self {
            Mode::Record(recording) => recording.refuse(problem),
            Mode::Replay(replay) => replay.refuse(problem),
        }
    }

    /// The reply to a connection's first message, and the call that it leaves open.
    fn receive(&mut self, message: Message) -> Result<(Value, Option<Pending>), String> {
        let mut live = match (message, &mut *self) {
            (Message::Call(live), _) => live,
            (Message::Stray(what), Mode::Replay(replay)) => return Err(replay.stray(&what)),
            (Message::Stray(what), Mode::Record(recording)) => {
                recording.stray(&what);
                return Ok((json!({}), None));
            }
        };
        self.variables().note_request(&live);
        live.body = coding::decode(live.body, call::header(&live.headers, "content-encoding"))
            .map_err(|cause| self.refuse(format!("cannot take the body of a request: {cause}")))?;
        match self {
            Mode::Record(recording) => Ok((json!({}), Some(recording.begin(&live)?))),
            Mode::Replay(replay) => Ok((json!(replay.answer(live)?), None)),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    Call(LiveRequest),
    /// Describes traffic that no hook can record.
    Stray(String),
}

pub struct Coordinator {
    address: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    token: String,
    /// Empty once the session has ended.
    mode: Mutex<Option<Mode>>,
}

impl Coordinator {
    pub fn start(mode: Mode) -> io::Result<Coordinator> {
        let random = || getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()));
        let token = format!("{:016x}{:016x}", random()?, random()?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let shared = Arc::new(Shared { token, mode: Mutex::new(Some(mode)) });
        let coordinator = Coordinator { address: listener.local_addr()?, shared: shared.clone() };
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().take_while(|_| shared.mode().is_some()).flatten() {
                let shared = shared.clone();
                // If this fails the connection closes, and its hook fails the call.
                let _ = thread::Builder::new().spawn(move || shared.serve(&stream));
            }
        })?;
        Ok(coordinator)
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    pub fn token(&self) -> &str {
        &self.shared.token
    }

    pub fn take_misses(&self) -> Option<String> {
        match self.shared.mode().as_mut()? {
            Mode::Record(_) => None,
            Mode::Replay(replay) => replay.take_misses(),
        }
    }

    /// Stops answering. The first time, gives what was gathered.
    pub fn stop(&self) -> Option<Mode> {
        let mode = self.shared.mode().take()?;
        // Wakes the listener, which then sees that it is done.
        let _ = TcpStream::connect(self.address);
        Some(mode)
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn mode(&self) -> MutexGuard<'_, Option<Mode>> {
        self.mode.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TOKEN_WAIT))?;
        let mut lines = BufReader::new(stream);
        let mut token = Vec::new();
        lines.by_ref().take(self.token.len() as u64 + 1).read_until(b'\n', &mut token)?;
        if token.strip_suffix(b"\n") != Some(self.token.as_bytes()) {
            return Ok(());
        }
        stream.set_read_timeout(None)?;

        let pending = match self.handle(&mut lines, Mode::receive)? {
            Ok((reply, pending)) => send(stream, Ok(reply)).map(|()| pending)?,
            Err(refusal) => return send(stream, Err(refusal)),
        };
        let Some(pending) = pending else { return Ok(()) };
        let ended = self.handle(&mut lines, |mode, outcome| match mode {
            Mode::Record(recording) => recording.end(pending, outcome),
            Mode::Replay(_) => Ok(()),
        })?;
        send(stream, ended.map(|()| json!({})))
    }

    /// Reads a message and acts on it. The inner error is a refusal, for the hook to raise.
    fn handle<M: DeserializeOwned, T>(
        &self,
        lines: &mut impl BufRead,
        act: impl FnOnce(&mut Mode, M) -> Result<T, String>,
    ) -> io::Result<Result<T, String>> {
        let mut line = Vec::new();
        lines.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)?;
        let message = if line.ends_with(b"\n") {
            // serde's own message could quote a secret.
            serde_json::from_slice(&casewise::read::without_half_surrogates(&line))
                .map_err(|_| "a hook sent a call that cannot be read".to_owned())
        } else if line.len() == MAX_LINE {
            lines.skip_until(b'\n')?;
            Err(format!("a body is over the limit of {} MiB", MAX_BODY >> 20))
        } else {
            return Err(ErrorKind::UnexpectedEof.into());
        };
        let mut mode = self.mode();
        let mode = mode.as_mut().ok_or(ErrorKind::NotConnected)?;
        Ok(message.map_err(|problem| mode.refuse(problem)).and_then(|message| act(mode, message)))
    }
}

fn send(mut stream: &TcpStream, reply: Result<Value, String>) -> io::Result<()> {
    let reply = reply.unwrap_or_else(|refusal| json!({ "refusal": refusal }));
    stream.write_all(format!("{reply}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_token_gets_an_answer() {
        let replay = Replay::new(Vec::new(), Variables::new([]));
        let coordinator = Coordinator::start(Mode::Replay(replay)).unwrap();
        let ask = |token: &str| {
            let mut stream = TcpStream::connect(coordinator.address).unwrap();
            stream.write_all(format!("{token}\n{{\"stray\": \"this\"}}\n").as_bytes()).unwrap();
            let mut reply = String::new();
            let _ = stream.read_to_string(&mut reply);
            reply
        };
        assert_eq!(ask(&"0".repeat(32)), "");
        assert!(ask(coordinator.token()).contains("REPLAY_BLOCKED: this was stopped"));
    }
}
