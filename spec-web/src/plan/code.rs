//! The Python of a plan. Keys and values enter it only as string literals.

use super::catalogue::Catalogue;
use super::step::{Action, Plan, Step};
use crate::script::{ElementTable, Entry, Script, literal};

/// The test file. `name` is a part of a Python name.
pub(super) fn script(name: &str, about: String, catalogue: &Catalogue, plan: &Plan) -> Script {
    let mut table = ElementTable::default();
    for entry in &catalogue.entries {
        let uses_it = |step: &&Step| step.element.as_ref() == Some(&entry.key);
        let uses: Vec<_> = plan.steps.iter().filter(uses_it).collect();
        if !uses.is_empty() {
            let asserted = uses.iter().any(|step| step.action.is_assertion());
            table
                .entries
                .push((entry.key.clone(), Entry { asserted, ..Entry::new(entry.element) }));
        }
    }
    let body: String = calls(plan).iter().map(|call| format!("    steps.{call}\n")).collect();
    let tests = format!("\ndef test_{name}(page):\n    steps = web.Steps(page, elements)\n{body}");
    Script { about, table, tests }
}

/// The calls of methods of `Steps` that make up the test.
pub(super) fn calls(plan: &Plan) -> Vec<String> {
    let mut calls: Vec<_> = plan.steps.iter().map(call).collect();
    if let Some(first_action) = plan.watched_from {
        calls.insert(first_action, "remember_text()".into());
        calls.push("expect_change()".into());
    }
    calls
}

/// A call of the method of `Steps` that has the action's name.
fn call(step: &Step) -> String {
    let [element, value] =
        [&step.element, &step.value].map(|it| it.as_deref().map(literal::string));
    let arguments = match step.action {
        Action::ExpectText => [value, element.map(|key| format!("within={key}"))],
        _ => [element, value],
    };
    let arguments: Vec<_> = arguments.into_iter().flatten().collect();
    format!("{}({})", step.action.name(), arguments.join(", "))
}
