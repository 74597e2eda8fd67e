//! Makes arguments through serde, as if from JSON, but with NaN and every digit.

use ::serde::de;

use super::{FromValue, NO_TEXT, Refusal, Value, is_primitive, is_special};

/// `Route` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a test cannot make a `{Self}` of a column's value",
    note = "implement `FromStr` or `Deserialize` for it, or take a plain type and convert that"
)]
pub trait FromSerde<Route>: Sized {
    fn from_serde(source: Source<'_>) -> Result<Self, de::value::Error>;
}

pub fn deserialize<T: FromSerde<Route>, Route>(value: Value<'_>) -> Result<T, Refusal<String>> {
    T::from_serde(Source { value, is_key: false }).map_err(|error| {
        let (error, name) = (error.to_string(), std::any::type_name::<T>());
        // serde's own wording is not the subject's, so it need not hold the spec's error text.
        let own = ["invalid type", "invalid value", "invalid length", "missing field", "unknown "];
        match own.iter().any(|start| error.starts_with(start)) {
            _ if is_primitive::<T>() => Refusal::of::<T>(value),
            true => Refusal::Parser(format!("{NO_TEXT}: `{name}` refuses {value}: {error}")),
            false => Refusal::Parser(error),
        }
    })
}

impl<T: de::Deserialize<'static>> FromSerde<()> for T {
    fn from_serde(source: Source<'_>) -> Result<T, de::value::Error> {
        T::deserialize(source)
    }
}

impl<T: de::DeserializeOwned> FromSerde<Box<()>> for &T {
    fn from_serde(source: Source<'_>) -> Result<Self, de::value::Error> {
        T::deserialize(source).map(|owned| &*Box::leak(Box::new(owned)))
    }
}

impl<T: de::DeserializeOwned> FromSerde<Option<()>> for Option<&T> {
    fn from_serde(source: Source<'_>) -> Result<Self, de::value::Error> {
        let owned: Option<Box<T>> = de::Deserialize::deserialize(source)?;
        Ok(owned.map(|owned| &*Box::leak(owned)))
    }
}

impl<T: de::DeserializeOwned> FromSerde<Vec<()>> for &[T] {
    fn from_serde(source: Source<'_>) -> Result<Self, de::value::Error> {
        de::Deserialize::deserialize(source).map(|items: Vec<T>| &*items.leak())
    }
}

/// A value that serde reads. A map's key may spell a number, as in JSON.
pub struct Source<'a> {
    value: Value<'a>,
    is_key: bool,
}

type Read<V> = Result<<V as de::Visitor<'static>>::Value, de::value::Error>;

impl<'a> Source<'a> {
    fn entries(all: &'a [(&'a str, Value<'a>)]) -> impl Iterator<Item = (Self, Self)> {
        let key = |name| Source { value: Value::Text(name), is_key: true };
        all.iter().map(move |&(name, value)| (key(name), Source { value, is_key: false }))
    }

    fn number<V: de::Visitor<'static>>(self, name: &str, visitor: V) -> Read<V> {
        let digits = match self.value {
            Value::Rounded(_, single, _) if name == "deserialize_f32" => {
                return visitor.visit_f32(single);
            }
            Value::Text(text) if self.is_key || (is_special(text) && name.contains("_f")) => text,
            Value::Number(digits) | Value::NotText(digits) | Value::Rounded(digits, ..) => digits,
            _ => return de::Deserializer::deserialize_any(self, visitor),
        };
        match (digits.parse(), digits.parse(), digits.parse(), self.value) {
            (Ok(whole), ..) => visitor.visit_u64(whole),
            (_, Ok(whole), ..) => visitor.visit_i64(whole),
            (_, _, Ok(whole), _) if name.ends_with("128") => visitor.visit_i128(whole),
            _ if name.ends_with("u128") => {
                visitor.visit_u128(digits.parse().map_err(de::Error::custom)?)
            }
            (.., Value::Rounded(_, _, double)) => visitor.visit_f64(double),
            _ => visitor.visit_f64(digits.parse().map_err(de::Error::custom)?),
        }
    }
}

macro_rules! numbers {
    ($($method:ident)*) => {$(
        fn $method<V: de::Visitor<'static>>(self, visitor: V) -> Read<V> {
            self.number(stringify!($method), visitor)
        }
    )*};
}

impl de::Deserializer<'static> for Source<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'static>>(self, visitor: V) -> Read<V> {
        match self.value {
            Value::Bool(truth) => visitor.visit_bool(truth),
            Value::Number(_) | Value::NotText(_) | Value::Rounded(..) => self.number("", visitor),
            Value::Text(text) => visitor.visit_borrowed_str(text.to_owned().leak()),
            Value::List(items) => {
                let items = items.iter().map(|&value| Source { value, is_key: false });
                de::value::SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Object(all) => {
                de::value::MapDeserializer::new(Self::entries(all)).deserialize_any(visitor)
            }
            _ => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: de::Visitor<'static>>(self, visitor: V) -> Read<V> {
        match self.value {
            Value::Absent | Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: de::Visitor<'static>>(self, _: &str, visitor: V) -> Read<V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: de::Visitor<'static>>(self, _: &str, _: &[&str], visitor: V) -> Read<V> {
        match self.value {
            Value::Text(name) => visitor.visit_enum(de::value::StrDeserializer::new(name)),
            Value::Object(all @ [_]) => {
                let only = de::value::MapDeserializer::new(Self::entries(all));
                visitor.visit_enum(de::value::MapAccessDeserializer::new(only))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    // A number is no field's or variant's name, though serde would take it for a position.
    fn deserialize_identifier<V: de::Visitor<'static>>(self, visitor: V) -> Read<V> {
        match self.value {
            Value::Text(_) => self.deserialize_any(visitor),
            value => Err(de::Error::custom(format_args!("invalid type: {value} is no name"))),
        }
    }

    numbers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    numbers!(deserialize_f32 deserialize_f64);
    ::serde::forward_to_deserialize_any! {
        <V: Visitor<'static>> bool char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}

impl de::IntoDeserializer<'static> for Source<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

/// Makes a `T` through `FromStr` where it can, and else through serde.
pub struct Slot<T>(pub std::marker::PhantomData<T>);

pub trait Parsed<T: FromValue<Route>, Route> {
    fn fill(self, value: Value<'_>) -> Result<T, Refusal<T::Error>>;
}

impl<T: FromValue<Route>, Route> Parsed<T, Route> for Slot<T> {
    fn fill(self, value: Value<'_>) -> Result<T, Refusal<T::Error>> {
        T::from_value(value)
    }
}

pub trait NotParsed<T> {
    fn fill<Route>(&self, value: Value<'_>) -> Result<T, Refusal<String>>
    where
        T: FromSerde<Route>,
    {
        deserialize(value)
    }
}

impl<T> NotParsed<T> for Slot<T> {}

/// For a crate that has serde_json without serde.
pub fn json(value: Value<'_>) -> ::serde_json::Value {
    match value {
        Value::Bool(truth) => truth.into(),
        Value::Number(n) | Value::NotText(n) | Value::Rounded(n, ..) => {
            n.parse().unwrap_or_default()
        }
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().copied().map(json).collect(),
        Value::Object(all) => all.iter().map(|&(key, value)| (key, json(value))).collect(),
        _ => ::serde_json::Value::Null,
    }
}
