//! Finds the structs and enums of the user's workspace, which `Debug` output does not tell apart.

use std::path::Path;
use std::sync::OnceLock;

use super::for_each_source;

/// What the workspace declares. It is read when a result first needs it.
pub fn declarations() -> &'static Declarations {
    static FOUND: OnceLock<Declarations> = OnceLock::new();
    FOUND.get_or_init(|| {
        let package = Path::new(option_env!("CARGO_MANIFEST_DIR").unwrap_or("."));
        let workspace = package.ancestors().find(|folder| folder.join("Cargo.lock").exists());
        let mut found = Declarations::default();
        for_each_source(workspace.unwrap_or(package), &mut |_, code| found.read(code));
        found
    })
}

#[derive(Default)]
pub struct Declarations {
    structs: Vec<String>,
    /// Each enum's variants, and whether braces follow them.
    enums: Vec<Vec<(String, bool)>>,
}

impl Declarations {
    /// Whether a struct has the name, and no variant could print the same.
    pub fn has_struct(&self, name: &str, has_braces: bool) -> bool {
        self.structs.iter().any(|own| own == name)
            && !self.enums.iter().flatten().any(|own| own.0 == name && own.1 == has_braces)
    }

    /// The variants of each enum that has one of this name.
    pub fn siblings(&self, name: &str) -> Vec<&str> {
        let owners = self.enums.iter().filter(|all| all.iter().any(|own| own.0 == name));
        owners.flatten().map(|own| &*own.0).collect()
    }

    pub fn read(&mut self, code: &str) {
        let code: Vec<&str> =
            code.lines().map(|line| line.split("//").next().unwrap_or("")).collect();
        let spaced =
            "(){}[],<;".chars().fold(code.join(" "), |code, c| code.replace(c, &format!(" {c} ")));
        let words: Vec<&str> = spaced.split_whitespace().collect();
        for (at, pair) in words.windows(2).enumerate() {
            match pair[0] {
                "struct" => self.structs.push(pair[1].to_owned()),
                "enum" => self.enums.push(variants(&words[at..])),
                _ => {}
            }
        }
    }
}

fn variants(words: &[&str]) -> Vec<(String, bool)> {
    let body = &words[words.iter().position(|word| *word == "{").unwrap_or(words.len())..];
    let (mut depth, mut found) = (0, Vec::new());
    for pair in body.windows(2) {
        match pair[0] {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => break,
            ")" | "]" | "}" => depth -= 1,
            name if depth == 1 && name.starts_with(char::is_uppercase) => {
                found.push((name.to_owned(), pair[1] == "{"))
            }
            _ => {}
        }
    }
    found
}
