//! The type check of `sum`, `count`, `all` and `any`.

use super::check::{Checked, Checker, Typed, numeric};
use super::parse::Syntax;
use super::{Cond, Fold, Num, Precision, Step, Term, Type};
use crate::error::Span;

impl Checker<'_> {
    /// Without a `body`, it is the item itself.
    pub(super) fn fold(
        &self,
        function: &str,
        list: &Syntax,
        body: Option<&Syntax>,
        span: Span,
    ) -> Checked<(Term, Type)> {
        let hint = match function {
            "sum" => "add numbers with `+`; `sum(items, price)` adds over a list's items",
            "count" => "`len(x)` is a length, and `at_least(2, a, b, c)` counts conditions",
            _ => "join conditions with `and` or `or`; `any(xs, it < 0)` asks about a list's items",
        };
        let (list, name) = (self.check(list)?, self.scope.next_site());
        let item = self.item_of(&list, Step::Each(name), hint)?;
        let body = match body {
            Some(body) => {
                let items = [self.items, std::slice::from_ref(&item)].concat();
                Checker { items: &items, ..*self }.check(body)?
            }
            None if matches!((function, item.ty), ("sum", Type::Number(_)))
                || (function != "sum" && item.ty == Type::Bool) =>
            {
                Typed { term: Term::Inside(item.clone()), ty: item.ty, span }
            }
            None => {
                let (list, each) = (self.written(list.span), item.ty.noun());
                let message =
                    format!("each item of `{list}` is {each}, so `{function}` needs more");
                let hint = match function {
                    "sum" => format!("say what to add, as in `sum({list}, price * qty)`"),
                    "count" => format!("write `len({list})`, or `count({list}, CONDITION)`"),
                    _ => format!("write `{function}({list}, CONDITION)`"),
                };
                return Err(self.error(span, message, hint));
            }
        };
        let mut list = item;
        list.steps.pop();
        list.ty = Type::Array;
        if function == "sum" {
            let (body, precision) = self.to_number(body)?;
            return Ok(numeric(Num::Total(Fold::new(list, name, body)), precision));
        }
        let holds = self.to_cond(body)?;
        Ok(match function {
            "count" => {
                let one = Num::choose(holds.surely(), Num::constant(1), Num::constant(0));
                numeric(Num::Total(Fold::new(list, name, one)), Precision::Integer)
            }
            "all" => (Term::Cond(Cond::Every(Fold::new(list, name, holds))), Type::Bool),
            _ => {
                let none = Cond::Every(Fold::new(list, name, holds.negated()));
                (Term::Cond(none.negated()), Type::Bool)
            }
        })
    }
}
