//! A column that knows the type of its values.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::rc::Rc;

use itertools::Itertools;

use super::limit::Limit;
use super::token::{has_address, token};
use crate::inline::Description;
use crate::value::Value;

/// Makes the caller's value of an input, which is `None` where it is absent.
type Reader<T> = Rc<dyn Fn(Option<&Value>) -> Option<T>>;

/// One input of a [built](crate::Builder) spec, which hands its values back as `T`.
///
/// ```
/// use std::time::Duration;
///
/// use casewise::{Column, Spec};
///
/// let wait = Column::range("wait", 0_u64..=30).map(Duration::from_secs).optional();
/// let steps = Column::values("steps", ["open", "write", "close"]).list(..=6);
/// let spec = Spec::builder("File").column(&wait).column(&steps).build()?;
///
/// let suite = spec.generate(&Default::default())?;
/// let waits: Vec<Option<Duration>> = suite.cases().iter().map(|case| wait.of(case)).collect();
/// assert!(waits.contains(&None) && waits.contains(&Some(Duration::from_secs(30))));
/// assert!(suite.cases().iter().any(|case| steps.of(case).starts_with(&["close"])));
/// # Ok::<(), casewise::Error>(())
/// ```
#[must_use]
pub struct Column<T> {
    name: String,
    keys: Description,
    read: Reader<T>,
    mistakes: Vec<String>,
}

impl<T: 'static> Column<T> {
    fn reading(name: &str, read: impl Fn(&Value) -> Option<T> + 'static) -> Self {
        let read = Rc::new(move |input: Option<&Value>| read(input?));
        Column { name: name.into(), keys: Description::default(), read, mistakes: Vec::new() }
    }

    /// Any values. In ids and expressions each goes by its JSON, or else by what `Debug` prints.
    pub fn values(name: &str, values: impl IntoIterator<Item = T>) -> Self
    where
        T: fmt::Debug + Clone,
    {
        Column::reading(name, |_| None).valid(values)
    }

    /// Values that go by labels, such as functions.
    pub fn labelled<'a>(name: &str, values: impl IntoIterator<Item = (&'a str, T)>) -> Self
    where
        T: Clone,
    {
        let listed = values.into_iter().map(|(label, value)| (label.into(), value));
        Column::reading(name, |_| None).listing("valid", listed.collect())
    }

    /// Each limit, a step to each side of it, and the middle. An open side ends at the edge of the
    /// type, and a value that the type cannot hold is left out.
    pub fn range<L: Limit<Value = T>>(name: &str, range: impl RangeBounds<L>) -> Self {
        Column::ranges(name, [range])
    }

    /// Like [`Column::range`], for several.
    pub fn ranges<L: Limit<Value = T>>(
        name: &str,
        ranges: impl IntoIterator<Item = impl RangeBounds<L>>,
    ) -> Self {
        let ends = |ends: [Bound<&L>; 2]| ends.map(|end| end.map(|&limit| limit.into()));
        let ranges: Vec<[Bound<Value>; 2]> =
            ranges.into_iter().map(|it| ends([it.start_bound(), it.end_bound()])).collect();
        let limits = ranges.iter().flatten().filter_map(|end| match end {
            Bound::Included(limit) | Bound::Excluded(limit) => Some(limit.clone()),
            Bound::Unbounded => None,
        });
        let limits: Vec<Value> = limits.collect();
        let mut column = Column::reading(name, move |input| L::read(input, &limits));
        L::KIND.inspect(|&kind| column.keys.set("type", kind));
        column.keys.set_ranges(ranges, L::EDGES.map(|edges| edges.map(Into::into)));
        column
    }

    /// Lists more valid values.
    pub fn valid(self, values: impl IntoIterator<Item = T>) -> Self
    where
        T: fmt::Debug + Clone,
    {
        self.printing("valid", values)
    }

    /// Lists values that the subject must reject.
    pub fn invalid(self, values: impl IntoIterator<Item = T>) -> Self
    where
        T: fmt::Debug + Clone,
    {
        self.printing("invalid", values)
    }

    fn printing(mut self, key: &str, values: impl IntoIterator<Item = T>) -> Self
    where
        T: fmt::Debug + Clone,
    {
        let listed: Vec<_> = values.into_iter().map(|value| (token(&value), value)).collect();
        if listed.iter().any(|(_, value)| has_address(&format!("{value:?}"))) {
            let text = "a value prints an address, which changes\nhelp: use `Column::labelled`";
            self.mistakes.push(text.into());
        }
        self.listing(key, listed)
    }

    fn listing(mut self, key: &str, listed: Vec<(Value, T)>) -> Self
    where
        T: Clone,
    {
        if let Some(token) = listed.iter().map(|(token, _)| token).duplicates().next() {
            let hint = "list it once, or tell them apart with `Column::labelled`";
            self.mistakes.push(format!("two values go by {token}\nhelp: {hint}"));
        }
        listed.iter().for_each(|(token, _)| self.keys.add(key, token.clone()));
        self.wrapped(move |input, others| {
            let own = listed.iter().find(|(token, _)| Some(token) == input);
            own.map(|(_, value)| value.clone()).or_else(|| others(input))
        })
    }

    fn wrapped<U>(
        self,
        read: impl Fn(Option<&Value>, &Reader<T>) -> Option<U> + 'static,
    ) -> Column<U> {
        let Column { name, keys, read: inner, mistakes } = self;
        Column { name, keys, read: Rc::new(move |input| read(input, &inner)), mistakes }
    }

    /// Hands back what `convert` makes of each value. Ids and expressions see the value before it.
    pub fn map<U>(self, convert: impl Fn(T) -> U + 'static) -> Column<U> {
        self.wrapped(move |input, inner| inner(input).map(&convert))
    }

    /// Adds `None`, which expressions know as `null`.
    pub fn optional(self) -> Column<Option<T>> {
        self.set("nullable", true).or_none(Some(Value::Null))
    }

    /// The column is there only where the expression holds, and is `None` elsewhere.
    pub fn when(self, expression: &str) -> Column<Option<T>> {
        self.set("when", expression).or_none(None)
    }

    fn or_none(self, none: Option<Value>) -> Column<Option<T>> {
        self.wrapped(move |input, inner| match input == none.as_ref() {
            true => Some(None),
            false => inner(input).map(Some),
        })
    }

    /// Lists of these values, of these sizes.
    pub fn list(self, sizes: impl RangeBounds<usize>) -> Column<Vec<T>> {
        let mut keys = Description::default();
        keys.set_sizes(["minItems", "maxItems"], bounds(&sizes));
        keys.set("items", self.description());
        let list = self.wrapped(|input, item| match input? {
            Value::Array(items) => items.iter().map(|each| item(Some(each))).collect(),
            _ => None,
        });
        Column { keys, ..list }
    }

    /// Sets any key of a column or of its `values` in the [spec format](crate::Spec::json_schema),
    /// such as `step`, `pattern`, `format`, `uniqueItems` or `error`.
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.set(key, value);
        self
    }

    /// The column's value in a [`Case`](crate::Case), or in the object that it is a field of.
    ///
    /// # Panics
    ///
    /// If that has no such column, or a value that was [set](Column::set) and is no `T`.
    #[track_caller]
    pub fn of(&self, case: impl AsRef<Value>) -> T {
        let inputs = case.as_ref();
        let Some(value) = (self.read)(inputs.get(&self.name)) else {
            panic!("{inputs} has no value of the column `{}`", self.name)
        };
        value
    }

    /// The column with one of its values, for [`Builder::include`](crate::Builder::include). The
    /// value is as it was listed, before any `map` or `optional`, and a label stands for its value.
    pub fn is(&self, value: impl fmt::Debug + 'static) -> (String, Value) {
        (self.name.clone(), token(&value))
    }
}

impl<T> Column<T> {
    pub(super) fn mistakes(&self) -> impl Iterator<Item = String> {
        self.mistakes.iter().map(|text| format!("{}: {text}", self.name))
    }

    /// Without its name. What lies a step beyond the edge of an integer type is not tested.
    fn description(&self) -> Value {
        let mut keys = self.keys.clone();
        if keys.get("type") == Some(&"integer".into()) {
            let step = keys.get("step").or(keys.get("multipleOf")).and_then(Value::as_i64);
            let ranges = keys.get("ranges").cloned();
            for beyond in [1, step.unwrap_or(1)].into_iter().flat_map(|it| outside(&ranges, it)) {
                if (self.read)(Some(&beyond)).is_none() {
                    keys.add("untested", beyond);
                }
            }
        }
        keys.to_column()
    }
}

/// The integers a step outside each range.
fn outside(ranges: &Option<Value>, step: i64) -> Vec<Value> {
    let Some(Value::Array(ranges)) = ranges else { return Vec::new() };
    let beyond = |(key, limit): &(String, Value)| {
        let step = if key.ends_with("in") { -step } else { step };
        limit.as_number()?.as_i128()?.checked_add(step.into()).map(Value::from)
    };
    ranges.iter().flat_map(Value::entries).filter_map(beyond).collect()
}

fn bounds(sizes: &impl RangeBounds<usize>) -> (Bound<usize>, Bound<usize>) {
    (sizes.start_bound().cloned(), sizes.end_bound().cloned())
}

impl Column<bool> {
    /// `true` and `false`.
    pub fn boolean(name: &str) -> Self {
        Column::reading(name, Value::as_bool).set("type", "boolean")
    }
}

impl Column<String> {
    /// Strings of these lengths. [`Column::set`] adds a `pattern` or a `format`.
    pub fn text(name: &str, lengths: impl RangeBounds<usize>) -> Self {
        let mut column = Column::reading(name, |input| input.as_str().map(str::to_owned));
        column.keys.set_sizes(["minLength", "maxLength"], bounds(&lengths));
        column.set("type", "string")
    }
}

impl Column<Value> {
    /// A column of plain values, to give [fields](Column::field) or to [`set`](Column::set) a
    /// `formula` or an `anyOf` on.
    pub fn plain(name: &str) -> Self {
        Column::reading(name, |input| Some(input.clone()))
    }

    /// Makes it an object, and adds a field. The field's [`of`](Column::of) takes that object.
    ///
    /// ```
    /// use casewise::{Column, Spec};
    ///
    /// let (book, gift) = (Column::boolean("book"), Column::boolean("gift"));
    /// let line = Column::plain("lines").field(&book).field(&gift);
    /// let lines = line.map(move |line| (book.of(&line), gift.of(&line))).list(1..=3);
    ///
    /// let suite = Spec::builder("Cart").column(&lines).build()?.generate(&Default::default())?;
    /// assert!(suite.cases().iter().any(|case| lines.of(case).contains(&(true, false))));
    /// # Ok::<(), casewise::Error>(())
    /// ```
    pub fn field<U>(mut self, field: &Column<U>) -> Self {
        self.mistakes.extend(field.mistakes());
        self.keys.add("columns", field);
        self
    }
}

/// The column as the spec format describes it, for keys such as `anyOf`, `not` and `definitions`.
impl<T> From<&Column<T>> for Value {
    fn from(column: &Column<T>) -> Value {
        let name = ("name".to_owned(), Value::text(&column.name));
        [name].into_iter().chain(column.description().entries().to_vec()).collect()
    }
}

impl<T> Clone for Column<T> {
    fn clone(&self) -> Self {
        let Column { name, keys, read, mistakes } = self;
        let (name, keys, mistakes) = (name.clone(), keys.clone(), mistakes.clone());
        Column { name, keys, read: Rc::clone(read), mistakes }
    }
}

impl<T> fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Column({})", Value::from(self))
    }
}
