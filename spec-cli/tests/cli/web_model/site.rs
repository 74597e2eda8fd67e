//! A site of one page, which a test can change, and which notes what is posted to it.

use std::sync::{Arc, Mutex};

use super::http::{self, Reply};

pub struct Site {
    pub url: String,
    state: Arc<Mutex<State>>,
}

struct State {
    body: String,
    judge: fn(&str) -> bool,
    posts: Vec<String>,
}

impl Site {
    /// It accepts every post, until it is told otherwise.
    pub fn start(body: &str) -> Site {
        let state =
            Arc::new(Mutex::new(State { body: body.into(), judge: |_| true, posts: vec![] }));
        let shared = state.clone();
        let origin = http::serve(move |request| {
            let mut state = shared.lock().unwrap();
            let (status, body) = if request.line.starts_with("POST") {
                state.posts.push(request.body.clone());
                match (state.judge)(&request.body) {
                    true => (200, "<h1>Thank you</h1>"),
                    false => (422, "<p class=error>That is invalid</p>"),
                }
            } else {
                (200, state.body.as_str())
            };
            Reply::new(status, format!("<!doctype html><title>Harbour office</title>{body}"))
                .header("Content-Type", "text/html; charset=utf-8")
        });
        Site { url: format!("{origin}/form"), state }
    }

    pub fn show(&self, body: &str) {
        self.state.lock().unwrap().body = body.into();
    }

    pub fn accept_if(&self, judge: fn(&str) -> bool) {
        self.state.lock().unwrap().judge = judge;
    }

    /// The bodies of the posts since the last call.
    pub fn posts(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().posts)
    }
}
