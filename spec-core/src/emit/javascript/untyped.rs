//! Makes JavaScript of Casewise's own TypeScript.
//!
//! That code has types only in `type` declarations and in the first line of a `function`, so no
//! parser is needed. No text of a user's passes through here.

use itertools::Itertools;

/// None for the declaration of a type.
pub(super) fn without_types(definition: &str) -> Option<String> {
    (!definition.starts_with("type ")).then(|| definition.lines().map(untyped_line).join("\n"))
}

/// `function cut(text: string, at: number = 3): string {` becomes `function cut(text, at = 3) {`.
pub(super) fn untyped_line(line: &str) -> String {
    let head = line.split_once('(').filter(|(head, _)| head.contains("function "));
    let Some((head, rest)) = head.filter(|_| line.ends_with('{')) else { return line.to_owned() };
    let mut parameters = String::new();
    let (mut depth, mut is_in_type) = (0, false);
    for (at, c) in rest.char_indices() {
        match c {
            ')' if depth == 0 => break,
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if rest[..at].ends_with('=') => {}
            ')' | ']' | '}' | '>' => depth -= 1,
            '?' | ':' if depth == 0 => is_in_type = true,
            _ if depth == 0 && (c == ',' || rest[at..].starts_with(" = ")) => is_in_type = false,
            _ => {}
        }
        if !is_in_type {
            parameters.push(c);
        }
    }
    format!("{head}({parameters}) {{")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_go_and_defaults_stay() {
        for (typed, plain) in [
            (
                "function f({ a, b }: Pair, c: Map<A, B> = []): C {",
                "function f({ a, b }, c = []) {",
            ),
            ("  async function (f?: (x: A) => B, ...all: A[]) {", "  async function (f, ...all) {"),
            (r#"if (typeof f === "function") {"#, r#"if (typeof f === "function") {"#),
        ] {
            assert_eq!(without_types(typed).unwrap(), plain);
        }
        assert_eq!(without_types("type Pair = { a: A };"), None);
    }
}
