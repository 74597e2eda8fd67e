use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    let text = inputs["date"].as_str().unwrap();
    let date =
        (text[..4].parse().unwrap(), text[5..7].parse().unwrap(), text[8..].parse().unwrap());
    (datealgo::prev_date(date), datealgo::next_date(date))
}

fn main() {
    driver::serve(call);
}
