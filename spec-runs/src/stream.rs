//! Records a run from lines of JSON, as the pytest plugin sends them.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use casewise::Error;
use casewise::error::error;
use serde::Deserialize;

use crate::{Environment, Recorder, Summary, TestResult};

/// Lines gather in the pipe for this long, so that the sender need not wake us for each.
const PAUSE: Duration = Duration::from_millis(10);
/// A read of this much shows that the pipe fills faster than that.
const BUSY_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Start(Environment),
    Test(TestResult),
    Finish(Summary),
}

/// Records until the run finishes, or the input ends and leaves it unfinished.
///
/// `refused` hears of each line or result that is left out.
pub fn record_stream(
    input: impl Read + Send + 'static,
    recorder: &mut Recorder,
    mut refused: impl FnMut(Error),
) -> Result<(), Error> {
    // The sender never waits for the store: a slow one only gets larger batches.
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || read_events(input, &sender));

    while let Ok(first) = events.recv() {
        let mut results = Vec::new();
        let mut summary = None;
        for event in std::iter::once(first).chain(events.try_iter()).flatten() {
            match event {
                Ok(Event::Start(environment)) => {
                    results.clear();
                    recorder.start(Some(&environment))?;
                }
                Ok(Event::Test(result)) => results.push(result),
                Ok(Event::Finish(totals)) => summary = Some(totals),
                Err(error) => refused(error),
            }
        }
        recorder.record(&results)?.into_iter().for_each(&mut refused);
        if let Some(summary) = summary {
            return recorder.finish(summary).map(drop);
        }
    }
    Ok(())
}

/// Sends the events of each read together.
fn read_events(input: impl Read, sender: &Sender<Vec<Result<Event, Error>>>) {
    let mut input = BufReader::with_capacity(1 << 16, input);
    let mut line = Vec::new();
    let mut events = Vec::new();
    let mut bytes = 0;
    for number in 1_u64.. {
        line.clear();
        // A last line without its end comes from a sender that was killed.
        if input.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
            return;
        }
        bytes += line.len();
        if !line.trim_ascii().is_empty() {
            events.push(serde_json::from_slice(&line).map_err(|cause| {
                let hint = "the pytest plugin and the casewise binary must be of one version";
                error(format!("line {number} of the results is wrong: {cause}"), hint)
            }));
        }
        if !input.buffer().contains(&b'\n') {
            if sender.send(std::mem::take(&mut events)).is_err() {
                return;
            }
            if std::mem::take(&mut bytes) < BUSY_BYTES {
                std::thread::sleep(PAUSE);
            }
        }
    }
}
