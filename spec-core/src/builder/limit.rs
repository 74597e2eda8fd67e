//! The types that a range may be written in.

use crate::value::Value;

/// The end of a [range](crate::Column::range): an integer, a float, or a date, a time or a decimal
/// as text.
pub trait Limit: sealed::Described {
    /// What a case holds: the number itself, or a `String`.
    type Value: 'static;

    /// The value that a case's input stands for, in a column with these limits.
    #[doc(hidden)]
    fn read(input: &Value, limits: &[Value]) -> Option<Self::Value>;
}

pub(super) mod sealed {
    use crate::value::Value;

    pub trait Described: Copy + Into<Value> + 'static {
        /// The column's `type`.
        const KIND: Option<&'static str>;
        /// The least and the greatest value.
        const EDGES: Option<[Self; 2]>;
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl sealed::Described for $integer {
            const KIND: Option<&'static str> = Some("integer");
            const EDGES: Option<[Self; 2]> = Some([Self::MIN, Self::MAX]);
        }

        impl Limit for $integer {
            type Value = Self;

            fn read(input: &Value, _: &[Value]) -> Option<Self> {
                let number = input.as_number()?;
                let signed = number.as_i128().and_then(|whole| whole.try_into().ok());
                signed.or_else(|| number.as_u128()?.try_into().ok())
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl sealed::Described for $float {
            const KIND: Option<&'static str> = Some("number");
            const EDGES: Option<[Self; 2]> = Some([Self::MIN, Self::MAX]);
        }

        impl Limit for $float {
            type Value = Self;

            /// A number next to a limit is not rounded onto it.
            fn read(input: &Value, limits: &[Value]) -> Option<Self> {
                let Some(number) = input.as_number() else { return input.as_str()?.parse().ok() };
                let float = |number: crate::value::Number| number.to_string().parse::<Self>().ok();
                let own = float(number)?;
                let mut limits = limits.iter().filter_map(Value::as_number);
                Some(match limits.find(|&it| it != number && own != 0.0 && float(it) == Some(own)) {
                    Some(limit) if number > limit => own.next_up(),
                    Some(_) => own.next_down(),
                    None => own,
                })
            }
        }
    )*};
}

floats!(f32, f64);

impl sealed::Described for &'static str {
    const KIND: Option<&'static str> = None;
    const EDGES: Option<[Self; 2]> = None;
}

impl Limit for &'static str {
    type Value = String;

    fn read(input: &Value, _: &[Value]) -> Option<String> {
        Some(input.as_str().map_or_else(|| input.to_string(), str::to_owned))
    }
}
