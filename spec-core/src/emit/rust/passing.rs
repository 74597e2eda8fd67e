//! How the values of a column reach a parameter.

use super::classes::Constructors;
use super::columns::ColumnRef;
use super::literal::Rust;
use super::typed::Arguments;
use super::types::{Borrow, Type};
use crate::emit::code::calls::stand_in;
use crate::emit::code::classes::has_class;
use crate::emit::code::{Inputs, Support};
use crate::suite::Case;

/// How a `Value` is written around a bare literal, and what makes that `Value` of a macro's `$`.
const BARE: [(&str, &str, &str); 3] = [
    ("Number(\"", "\")", "Number(stringify!($))"),
    ("Text(", ")", "Text($)"),
    ("Bool(", ")", "Bool($)"),
];

pub(super) enum Passing {
    /// As literals of the parameter's type, which may go through its `FromStr`.
    Typed { is_parsed: bool },
    /// As plain data, whose conversion the compiler picks: see `support/rust/arguments.rs`.
    Converted {
        /// An expression for the `Value`, where `$` is the argument as a test writes it.
        value: &'static str,
        uses_serde: bool,
        /// The value for a type that cannot be left out.
        stand_in: Option<String>,
        /// What goes around the converted value `$`, which is owned, for a `&mut` parameter.
        lending: &'static str,
    },
}

impl Passing {
    /// The way for all of `cases`, and the argument of each.
    pub fn choose(
        column: &ColumnRef,
        ty: Option<&Type>,
        cases: &[&Case],
        inputs: &Inputs,
        support: &Support,
        constructors: &Constructors,
    ) -> (Passing, Vec<String>) {
        let (suite, syntax) = (inputs.suite, Rust(support));
        let field = column.id.map(|id| &*suite.model.column(id).field);
        let built =
            |case: &&Case| constructors.argument(ty, column.cell(&suite.model, case), field?);
        if field.is_some_and(has_class)
            && let Some(arguments) = cases.iter().map(built).collect()
        {
            return (Passing::Typed { is_parsed: false }, arguments);
        }
        if let Some(ty) = ty
            && let Some(arguments) =
                cases.iter().map(|case| typed(column, ty, case, inputs)).collect()
        {
            return (Passing::Typed { is_parsed: ty.core().is_declared() }, arguments);
        }
        let write = |case: &&Case| match column.cell(&suite.model, case) {
            _ if column.id.is_none() => inputs.object(case, &syntax),
            Some(cell) => inputs.write(cell, field, &syntax),
            None => "Absent".into(),
        };
        let (value, arguments) = made_bare(cases.iter().map(write).collect());
        let stand_in = column.id.and_then(|id| stand_in(suite, id));
        let lending = match ty {
            Some(Type::Reference(Borrow::Mutable, inner)) => match **inner {
                Type::Slice(_) => "Vec::as_mut_slice(&mut $)",
                _ => "&mut $",
            },
            _ => "$",
        };
        if ty.is_none() && column.valid_cells(suite).flatten().any(|it| it.as_str().is_some()) {
            support.needs("bytes");
            support.needs("lists");
        }
        let passing = Passing::Converted {
            value,
            lending,
            uses_serde: suite.model.policies.is_one_document || column.holds_objects(suite),
            stand_in: stand_in.map(|value| inputs.write(value, field, &syntax)),
        };
        (passing, arguments)
    }

    /// Whether the parameter's type may refuse a value with an error of its own.
    pub fn may_reject(&self) -> bool {
        !matches!(self, Passing::Typed { is_parsed: false })
    }

    /// What the macro `call!` passes for its `variable`.
    pub fn argument(&self, variable: &str, support: &Support) -> String {
        match self {
            Passing::Typed { is_parsed } => {
                support.using(if *is_parsed { "parsed" } else { "" });
                variable.to_owned()
            }
            Passing::Converted { value, uses_serde, stand_in, lending } => {
                support.needs("conversions");
                if *uses_serde {
                    support.needs("silence");
                }
                let convert = support.using(if *uses_serde { "deserialize" } else { "argument" });
                let value = value.replace('$', variable);
                let conversion = match stand_in {
                    Some(other) => {
                        format!("{}({value}, {other}, {convert})", support.using("or_stand_in"))
                    }
                    None => format!("{convert}({value})"),
                };
                lending.replace('$', &format!("{}!({conversion})", support.using("converted")))
            }
        }
    }
}

fn typed(column: &ColumnRef, ty: &Type, case: &Case, inputs: &Inputs) -> Option<String> {
    let (id, model) = (column.id?, &inputs.suite.model);
    let write = |cell| Arguments(inputs).write(ty, cell, Some(&model.column(id).field));
    match column.cell(model, case) {
        None => write(None).or_else(|| write(Some(stand_in(inputs.suite, id)?))),
        cell => write(cell),
    }
}

/// Where all values are of one kind, a test writes `18` for `Number("18")`.
fn made_bare(values: Vec<String>) -> (&'static str, Vec<String>) {
    for (open, close, value) in BARE {
        let bare = |text: &String| Some(text.strip_prefix(open)?.strip_suffix(close)?.to_owned());
        if let Some(literals) = values.iter().map(bare).collect() {
            return (value, literals);
        }
    }
    ("$", values)
}
