use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    shlex::split(inputs["line"].as_str().unwrap())
}

fn main() {
    driver::serve(call);
}
