//! The calls that a case lists beside its own: its control, and the texts that may be made new.

use casewise::live::Recipe;
use serde_json::{Map, Value};

use super::mistakes::{Mistakes, Place};

pub(crate) type Input = Map<String, Value>;

/// A valid input of the case's tool, which is sent if the case is refused.
pub(crate) struct Control {
    pub input: Input,
    pub fresh: Masks,
}

/// By JSON pointer into an input: which characters of that text may be replaced.
#[derive(Default)]
pub(crate) struct Masks(Vec<(String, Recipe)>);

impl Control {
    pub(super) fn read(value: &Value, place: &Place, mistakes: &mut Mistakes) -> Option<Control> {
        let object = mistakes.object(Some(value), place)?;
        mistakes.only_keys(object, place, &["input", "fresh"]);
        let input = mistakes.object(object.get("input"), &place.key("input"))?.clone();
        let fresh = Masks::read(object.get("fresh"), &value["input"], place, mistakes);
        Some(Control { input, fresh })
    }
}

impl Masks {
    /// Reads the key `fresh` of the object at `owner`.
    pub(super) fn read(
        value: Option<&Value>,
        input: &Value,
        owner: &Place,
        mistakes: &mut Mistakes,
    ) -> Masks {
        let place = owner.key("fresh");
        let entries = value.and_then(|value| mistakes.object(Some(value), &place));
        let mut masks = Vec::new();
        for (pointer, mask) in entries.into_iter().flatten() {
            let place = place.key(pointer);
            if !input.pointer(pointer).is_some_and(Value::is_string) {
                let hint = "remove it, or write the JSON pointer of a text, such as \"/name\"";
                mistakes.add("INVALID_VALUE", &place, "is no text of the input", hint);
            } else if let Some(mask) = mistakes.text(Some(mask), &place) {
                masks.push((pointer.clone(), Recipe::Mask(mask)));
            }
        }
        Masks(masks)
    }

    /// The pointer and the text of each value of the input that may be made new.
    pub fn texts(&self, input: &Input) -> Vec<(String, String)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let input = Value::from(input.clone());
        let text = |(pointer, _): &(String, _)| {
            Some((pointer.clone(), input.pointer(pointer)?.as_str()?.to_owned()))
        };
        self.0.iter().filter_map(text).collect()
    }

    /// The input with new texts, which the seed picks.
    pub fn renew(&self, input: &Input, seed: u64) -> Input {
        let mut renewed = Value::from(input.clone());
        for (offset, (pointer, recipe)) in (0..).zip(&self.0) {
            if let Some(Value::String(text)) = renewed.pointer_mut(pointer) {
                let old = casewise::Value::String(text.clone());
                let new = recipe.apply(&old, seed.wrapping_add(offset));
                new.as_str().unwrap_or_default().clone_into(text);
            }
        }
        match renewed {
            Value::Object(renewed) => renewed,
            _ => input.clone(),
        }
    }
}
