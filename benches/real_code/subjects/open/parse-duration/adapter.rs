use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    humantime::parse_duration(inputs["text"].as_str().unwrap())
}

fn main() {
    driver::serve(call);
}
