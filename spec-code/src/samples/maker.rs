//! Makes the values of one call.

use casewise::Value;
use casewise::random::Random;
use itertools::Itertools;

use super::theme::{Theme, Vocabulary};
use super::words::Alphabet;
use super::{lists, numbers, words};
use crate::shape::{Form, Member, Shape};

pub struct Maker<'a> {
    pub random: Random,
    turn: usize,
    theme: Theme,
    vocabulary: &'a Vocabulary,
    /// The arguments so far, which later ones may be like.
    earlier: Vec<Value>,
    has_sequences: bool,
    /// It has several numbers, of which one may say how many positions there are.
    has_count: bool,
    /// Some number is a position, so another may say how many there are.
    has_positions: bool,
}

impl<'a> Maker<'a> {
    pub fn new(turn: usize, vocabulary: &'a Vocabulary, columns: &[Member]) -> Self {
        let (theme, random) = Theme::of(turn, vocabulary.most_items);
        let any = |is_sought| columns.iter().any(|column| column.shape.has(is_sought));
        Maker {
            random,
            turn,
            theme,
            vocabulary,
            earlier: Vec::new(),
            has_sequences: any(|shape| matches!(shape.form, Form::List(..) | Form::Text { .. })),
            has_count: columns.len() > 2 && any(|shape| shape.facts.is_count),
            has_positions: any(|shape| shape.facts.is_index),
        }
    }

    pub fn record(&mut self, members: &[Member]) -> Value {
        self.fields(members, 0)
    }

    fn fields(&mut self, members: &[Member], depth: usize) -> Value {
        let mut entries = Vec::new();
        for member in members {
            // An argument that a call does not give is left open, and not out.
            if (member.is_rare && !self.random.one_in(4))
                || (depth > 0 && member.is_optional && self.random.one_in(3))
            {
                continue;
            }
            let value = self.value(&member.shape, depth);
            let is_free =
                !matches!(member.shape.form, Form::Listed(_) | Form::Words(_) | Form::Moment(_));
            self.earlier.extend((depth == 0 && is_free).then(|| value.clone()));
            entries.push((&*member.name, value));
        }
        entries.into_iter().collect()
    }

    /// `depth` counts the lists around it.
    pub fn value(&mut self, shape: &Shape, depth: usize) -> Value {
        match &shape.form {
            _ if !shape.others.is_empty() && self.random.one_in(3) => {
                let other = self.random.pick(&shape.others);
                self.value(other, depth)
            }
            Form::Listed(values) if values.is_empty() => Value::Null,
            _ if shape.is_nullable && self.random.one_in(6) => Value::Null,
            Form::Listed(values) => self.random.pick(values).clone(),
            Form::Words(words) => self.word(words, depth),
            Form::Number(_) => self.number(shape, depth),
            Form::Text { is_char: false, .. } if let Some(text) = self.matching(depth) => {
                text.into()
            }
            Form::Text { .. } => self.text(shape, depth).into(),
            Form::Moment(kind) => self.moment(kind).into(),
            Form::List(item, size) => self.list(shape, item, *size, depth),
            Form::Tuple(parts) => {
                Value::Array(parts.iter().map(|it| self.value(it, depth + 1)).collect())
            }
            Form::Map(item) => {
                let keys = (0..self.theme.width).map(|_| self.key()).unique().collect_vec();
                keys.into_iter().map(|key| (key, self.value(item, depth + 1))).collect()
            }
            Form::Record(members) => self.fields(members, depth),
            Form::AnyOf(alternatives) => {
                let chosen = self.random.pick(alternatives);
                self.value(chosen, depth)
            }
        }
    }

    /// The last word is none that the code names. It is rare, unless the code names only one.
    fn word(&mut self, words: &[Value], depth: usize) -> Value {
        let is_named = words.len() > 2 && !self.random.one_in(if depth == 0 { 8 } else { 16 });
        self.random.pick(&words[..words.len() - usize::from(is_named)]).clone()
    }

    /// Every other call has texts that match a pattern of the code's, and they take turns.
    fn matching(&mut self, depth: usize) -> Option<String> {
        let all = &self.vocabulary.matches;
        if all.is_empty() || !self.turn.is_multiple_of(2) {
            return None;
        }
        let is_first = depth == 0 && !self.earlier.iter().any(|it| it.as_str().is_some());
        let at = if is_first { self.turn / 2 % all.len() } else { self.random.below(all.len()) };
        Some(all[at].clone())
    }

    /// Now and then one of the code's strings that is as short as a word or a sign.
    pub fn rare_string(&mut self) -> Option<&'a str> {
        let own = self.vocabulary.strings.iter().filter(|it| it.len() <= 8).collect_vec();
        (!own.is_empty() && self.random.one_in(2)).then(|| self.random.pick(&own).as_str())
    }

    fn key(&mut self) -> String {
        let own = &self.vocabulary.strings;
        if own.is_empty() || self.random.one_in(2) {
            return (*self.random.pick(&["a", "b", "c", "A", "B", "key"])).into();
        }
        self.random.pick(own).clone()
    }

    fn moment(&mut self, kind: &str) -> String {
        let mut below = |bound| self.random.below(bound);
        let date = format!("{}-{:02}-{:02}", 2023 + below(3), 1 + below(12), 1 + below(28));
        let time = format!("{:02}:{:02}:00", below(24), 15 * below(4));
        match kind {
            "date" => date,
            "time" => time,
            _ => format!("{date}T{time}"),
        }
    }

    fn number(&mut self, shape: &Shape, depth: usize) -> Value {
        let size = self.theme.size;
        let lists = self
            .earlier
            .iter()
            .filter_map(|it| if let Value::Array(items) = it { Some(items) } else { None });
        let near = lists.flatten().chain(&self.earlier).filter_map(Value::as_f64).collect_vec();
        let number = match self.random.below(8) {
            0..7 if depth == 0
                && self.has_positions
                && shape.facts.is_count
                && (self.has_sequences || !shape.facts.is_index || self.earlier.is_empty()) =>
            {
                size as f64
            }
            0..7 if shape.facts.is_index && (self.has_sequences || self.has_count) => {
                self.random.below(size) as f64
            }
            0..4 if depth == 0 && self.has_sequences => 1.0 + self.random.below(size) as f64,
            4 if depth == 0 && !near.is_empty() => *self.random.pick(&near),
            5 if depth == 0 && near.len() > 1 => self.random.pick(&near) + self.random.pick(&near),
            _ => return numbers::draw(shape, self.theme, self.vocabulary, &mut self.random),
        };
        numbers::fitted(shape, number)
    }

    fn alphabet<'s>(&self, shape: &'s Shape) -> Alphabet<'s>
    where
        'a: 's,
    {
        let (pieces, has_digits) = match &shape.form {
            Form::Text { pieces, has_digits, .. } => (&pieces[..], *has_digits),
            _ => (&[][..], false),
        };
        let own = if pieces.is_empty() { &self.vocabulary.strings[..] } else { pieces };
        Alphabet {
            pieces: own.iter().map(String::as_str).collect(),
            is_sought: !pieces.is_empty(),
            has_digits,
            slices: &shape.facts.slices,
            numbers: &self.vocabulary.numbers,
        }
    }

    fn text(&mut self, shape: &Shape, depth: usize) -> String {
        let earlier = self
            .earlier
            .iter()
            .filter_map(Value::as_str)
            .next_back()
            .map(|it| it.chars().collect_vec());
        let length = match depth {
            0 if self.vocabulary.most_items.is_some() => self.theme.size,
            0 => self.theme.size + self.theme.width / 2,
            _ if let Some(size) = shape.tuple_size() => size,
            _ if shape.facts.is_indexed => self.theme.width,
            _ => 1 + self.random.below(self.theme.width + 1),
        };
        let mut text = match earlier.filter(|_| {
            !matches!(shape.form, Form::Text { has_digits: true, .. }) && self.random.one_in(2)
        }) {
            Some(earlier) => lists::like(&earlier, &mut self.random),
            None => words::draw(&self.alphabet(shape), length, self.theme, &mut self.random)
                .chars()
                .collect(),
        };
        if depth == 0 && self.random.one_in(8) {
            lists::mirror(&mut text, &mut self.random);
        }
        // The rows of a grid are of one length.
        if (shape.facts.is_indexed || shape.tuple_size().is_some()) && depth > 0 {
            text = text.into_iter().chain("abcabcab".chars()).take(length).collect();
        }
        if matches!(shape.form, Form::Text { is_char: true, .. }) {
            text = vec![text.first().copied().unwrap_or('a')];
        }
        text.into_iter().collect()
    }

    fn list(&mut self, shape: &Shape, item: &Shape, size: Option<usize>, depth: usize) -> Value {
        let alike =
            self.earlier.iter().rfind(|it| matches!(it, Value::Array(_)) && shape.holds(it));
        if let (Some(Value::Array(items)), 0, None) = (alike, depth, size)
            && self.random.one_in(4)
        {
            return Value::Array(lists::like(items, &mut self.random));
        }
        let is_plain = matches!(item.form, Form::Number(_));
        let length = size.unwrap_or(match depth {
            0 if alike.is_some() && self.random.one_in(4) => 1 + self.random.below(self.theme.size),
            0 => self.theme.size.max(shape.facts.arity.unwrap_or(0)),
            _ => shape.tuple_size().unwrap_or(self.theme.width),
        });
        let mut items = (0..length).map(|_| self.value(item, depth + 1)).collect_vec();
        match &item.form {
            Form::List(end, None)
                if item.tuple_size() > Some(1)
                    && end.facts.is_index
                    && matches!(end.form, Form::Number(_))
                    && !self.random.one_in(3) =>
            {
                let edges = lists::edges(self.theme.size, &mut self.random).into_iter();
                let row = |edge: [usize; 2]| {
                    let rest =
                        (2..item.tuple_size().unwrap_or(0)).map(|_| 1 + self.random.below(5));
                    Value::Array(
                        edge.into_iter()
                            .chain(rest)
                            .map(|it| numbers::fitted(end, it as f64))
                            .collect(),
                    )
                };
                return Value::Array(edges.map(row).collect());
            }
            _ if depth == 0 && is_plain && item.facts.is_index && self.random.one_in(3) => {
                items = (0..length).map(|at| numbers::fitted(item, at as f64)).collect();
                self.random.shuffle(&mut items);
            }
            // A pair is often a range.
            _ if depth > 0 && is_plain && length == 2 && !self.random.one_in(4) => {
                items.sort_by_key(|it| it.as_i64());
            }
            _ if depth == 0 => lists::arrange(&mut items, &mut self.random),
            _ => {}
        }
        Value::Array(items)
    }
}
