use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    strsim::jaro_winkler(inputs["a"].as_str().unwrap(), inputs["b"].as_str().unwrap())
}

fn main() {
    driver::serve(call);
}
