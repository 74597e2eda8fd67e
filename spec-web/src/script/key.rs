//! The names by which a written file, its spec and a model know elements.

use heck::ToSnakeCase;

use crate::page::Element;

/// A name for the element that reads well as a key, and as a column.
pub(crate) fn key_for(element: &Element) -> String {
    let Element { name, test_id, label, placeholder, text, id, kind, tag, .. } = element;
    let names = [name, test_id, label, placeholder, text, id, kind, tag];
    names.iter().find_map(|name| key_from(name)).unwrap_or_else(|| "element".to_owned())
}

/// The first few words of the text, in snake case.
pub(crate) fn key_from(text: &str) -> Option<String> {
    let snake = text.to_snake_case();
    let words: Vec<_> = snake.split('_').take(5).collect();
    Some(words.join("_").chars().take(40).collect()).filter(|key: &String| !key.is_empty())
}

/// `wish`, or the first of `wish_2`, `wish_3` and so on that is not taken.
pub(crate) fn free_key(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut key, mut number) = (wish.to_owned(), 1);
    while is_taken(&key) {
        number += 1;
        key = format!("{wish}_{number}");
    }
    key
}
