use driver::Value;
use thousands::{Separable, SeparatorPolicy, digits};

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    let sizes = inputs["groups"].as_array().unwrap();
    let groups: Vec<u8> = sizes.iter().map(|size| size.as_u64().unwrap() as u8).collect();
    let separator = inputs["separator"].as_str().unwrap();
    let policy = SeparatorPolicy { separator, groups: &groups, digits: digits::ASCII_DECIMAL };
    inputs["number"].as_f64().unwrap().separate_by_policy(policy)
}

fn main() {
    driver::serve(call);
}
