//! Python literals: any data can be written, and read back even after a formatter has been by.

use serde_json::{Map, Value};

const DEEPEST: usize = 16;

/// A string literal that holds exactly this text, on one line.
pub(crate) fn string(text: &str) -> String {
    casewise::emit::python_string(text, '"')
}

/// The literal of any JSON value, on one line.
pub(crate) fn value(data: &Value) -> String {
    match data {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => string(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(value).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
    }
}

fn entry((key, data): (&String, &Value)) -> String {
    format!("{}: {}", string(key), value(data))
}

/// `NAME = literal` and a line end. A dictionary of dictionaries has a line for each.
pub(crate) fn assignment(name: &str, data: &Value) -> String {
    match data {
        Value::Object(entries) if entries.values().any(Value::is_object) => {
            let lines: String =
                entries.iter().map(|each| format!("    {},\n", entry(each))).collect();
            format!("{name} = {{\n{lines}}}\n")
        }
        _ => format!("{name} = {}\n", value(data)),
    }
}

/// The value that a line of `code` assigns to `name`, if it is a plain literal.
pub(crate) fn assigned(code: &str, name: &str) -> Option<Value> {
    let (_, rest) = code.split_once(&format!("\n{name} = "))?;
    let mut reader = Reader { rest };
    let value = reader.value(0)?;
    let after = reader.rest.lines().next().unwrap_or_default().trim();
    (after.is_empty() || after.starts_with('#')).then_some(value)
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    /// Passes spaces and comments, and then `token` if it is next.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > DEEPEST {
            return None;
        }
        for (word, value) in [("None", Value::Null), ("True", true.into()), ("False", false.into())]
        {
            if self.eat(word) {
                return Some(value);
            }
        }
        if self.eat("{") {
            let entries = self.items("}", |reader| {
                let key = reader.string()?;
                reader.eat(":").then_some(())?;
                Some((key, reader.value(depth + 1)?))
            })?;
            return Some(Map::from_iter(entries).into());
        }
        if self.eat("[") {
            return self.items("]", |reader| reader.value(depth + 1)).map(Value::from);
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.string().map(Value::from);
        }
        let end = self.rest.find(|c: char| !c.is_ascii_digit() && !"+-.e".contains(c));
        let (number, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        number.parse().ok().map(Value::Number)
    }

    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.eat(close).then_some(items);
            }
        }
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        let quote = ['"', '\''].into_iter().find(|quote| self.eat(&quote.to_string()))?;
        let (mut text, mut rest) = (String::new(), self.rest.chars());
        loop {
            match rest.next()? {
                '\n' => return None,
                '\\' => unescape(&mut rest, &mut text)?,
                end if end == quote => break,
                character => text.push(character),
            }
        }
        self.rest = rest.as_str();
        Some(text)
    }
}

fn unescape(rest: &mut std::str::Chars, text: &mut String) -> Option<()> {
    let letter = rest.next()?;
    let mut code = |digits| {
        let hex: String = rest.by_ref().take(digits).collect();
        char::from_u32(u32::from_str_radix(&hex, 16).ok()?)
    };
    match letter {
        'n' => text.push('\n'),
        'r' => text.push('\r'),
        't' => text.push('\t'),
        'x' => text.push(code(2)?),
        'u' => text.push(code(4)?),
        'U' => text.push(code(8)?),
        '\\' | '"' | '\'' => text.push(letter),
        // Escapes that are never written here, and that would be misread as plain text.
        'a' | 'b' | 'f' | 'v' | 'N' | '\n' | '0'..='7' => return None,
        _ => text.extend(['\\', letter]),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_text_comes_back_and_stays_on_one_line() {
        let text: String = ('\0'..='\u{2100}').chain("\"\"\"'''\\😀\u{feff}".chars()).collect();
        let data = json!({ &text: [&text, 1, -2.5, null, true], "b": {} });
        assert!(!value(&data).contains(casewise::emit::is_invisible));
        assert_eq!(assigned(&format!("\n{}", assignment("A", &data)), "A"), Some(data));
    }

    #[test]
    fn a_formatter_may_change_quotes_and_lines_but_code_is_not_data() {
        let code = "\nA = {\r\n  # why\n  'a': 'say \"hi\" \\: \\xe9',\n  \"b\": [1,],\n}\n";
        assert_eq!(assigned(code, "A"), Some(json!({ "a": "say \"hi\" \\: é", "b": [1] })));
        assert_eq!(assigned("\nA = {'a': f(1)}", "A"), None);
        assert_eq!(assigned("\nA = {'a': 'x' + 'y'}", "A"), None);
        assert_eq!(assigned("\nA = 'http://a/' + PATH\n", "A"), None);
        assert_eq!(assigned("\nA = 'x'  # why\nB = 1", "A"), Some(json!("x")));
        assert_eq!(assigned(&format!("\nA = {}", "[".repeat(100_000)), "A"), None);
    }
}
