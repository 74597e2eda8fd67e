//! The type check of names, and of the ways into a value: `items[0]`, `.price`.

use super::check::{Checked, Checker, Typed};
use super::contents::{ITEM, Reached, follow, in_item};
use super::parse::Syntax;
use super::scope::Named;
use super::{Access, Measure, Step, Term, Type};
use crate::error::{Note, Span, suggest};
use crate::value::Value;

impl Checker<'_> {
    /// The fields of the items around it come first, from the innermost.
    pub(super) fn name(&self, name: &str, span: Span) -> Checked<(Term, Type)> {
        for item in self.items.iter().rev() {
            if let Some(found) = self.scope.contents(item).and_then(|it| in_item(&it, name)) {
                return Ok(inside(item.clone(), found));
            }
        }
        let (named, rest) =
            self.scope.look_up(name, self.within).ok_or_else(|| self.unknown(name, span))?;
        let (term, ty) = self.meaning(named);
        let Some(rest) = rest else { return Ok((term, ty)) };
        self.field_of(&term, rest).ok_or_else(|| {
            let whole = &name[..name.len() - rest.len() - 1];
            let item = term.access(ty).and_then(|list| self.scope.contents(&list)?.item(None));
            if item.is_none_or(|item| follow(&*item, rest).is_none()) {
                return self.unknown(name, span);
            }
            let hint = format!("write `{whole}[0].{rest}` for one item, or `sum({whole}, {rest})`");
            self.error(span, format!("`{whole}` is a list, so it has no field `{rest}`"), hint)
        })
    }

    fn meaning(&self, named: Named) -> (Term, Type) {
        match named {
            Named::Column(column) => {
                let symbol = &self.scope.symbols[column.0];
                let formula = symbol.formula.clone().filter(|_| self.expands_formulas);
                (formula.unwrap_or(Term::Column(column)), symbol.ty)
            }
            Named::Let(at) => match &self.scope.lets[at] {
                Some(term) if self.expands_formulas => term.expanded.clone(),
                Some(term) => term.as_written.clone(),
                None => (Term::Literal(None), Type::Null),
            },
        }
    }

    /// The fields of a column that is an object are columns themselves.
    fn field_of(&self, term: &Term, name: &str) -> Option<(Term, Type)> {
        let access = term.access(Type::Object)?;
        let (path, _) = self.scope.symbols.get_index(access.column.0)?;
        match self.scope.find(&format!("{path}.{name}"), "").filter(|_| access.steps.is_empty()) {
            Some(column) => Some(self.meaning(Named::Column(column))),
            None => follow(&*self.scope.contents(&access)?, name).map(|it| inside(access, it)),
        }
    }

    pub(super) fn field(&self, object: &Syntax, name: &str, span: Span) -> Checked<(Term, Type)> {
        let object = self.check(object)?;
        self.field_of(&object.term, name).ok_or_else(|| {
            let names = object.term.access(object.ty).and_then(|it| self.scope.contents(&it));
            let names = names.map(|contents| contents.field_names()).unwrap_or_default();
            let hint = match self.written(span).strip_suffix(".length") {
                Some(whole) => format!("write `len({whole})`"),
                None if names.is_empty() => format!("it is {}", object.ty.noun()),
                None => suggest(name, names.iter().map(String::as_str)),
            };
            self.error(span, format!("`{}` has no field `{name}`", self.written(object.span)), hint)
        })
    }

    pub(super) fn index(&self, [list, index]: &[Syntax; 2]) -> Checked<(Term, Type)> {
        let (list, index) = (self.check(list)?, self.check(index)?);
        let hint = "the first item is `[0]`, the last `[-1]`, and a field is `object.name`";
        let is_fraction = |value: &Value| value.as_i64().is_none();
        if !matches!(index.ty, Type::Number(_))
            || matches!(&index.term, Term::Literal(Some(value)) if is_fraction(value))
        {
            return Err(self.mismatch(&index, "a whole number", hint));
        }
        let step = Step::At(index.term.measured(Measure::NUMBER));
        let hint = "only a list has items; look into a string with `matches(x, '^a')`";
        let item = self.item_of(&list, step, hint)?;
        Ok((Term::Inside(item.clone()), item.ty))
    }

    /// The item of the list that the step leads to. `hint` is for what is no list.
    pub(super) fn item_of(&self, list: &Typed, step: Step, hint: &str) -> Checked<Access> {
        let item = list.term.access(list.ty).and_then(|mut access| {
            access.steps.push(step);
            Some(Access { ty: self.scope.contents(&access)?.ty(), ..access })
        });
        item.ok_or_else(|| match list.ty {
            Type::Array => {
                let hint = "put the `if` around the whole: `if a then sum(xs) else sum(ys)`";
                self.error(list.span, "this list is not named, so its items cannot be read", hint)
            }
            _ => self.mismatch(list, "a list", hint),
        })
    }

    fn unknown(&self, name: &str, span: Span) -> Note {
        let items = self.items.iter().filter_map(|item| self.scope.contents(item));
        let fields: Vec<String> = items.flat_map(|item| item.field_names()).collect();
        let known = fields.iter().chain(self.scope.symbols.keys()).chain(self.scope.lets.keys());
        let known = known.map(String::as_str);
        let rest = &self.text[span.start..];
        let awkward = known.clone().find(|path| path.len() > name.len() && rest.starts_with(path));
        let mut values =
            self.scope.symbols.values().flat_map(|symbol| symbol.category.iter().flatten());
        let hint = match (awkward, name) {
            (Some(path), _) => format!("put the name in backticks: `{path}`"),
            _ if name.ends_with(".length") => {
                format!("write `len({})`", name.trim_end_matches(".length"))
            }
            (_, "True" | "False") => format!("write `{}`", name.to_lowercase()),
            (_, "NaN" | "Infinity") => format!("write it in quotes: '{name}'"),
            (_, "None" | "undefined") => "write `x == null` or `not present(x)`".into(),
            (_, ITEM) => "`it` is the item in the second argument of `any(xs, it < 0)`".into(),
            _ if values.any(|value| value.as_str() == Some(name)) => {
                format!("a string takes quotes: '{name}'")
            }
            _ if self.items.is_empty() => suggest(name, known),
            _ => suggest(name.strip_prefix("it.").unwrap_or(name), known.chain([ITEM])),
        };
        let what = if fields.is_empty() { "column" } else { "field or column" };
        self.error(span, format!("there is no {what} `{name}`"), hint)
    }
}

fn inside(mut access: Access, (keys, contents): Reached) -> (Term, Type) {
    access.steps.extend(keys.into_iter().map(|key| Step::Key(key.into())));
    access.ty = contents.ty();
    (Term::Inside(access), contents.ty())
}
