// Calls the task that its argument names with each line of input, and exits if a call hangs.
#![allow(warnings, unconditional_panic, arithmetic_overflow)]

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};

pub trait Argument {
    fn read(value: &Value) -> Self;
}

pub fn read<T: Argument>(value: &Value) -> T {
    T::read(value)
}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        impl Argument for $ty {
            fn read(value: &Value) -> Self {
                serde_json::from_value(value.clone()).unwrap()
            }
        }
    )*};
}

plain!(bool, char, i32, i64, u32, u64, usize, f32, f64, String);

impl Argument for &str {
    fn read(value: &Value) -> Self {
        String::read(value).leak()
    }
}

impl<T: Argument> Argument for &T {
    fn read(value: &Value) -> Self {
        Box::leak(Box::new(read(value)))
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(value: &Value) -> Self {
        value.as_array().unwrap().iter().map(read).collect()
    }
}

impl<T: Argument> Argument for &[T] {
    fn read(value: &Value) -> Self {
        Vec::read(value).leak()
    }
}

impl<A: Argument, B: Argument> Argument for (A, B) {
    fn read(value: &Value) -> Self {
        (read(&value[0]), read(&value[1]))
    }
}

impl<K: Argument + Eq + std::hash::Hash, V: Argument> Argument for HashMap<K, V> {
    fn read(value: &Value) -> Self {
        Vec::<(K, V)>::read(value).into_iter().collect()
    }
}

macro_rules! tasks {
    ($($name:ident),*) => {
        $(mod $name;)*
        const TASKS: &[(&str, fn(&[Value]) -> String)] = &[$((stringify!($name), $name::run_case)),*];
    };
}

fn main() {
    let name = std::env::args().nth(1).unwrap();
    let run = TASKS.iter().find(|task| task.0 == name).unwrap().1;
    for line in std::io::stdin().lines() {
        let arguments: Vec<Value> = serde_json::from_str(&line.unwrap()).unwrap();
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(std::panic::catch_unwind(|| run(&arguments)).ok()));
        match receiver.recv_timeout(Duration::from_millis(500)) {
            Ok(Some(result)) => println!("\nENDING {}", json!(["returned", result])),
            Ok(None) => println!("\nENDING {}", json!(["raised", "panic"])),
            Err(_) => std::process::exit(1),
        }
    }
}
