use circular_queue::CircularQueue;
use driver::Value;

fn call(inputs: &Value) -> impl std::fmt::Debug + use<> {
    let mut queue = CircularQueue::with_capacity(inputs["capacity"].as_u64().unwrap() as usize);
    let (mut popped, mut states) = (Vec::new(), Vec::new());
    for step in inputs["operations"].as_array().unwrap() {
        match step["value"].as_i64() {
            Some(value) => popped.push(queue.push(value)),
            None => queue.clear(),
        }
        states.push((queue.len(), queue.is_empty(), queue.is_full()));
    }
    let newest_first: Vec<i64> = queue.iter().copied().collect();
    let oldest_first: Vec<i64> = queue.asc_iter().copied().collect();
    (popped, states, newest_first, oldest_first, queue.into_vec())
}

fn main() {
    driver::serve(call);
}
