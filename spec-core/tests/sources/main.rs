//! Sources other than a JSON spec, and tables as they are written.

mod constraints;
mod extensions;
mod mistakes;
mod parameters;
mod real_models;
#[path = "../shared_data/mod.rs"]
mod shared_data;
mod specs;
mod tables;

use casewise::{Format, Negatives, Options, Spec, Strength};

/// Every row that a PICT model allows, sorted, with spaces between the values.
fn allowed(model: &str) -> Vec<String> {
    rows(&Spec::from_str(model).unwrap())
}

fn rows(spec: &Spec) -> Vec<String> {
    let options = Options::default().strength(Strength::All).negatives(Negatives::All);
    let table = spec.generate(&options).unwrap().emit(Format::Tsv).unwrap();
    let mut rows: Vec<String> = table.lines().skip(1).map(|row| row.replace('\t', " ")).collect();
    rows.sort();
    rows
}

fn converted(model: &str) -> serde_json::Value {
    serde_json::from_str(&Spec::from_str(model).unwrap().to_json().unwrap()).unwrap()
}

fn warnings(model: &str) -> Vec<String> {
    let spec = Spec::from_str(model).unwrap();
    spec.warnings().iter().map(|warning| warning.message().to_owned()).collect()
}
