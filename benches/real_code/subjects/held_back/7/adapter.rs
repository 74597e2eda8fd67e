use driver::Value;
use steel_cent::{Money, currency, formatting};

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    let style = match inputs["style"].as_str().unwrap() {
        "france" => formatting::france_style(),
        "uk" => formatting::uk_style(),
        "us" => formatting::us_style(),
        _ => formatting::generic_style(),
    };
    let currency = currency::with_code(inputs["currency"].as_str().unwrap()).unwrap();
    let money = Money::of_minor(currency, inputs["minor"].as_i64().unwrap());
    let text = formatting::format(style, &money);
    (style.parser().parse::<Money>(&text), text)
}

fn main() {
    driver::serve(call);
}
