//! Tests of the module through its front.

use super::*;

#[test]
fn an_unconstrained_shape_gives_an_ordinary_string_and_the_empty_one() {
    let samples = Shape::default().samples().unwrap();
    assert_eq!(samples.iter().map(|s| s.text.as_str()).collect::<Vec<_>>(), ["abcdefgh", ""]);
}
