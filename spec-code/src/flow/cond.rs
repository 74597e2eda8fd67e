//! Conditions on the inputs, of which some parts may be unknown.

use std::rc::Rc;

use casewise::Value;
use itertools::Itertools;

use crate::tree::Operator;

/// A condition with more atoms counts as unknown. Joining branches may double one each time.
const MOST_ATOMS: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub enum Cond {
    Always(bool),
    Unknown,
    Atom(Rc<Atom>),
    Not(Box<Cond>),
    All(Vec<Cond>),
    Any(Vec<Cond>),
}

/// A comparison or a test, in the spec's language.
#[derive(Debug, Clone, PartialEq)]
pub struct Atom {
    pub text: String,
    pub opposite: String,
    /// What must hold for the text to mean what the code does.
    pub needs: Vec<String>,
    /// Its sides, where it compares something with a constant.
    pub comparison: Option<(String, Operator, Value)>,
}

impl Atom {
    fn is_order(&self) -> bool {
        [" < ", " <= ", " > ", " >= "].iter().any(|sign| self.text.contains(sign))
            && !self.opposite.starts_with("not ")
    }
}

impl Cond {
    /// A test such as `matches(code, '^A')`.
    pub fn test(text: String, needs: Vec<String>) -> Cond {
        Cond::Atom(Atom { opposite: format!("not {text}"), text, needs, comparison: None }.into())
    }

    pub fn all(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Cond>, is_all: bool) -> Cond {
        let mut kept = Vec::new();
        for part in parts {
            let inner = match part {
                Cond::Always(truth) if truth == is_all => continue,
                Cond::Always(_) => return part,
                Cond::All(inner) if is_all => inner,
                Cond::Any(inner) if !is_all => inner,
                _ => vec![part],
            };
            for cond in inner {
                if cond.is_exact() && kept.contains(&cond.clone().negated()) {
                    return Cond::Always(!is_all);
                }
                if !kept.contains(&cond) {
                    kept.push(cond);
                }
            }
        }
        match kept.len() {
            0 => Cond::Always(is_all),
            1 => kept.remove(0),
            _ if kept.iter().map(|it| it.atoms().len()).sum::<usize>() > MOST_ATOMS => {
                Cond::Unknown
            }
            _ if is_all => Cond::All(kept),
            _ => Cond::Any(kept),
        }
    }

    pub fn negated(self) -> Cond {
        match self {
            Cond::Always(truth) => Cond::Always(!truth),
            Cond::Unknown => self,
            Cond::Not(inner) => *inner,
            _ => Cond::Not(self.into()),
        }
    }

    /// `if self then a else b`.
    pub fn choose(&self, a: Cond, b: Cond) -> Cond {
        let (yes, no) = (self.clone(), self.clone().negated());
        match (a, b) {
            (a, b) if a == b => a,
            (Cond::Always(true), b) => Cond::any([yes, b]),
            (a, Cond::Always(true)) => Cond::any([no, a]),
            (a, b) => Cond::any([Cond::all([yes, a]), Cond::all([no, b])]),
        }
    }

    fn parts(&self) -> &[Cond] {
        match self {
            Cond::Not(inner) => std::slice::from_ref(inner),
            Cond::All(parts) | Cond::Any(parts) => parts,
            _ => &[],
        }
    }

    pub fn is_exact(&self) -> bool {
        *self != Cond::Unknown && self.parts().iter().all(Cond::is_exact)
    }

    pub fn atoms(&self) -> Vec<&Atom> {
        match self {
            Cond::Atom(atom) => vec![atom],
            _ => self.parts().iter().flat_map(Cond::atoms).collect(),
        }
    }

    pub fn needs(&self) -> Vec<String> {
        self.atoms().into_iter().flat_map(|atom| atom.needs.iter().cloned()).unique().collect()
    }

    /// What is known of the inputs where it has this truth. Only atoms are negated in that.
    pub fn assumed(&self, truth: bool) -> Cond {
        let parts = || self.parts().iter().map(|part| part.assumed(truth));
        match self {
            Cond::Always(own) => Cond::Always(*own == truth),
            Cond::Unknown => Cond::Always(true),
            Cond::Atom(_) if truth => self.clone(),
            Cond::Atom(_) => self.clone().negated(),
            Cond::Not(inner) => inner.assumed(!truth),
            Cond::All(_) => Cond::joined(parts(), truth),
            Cond::Any(_) => Cond::joined(parts(), !truth),
        }
    }

    /// Without its unknown parts, if any other is left.
    pub fn known_part(&self) -> Option<Cond> {
        let parts = self.parts().iter().filter_map(Cond::known_part);
        let known = match self {
            Cond::Not(inner) => inner.known_part()?.negated(),
            Cond::All(_) => Cond::all(parts),
            Cond::Any(_) => Cond::any(parts),
            _ => self.clone(),
        };
        (!matches!(known, Cond::Always(_) | Cond::Unknown)).then_some(known)
    }

    /// Its truth where `subject` is this number, if that settles it.
    pub fn truth_at(&self, subject: &str, number: f64) -> Option<bool> {
        let settled = |by: bool| {
            let truths =
                self.parts().iter().map(|part| part.truth_at(subject, number)).collect_vec();
            if truths.contains(&Some(by)) {
                Some(by)
            } else {
                (!truths.contains(&None)).then_some(!by)
            }
        };
        match self {
            Cond::Always(truth) => Some(*truth),
            Cond::Unknown => None,
            Cond::Atom(atom) => {
                let (_, operator, other) = atom.comparison.as_ref().filter(|it| it.0 == subject)?;
                holds(*operator, &number.into(), other)
            }
            Cond::Not(inner) => inner.truth_at(subject, number).map(|truth| !truth),
            Cond::All(_) => settled(false),
            Cond::Any(_) => settled(true),
        }
    }

    /// What it compares, if it is `subject == constant`, or several such with `or`.
    pub fn equality_subject(&self) -> Option<&str> {
        match self {
            Cond::Atom(atom) => {
                atom.comparison.as_ref().filter(|it| it.1 == Operator::Equal).map(|it| &*it.0)
            }
            Cond::Any(parts) => parts.iter().map(Cond::equality_subject).all_equal_value().ok()?,
            _ => None,
        }
    }

    /// In the spec's language. With `as_written`, a negated comparison keeps its own operator.
    pub fn text(&self, as_written: bool) -> String {
        let inner = |part: &Cond| match part {
            Cond::All(_) | Cond::Any(_) => format!("({})", part.text(as_written)),
            _ => part.text(as_written),
        };
        match self {
            Cond::Always(truth) => truth.to_string(),
            Cond::Unknown => true.to_string(),
            Cond::Atom(atom) => atom.text.clone(),
            Cond::Not(part) => match &**part {
                Cond::Atom(atom) if !as_written || !atom.is_order() => atom.opposite.clone(),
                _ => format!("not ({})", part.text(as_written)),
            },
            Cond::All(parts) => parts.iter().map(inner).join(" and "),
            Cond::Any(parts) => parts.iter().map(inner).join(" or "),
        }
    }
}

/// A comparison of two constants.
pub fn holds(operator: Operator, left: &Value, right: &Value) -> Option<bool> {
    let order = match (left.as_f64(), right.as_f64()) {
        (Some(a), Some(b)) => a.partial_cmp(&b)?,
        _ if operator.is_order() => return None,
        _ => return Some((left == right) == (operator == Operator::Equal)),
    };
    Some(match operator {
        Operator::Equal => order.is_eq(),
        Operator::Unequal => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::AtMost => order.is_le(),
        Operator::Greater => order.is_gt(),
        Operator::AtLeast => order.is_ge(),
        _ => return None,
    })
}
