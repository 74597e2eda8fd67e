//! The orders that a made-up list or text may have.

use casewise::Value;
use casewise::random::Random;

/// Now and then sorts the items, mirrors them, or repeats one.
pub fn arrange(items: &mut [Value], random: &mut Random) {
    let order = |a: &Value, b: &Value| {
        let by_number = a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0));
        by_number.then_with(|| a.to_string().cmp(&b.to_string()))
    };
    match random.below(10) {
        _ if items.len() < 2 => {}
        0 | 1 => items.sort_by(order),
        2 => mirror(items, random),
        3 => items[random.below(items.len())] = random.pick(items).clone(),
        _ => {}
    }
}

/// Makes a palindrome, or now and then one with a flaw.
pub fn mirror<T: Clone>(items: &mut [T], random: &mut Random) {
    let flaw = random.below(3 * (items.len() / 2).max(1));
    for at in (0..items.len() / 2).filter(|&at| at != flaw) {
        items[items.len() - 1 - at] = items[at].clone();
    }
}

/// Something like the items: themselves, a run of them, in another order, or with one twice.
pub fn like<T: Clone>(items: &[T], random: &mut Random) -> Vec<T> {
    let mut items = items.to_vec();
    match random.below(6) {
        _ if items.is_empty() => {}
        0 => {}
        1 => random.shuffle(&mut items),
        3 => items.push(random.pick(&items).clone()),
        2 => {
            let by = random.below(items.len());
            items.rotate_left(by);
        }
        _ => {
            items.drain(..random.below(items.len()));
            items.truncate(1 + random.below(3));
        }
    }
    items
}

/// The edges of a tree on the positions below `size`, and now and then one or two more.
pub fn edges(size: usize, random: &mut Random) -> Vec<[usize; 2]> {
    let mut edges: Vec<[usize; 2]> = (1..size).map(|at| [random.below(at), at]).collect();
    for _ in 0..random.below(4).saturating_sub(1) {
        let mut ends: Vec<usize> = (0..size).collect();
        random.shuffle(&mut ends);
        edges.extend(ends.first_chunk());
    }
    random.shuffle(&mut edges);
    edges
}
