use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    let mut map = rangemap::RangeMap::new();
    let (mut gaps, mut found) = (Vec::new(), Vec::new());
    for step in inputs["operations"].as_array().unwrap() {
        let start = step["start"].as_i64().unwrap();
        let range = start..start + step["length"].as_i64().unwrap_or(0);
        match step["op"].as_str().unwrap() {
            "insert" => map.insert(range, step["value"].as_str().unwrap().to_owned()),
            "remove" => map.remove(range),
            "gaps" => gaps.push(map.gaps(&range).collect::<Vec<_>>()),
            _ => found.push(map.get(&start).cloned()),
        }
    }
    (map, gaps, found)
}

fn main() {
    driver::serve(call);
}
