//! Parts of a spec document, as the macro and the builder put them together.

use std::ops::Bound;

use indexmap::IndexMap;

use crate::value::Value;

/// The keys that stand beside a column's `values`, and not within them.
const OUTER_KEYS: [&str; 9] =
    ["name", "type", "optional", "nullable", "negatives", "extra", "when", "error", "description"];

/// The keys of a spec or of a column.
#[derive(Debug, Clone, Default)]
pub struct Description(IndexMap<String, Value>);

impl Description {
    /// Gives the key this value.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// Adds an item to the key's list.
    pub fn add(&mut self, key: &str, item: impl Into<Value>) {
        match self.0.entry(key.to_owned()).or_insert(Value::Array(Vec::new())) {
            Value::Array(items) => items.push(item.into()),
            one => *one = [one.clone(), item.into()].into(),
        }
    }

    /// The key's value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// Sets the limits of a length or a size, under keys such as `minItems` and `maxItems`.
    pub fn set_sizes(&mut self, [min, max]: [&str; 2], (low, high): (Bound<usize>, Bound<usize>)) {
        match low {
            Bound::Included(size) => self.set(min, size),
            Bound::Excluded(size) => self.set(min, size.saturating_add(1)),
            Bound::Unbounded => {}
        }
        match high {
            Bound::Included(size) => self.set(max, size),
            Bound::Excluded(size) => self.set(max, size as i128 - 1),
            Bound::Unbounded => {}
        }
    }

    /// Sets ranges whose open sides end at `edges`, the least and the greatest value of a type.
    pub fn set_ranges(&mut self, ranges: Vec<[Bound<Value>; 2]>, edges: Option<[Value; 2]>) {
        const KEYS: [[&str; 2]; 2] = [["min", "exclusiveMin"], ["max", "exclusiveMax"]];
        for ends in ranges {
            let (mut range, mut too_wide) = (Vec::new(), Vec::new());
            for (side, end) in ends.into_iter().enumerate() {
                let edge = edges.as_ref().map(|edges| edges[side].clone());
                match (end, edge) {
                    (Bound::Excluded(limit), _) => range.push((KEYS[side][1], limit)),
                    (Bound::Included(limit), edge) if Some(&limit) != edge.as_ref() => {
                        range.push((KEYS[side][0], limit));
                    }
                    (_, Some(edge)) if edge.is_extreme() => too_wide.push(edge),
                    (_, edge) => range.extend(edge.map(|edge| (KEYS[side][0], edge))),
                }
            }
            // An edge such as `f64::MAX` is listed, since no bound has that many digits. The first
            // listed value is the ordinary one, so a tame one goes before it.
            let tame = match &range[..] {
                _ if too_wide.is_empty() => None,
                [] => Some(Value::from(0)),
                [(key, limit), ..] => Some(limit.clone()).filter(|_| !key.starts_with("exclusive")),
            };
            tame.into_iter().chain(too_wide).for_each(|value| self.add("valid", value));
            self.add("ranges", Value::from_iter(range));
        }
    }

    /// The keys as they are.
    pub fn to_spec(&self) -> Value {
        self.0.clone().into_iter().collect()
    }

    /// The keys as those of a column, each in its place.
    pub fn to_column(&self) -> Value {
        let (mut outer, inner): (Vec<_>, Vec<_>) =
            self.0.clone().into_iter().partition(|(key, _)| OUTER_KEYS.contains(&key.as_str()));
        outer.extend((!inner.is_empty()).then(|| ("values".into(), Value::Object(inner))));
        Value::Object(outer)
    }
}
