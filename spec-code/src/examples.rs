//! The calls that a doc comment shows.

use casewise::Value;
use itertools::Itertools;

use crate::module::{Function, Module};
use crate::parse;
use crate::tree::{Kind, Node};

/// Each candidate is parsed, so a comment that is mostly code is read only this far.
const MOST_TRIED: usize = 100;

/// `range(7)` is read as a list, up to this length.
const LONGEST_RANGE: i64 = 20;

/// A value for each parameter, or none where the call leaves it out.
pub type Example = Vec<Option<Value>>;

/// From calls such as `fee(2, "eu")`, also in the file's own comment, and from prose such as `weight = 2, zone = "eu"`.
pub fn find(module: &Module, function: &Function) -> Vec<Example> {
    let reader = Reader { module, function };
    let is_whole = |example: &Example| {
        let mut given = function.parameters.iter().zip(example);
        given.all(|(parameter, value)| value.is_some() || parameter.is_optional)
    };
    let own = reader.calls(&function.doc).into_iter().chain(reader.prose());
    own.chain(reader.calls(&module.doc)).filter(is_whole).unique().collect()
}

/// The short strings that the comment has in quotes.
pub fn quoted(doc: &str) -> Vec<String> {
    let (mut found, mut rest) = (Vec::new(), doc);
    while let Some(at) = rest.find(['"', '\'']) {
        let is_apostrophe = rest[..at].ends_with(char::is_alphanumeric);
        let length = extent(&rest[at..]).filter(|_| !is_apostrophe).unwrap_or(1);
        found.extend(rest.get(at + 1..at + length - 1).filter(|it| (1..=24).contains(&it.len())));
        rest = &rest[at + length..];
    }
    found.into_iter().unique().map(str::to_owned).collect()
}

/// The code spans of a comment that look like data, as `1.0.0-rc` does and `Version::parse` does not.
pub fn mentioned(doc: &str) -> Vec<String> {
    let spans = doc.lines().flat_map(|line| line.split('`').skip(1).step_by(2));
    let is_code = |text: &str| {
        text.contains(['(', '<', '"'])
            || text.chars().all(|c| c.is_alphabetic() || "_:&".contains(c))
    };
    spans.filter(|it| it.len() <= 40 && !is_code(it)).unique().map(str::to_owned).collect()
}

struct Reader<'m> {
    module: &'m Module,
    function: &'m Function,
}

impl Reader<'_> {
    fn calls(&self, doc: &str) -> Vec<Example> {
        let is_own = |&at: &usize| letters(last_word(&doc[..at])) == letters(&self.function.name);
        let starts = doc.match_indices('(').map(|(at, _)| at).filter(is_own).take(MOST_TRIED);
        let read = |at: usize| {
            let text = format!("f{}", &doc[at..at + extent(&doc[at..])?]);
            let call = parse::expression(self.module.language, &text)?;
            let given =
                call.parts.get(1..).filter(|it| it.len() <= self.function.parameters.len())?;
            let value = |it: Option<&Node>| it.map_or(Some(None), |it| self.value(it).map(Some));
            self.function.arguments(given).into_iter().map(value).collect()
        };
        starts.filter_map(read).collect()
    }

    /// A parameter that is named again starts the next example.
    fn prose(&self) -> Vec<Example> {
        let (doc, parameters) = (&self.function.doc, &self.function.parameters);
        let mut examples: Vec<Example> = Vec::new();
        for (at, _) in doc.match_indices(['=', ':']).take(MOST_TRIED) {
            let name = last_word(doc[..at].trim_end());
            let own = parameters.iter().position(|it| letters(&it.name) == letters(name));
            let is_input = parameters.len() == 1 && name.eq_ignore_ascii_case("input");
            let Some(own) = own.or(is_input.then_some(0)) else { continue };
            let rest = doc[at + 1..].trim_start();
            let node =
                extent(rest).and_then(|end| parse::expression(self.module.language, &rest[..end]));
            let Some(value) = node.and_then(|node| self.value(&node)) else { continue };
            if examples.last().is_none_or(|last| last[own].is_some()) {
                examples.push(vec![None; parameters.len()]);
            }
            examples.last_mut().into_iter().for_each(|last| last[own] = Some(value.clone()));
        }
        examples
    }

    /// A comment may spell a constant as another language does.
    fn value(&self, node: &Node) -> Option<Value> {
        match (&node.kind, node.as_call()) {
            (Kind::Name(name), _) if name.eq_ignore_ascii_case("true") => Some(true.into()),
            (Kind::Name(name), _) if name.eq_ignore_ascii_case("false") => Some(false.into()),
            (Kind::List, _) => {
                node.parts.iter().map(|it| self.value(it)).collect::<Option<_>>().map(Value::Array)
            }
            (_, Some(("to_string", operands))) => self.value(operands.first()?),
            (_, Some(("range", operands))) if let [end] = operands[..] => {
                let end = self.value(end)?.as_i64().filter(|&end| end <= LONGEST_RANGE)?;
                Some(Value::Array((0..end).map(Value::from).collect()))
            }
            _ => self.module.value(node),
        }
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !(c.is_alphanumeric() || c == '_')).next().unwrap_or_default()
}

/// The name in no particular case style.
fn letters(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// The length of the number, the string or the brackets that the text starts with.
fn extent(text: &str) -> Option<usize> {
    if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
        let end = text[1..]
            .find(|c: char| !(c.is_ascii_digit() || c == '.'))
            .map_or(text.len(), |at| at + 1);
        return Some(text[..end].trim_end_matches('.').len());
    }
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(_), '\n') => return None,
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            (None, _) if depth == 0 => return None,
            _ => {}
        }
        if depth == 0 && quote.is_none() {
            return Some(at + 1);
        }
    }
    None
}
