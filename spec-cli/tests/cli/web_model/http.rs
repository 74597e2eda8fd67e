//! Just enough of an HTTP server to misbehave on cue. It lives as long as the tests do.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

#[derive(Clone)]
pub struct Request {
    /// The method and the path.
    pub line: String,
    pub authorization: Option<String>,
    pub body: String,
}

#[derive(Clone)]
pub enum Reply {
    Whole {
        status: u16,
        headers: String,
        body: String,
    },
    /// Says nothing until the client leaves.
    Silence,
    /// Sends a body that never ends, a byte at a time.
    Trickle,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Reply {
        Reply::Whole { status, headers: String::new(), body: body.to_string() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Reply {
        if let Reply::Whole { headers, .. } = &mut self {
            *headers += &format!("{name}: {value}\r\n");
        }
        self
    }
}

/// Returns the server's origin.
pub fn serve(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || converse(&stream, &*answer));
        }
    });
    origin
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(&Request) -> Reply) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some((line, _version)) = head.first().and_then(|line| line.rsplit_once(' ')) else {
        return Ok(());
    };
    let header = |wanted: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, it)| it.to_owned())
    };
    let length = header("content-length").map_or(0, |length| length.parse().unwrap());
    let body = io::read_to_string(reader.by_ref().take(length))?;

    match answer(&Request { line: line.into(), authorization: header("authorization"), body }) {
        Reply::Whole { status, headers, body } => {
            let length = format!("Content-Length: {}\r\nConnection: close\r\n", body.len());
            stream
                .write_all(format!("HTTP/1.1 {status} -\r\n{headers}{length}\r\n{body}").as_bytes())
        }
        Reply::Silence => io::copy(&mut reader, &mut io::sink()).map(drop),
        Reply::Trickle => {
            stream.write_all(b"HTTP/1.1 200 -\r\n\r\n")?;
            loop {
                stream.write_all(b" ")?;
                thread::sleep(Duration::from_millis(100));
            }
        }
    }
}
