//! The fields of a form.

use crate::page::{Element, Page};
use crate::script::key::{free_key, key_for, key_from};

/// What becomes one column: a control, or a group of radio buttons.
pub(super) struct Field<'a> {
    pub column: String,
    pub control: &'a Element,
    /// All the buttons of a radio group; else empty.
    pub radios: Vec<&'a Element>,
}

impl<'a> Field<'a> {
    /// The type of the control. Other crawlers leave it out where HTML's default applies.
    pub fn kind(&self) -> &'a str {
        match self.control.kind.as_str() {
            "" => "text",
            "select" => "select-one",
            kind => kind,
        }
    }

    /// Why a user cannot fill it in, if so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let all = |test: fn(&Element) -> bool| {
            test(self.control) && self.radios.iter().all(|radio| test(radio))
        };
        let options = &self.control.constraints.options;
        let has_option = options.iter().any(|each| !each.disabled && !each.value.is_empty());
        let obstacles = [
            (self.kind() == "hidden" || all(|each| each.hidden), "hidden"),
            (self.kind() == "file", "a file"),
            (all(|each| each.constraints.disabled), "disabled"),
            (self.control.constraints.readonly, "read-only"),
            (self.kind().starts_with("select") && !has_option, "no options"),
            (self.control.locator().is_empty(), "no selector"),
        ];
        obstacles.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle))
    }

    /// The radio buttons with the values that stand for them in the spec.
    pub fn choices(&self) -> Vec<(String, &'a Element)> {
        let mut choices: Vec<(String, &Element)> = Vec::new();
        for &radio in &self.radios {
            let names = [&radio.value, &radio.label, &radio.id];
            let wish = names.into_iter().find(|name| !name.is_empty()).map_or("on", String::as_str);
            choices.push((free_key(wish, |key| choices.iter().any(|each| each.0 == key)), radio));
        }
        choices
    }
}

/// Those of the page's form with this index, in the page's order.
pub(super) fn fields(page: &Page, form: Option<usize>) -> Vec<Field<'_>> {
    let controls: Vec<_> =
        page.inputs.iter().filter(|input| input.form == form && !is_button(input)).collect();
    let mut fields: Vec<Field> = Vec::new();
    for &control in &controls {
        let is_radio = control.kind == "radio";
        let is_its_group = |field: &&mut Field| {
            let first = field.control;
            first.kind == "radio"
                && first.name == control.name
                && (!first.name.is_empty() || first.context == control.context)
        };
        if let Some(group) = fields.iter_mut().find(is_its_group).filter(|_| is_radio) {
            group.radios.push(control);
            continue;
        }
        let is_like = |other: &&&Element| other.kind == "checkbox" && other.name == control.name;
        let wish = match control.kind.as_str() {
            "radio" if control.name.is_empty() => key_from(&control.context),
            "checkbox"
                if !control.name.is_empty() && controls.iter().filter(is_like).count() > 1 =>
            {
                key_from(&format!("{} {}", control.name, control.value))
            }
            // A page may back a checkbox with a hidden input of the same name.
            "hidden" => key_from(&format!("hidden {}", control.name)),
            _ => None,
        };
        let wish = wish.unwrap_or_else(|| key_for(control));
        let column = free_key(&wish, |key| fields.iter().any(|field| field.column == key));
        fields.push(Field { column, control, radios: Vec::from_iter(is_radio.then_some(control)) });
    }
    fields
}

/// Other crawlers list `<input type="submit">` among the inputs.
pub(super) fn is_button(element: &Element) -> bool {
    matches!(element.kind.as_str(), "submit" | "button" | "reset" | "image")
}
