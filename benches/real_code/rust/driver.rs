//! The driver that differential.py describes, and the switch that mutated functions read.

use std::fmt::Debug;
use std::panic::{self, RefUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};

pub use serde_json::Value;

static ACTIVE: AtomicUsize = AtomicUsize::new(0);

/// The number of the mutant that is switched on, or 0 for the original.
pub fn active() -> usize {
    ACTIVE.load(Ordering::Relaxed)
}

/// Answers requests with the results of an adapter, until the input ends.
pub fn serve<T: Debug>(call: impl Fn(&Value) -> T + RefUnwindSafe) {
    serve_text(&|inputs| format!("{:?}", call(inputs)));
}

// Not generic, so that the JSON parser is compiled here, where it is optimised.
fn serve_text(call: &(dyn Fn(&Value) -> String + RefUnwindSafe)) {
    panic::set_hook(Box::new(|_| {}));
    println!("ready");
    for line in std::io::stdin().lines() {
        let (mutant, batch): (String, Vec<Value>) = serde_json::from_str(&line.unwrap()).unwrap();
        ACTIVE.store(mutant.parse().unwrap_or(0), Ordering::Relaxed);
        for inputs in &batch {
            let result = panic::catch_unwind(|| call(inputs)).unwrap_or_else(|payload| {
                let formatted = payload.downcast_ref::<String>().map(String::as_str);
                format!("panicked: {:?}", formatted.or(payload.downcast_ref::<&str>().copied()))
            });
            println!("{}", Value::from(result));
        }
    }
}
