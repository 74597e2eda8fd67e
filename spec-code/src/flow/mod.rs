//! Follows a function's conditions back to its inputs, and finds what leads to each.
//!
//! This is symbolic execution with the branches joined again after each choice. A loop is taken for
//! its first round, where its variables are still known, and adding up over a list becomes `sum`.
//! Whatever the spec's language cannot say exactly is unknown, and so is all that depends on it.

mod builtins;
mod cond;
mod findings;
mod known;
mod reads;
mod term;
mod walker;

pub use findings::{Boundary, Findings};

use crate::module::{Function, Module};
use crate::shape::{Form, Member, Shape};
use crate::tree::SELF;
use crate::uses::Uses;
use known::Known;
use term::{ITEM, Term};
use walker::Walker;

pub fn follow(module: &Module, function: &Function, columns: &[Member], uses: &Uses) -> Findings {
    let mut findings = Findings::default();
    findings.taken.insert(ITEM.into());
    for column in columns {
        findings.taken.insert(column.name.clone());
        add_item_fields(&column.shape, false, &mut findings);
    }
    let column =
        |name: &str| columns.iter().find(|it| it.name == name).map(|it| Term::member(it, None));
    let mut walker = Walker::new(module, function, findings);
    match function.owner.as_deref().and_then(|owner| module.constructor(owner)) {
        Some(new) if function.takes_self => {
            let own = column(SELF);
            let field = |name: &str| own.as_ref().and_then(|own| own.field(name)).into();
            walker.enter(new, new.parameters.iter().map(|it| field(&it.name)).collect());
        }
        _ => walker.set(SELF, column(SELF).into()),
    }
    walker.enter(
        function,
        function.parameters.iter().map(|it| Known::from(column(&it.name))).collect(),
    );
    walker.finish(uses.reached.iter().filter_map(|name| module.functions.get(name)))
}

fn add_item_fields(shape: &Shape, is_item: bool, findings: &mut Findings) {
    if let (Form::Record(members), true) = (&shape.form, is_item) {
        findings.taken.extend(members.iter().map(|member| member.name.clone()));
    }
    for part in shape.parts() {
        add_item_fields(part, matches!(shape.form, Form::List(..)), findings);
    }
}
