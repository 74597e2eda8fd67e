//! The Python of a plan. Keys and values enter it only as string literals.

use super::catalogue::Catalogue;
use super::step::{Action, Step};
use crate::script::{Script, Table, Target, literal};

/// The test file. `name` is a part of a Python name.
pub(super) fn file(
    name: &str,
    about: &str,
    target: &Target,
    catalogue: &Catalogue,
    steps: &[Step],
) -> String {
    let mut table = Table::default();
    for entry in &catalogue.entries {
        let uses = || steps.iter().filter(|step| step.element.as_ref() == Some(&entry.key));
        if uses().next().is_some() {
            table.add(&entry.key, entry.element);
        }
        if let Some((_, added)) = table.entries.last_mut().filter(|(key, _)| *key == entry.key) {
            added.asserted = uses().any(|step| step.action.is_assertion());
        }
    }
    let calls: String = steps.iter().map(|step| format!("    steps.{}\n", call(step))).collect();
    let test = format!("def test_{name}(page: Page) -> None:\n    steps = Steps(page)\n{calls}");
    let modules = [include_str!("../../python/steps.py"), &test];
    Script { about, target, table: &table, data: "", modules: &modules }.render()
}

/// A call of the method of `Steps` that has the action's name.
pub(super) fn call(step: &Step) -> String {
    let [element, value] =
        [&step.element, &step.value].map(|it| it.as_deref().map(literal::string));
    let arguments = match step.action {
        Action::ExpectText => [value, element.map(|key| format!("within={key}"))],
        _ => [element, value],
    };
    let arguments: Vec<_> = arguments.into_iter().flatten().collect();
    format!("{}({})", step.action.name(), arguments.join(", "))
}
