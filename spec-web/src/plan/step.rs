//! The closed vocabulary in which a model describes a test.

use serde::{Deserialize, Serialize};

use crate::page::Family;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Fill,
    Select,
    Check,
    Uncheck,
    Click,
    Press,
    Goto,
    ExpectText,
    ExpectNoText,
    ExpectUrl,
    ExpectTitle,
    ExpectValue,
    ExpectVisible,
    ExpectHidden,
    ExpectEnabled,
    ExpectDisabled,
    ExpectChecked,
    ExpectUnchecked,
    ExpectInvalid,
}

/// A step that has been checked against the crawl.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Step {
    pub action: Action,
    /// The key of the element, if the step has one.
    pub element: Option<String>,
    pub value: Option<String>,
}

/// Steps that fit the crawl, and that can fail.
pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// The first action, if only the page's running text can show that the actions did anything.
    /// The crawl lacks that text, so the test itself must see it change.
    pub watched_from: Option<usize>,
}

/// The keys that `press` takes, as Playwright names them.
pub(super) const KEYS: [&str; 9] = [
    "Enter",
    "Tab",
    "Escape",
    "Space",
    "Backspace",
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowRight",
];

impl Action {
    /// Each action, and how the model is told to use it.
    pub const ALL: [(Action, &str); 19] = [
        (Action::Fill, "type value into a text field"),
        (Action::Select, "choose the option value in a select"),
        (Action::Check, "tick a checkbox, or choose a radio button"),
        (Action::Uncheck, "untick a checkbox"),
        (Action::Click, "click an element"),
        (Action::Press, "press the key value, such as Enter, in an element"),
        (Action::Goto, "open the path value on the same site; no element"),
        (
            Action::ExpectText,
            "the page, or the button or link if one is given, shows the text value",
        ),
        (Action::ExpectNoText, "the page does not show the text value; no element"),
        (Action::ExpectUrl, "the address contains value, such as /welcome; no element"),
        (Action::ExpectTitle, "the page's title contains value; no element"),
        (Action::ExpectValue, "a field holds exactly value"),
        (Action::ExpectVisible, "an element is shown"),
        (Action::ExpectHidden, "an element is hidden or gone"),
        (Action::ExpectEnabled, "an element is enabled"),
        (Action::ExpectDisabled, "an element is disabled"),
        (Action::ExpectChecked, "a checkbox or radio button is ticked"),
        (Action::ExpectUnchecked, "a checkbox or radio button is not ticked"),
        (Action::ExpectInvalid, "a field is marked as invalid"),
    ];

    /// As it is written in JSON.
    pub fn name(self) -> String {
        heck::AsSnakeCase(format!("{self:?}")).to_string()
    }

    pub fn is_assertion(self) -> bool {
        use Action::*;
        !matches!(self, Fill | Select | Check | Uncheck | Click | Press | Goto)
    }

    /// The elements that it can be done to. None, if it concerns the whole page.
    pub fn families(self) -> &'static [Family] {
        use Action::*;
        use Family::{Checkbox, File, Pressed, Radio, Typed};
        match self {
            Goto | ExpectNoText | ExpectUrl | ExpectTitle => &[],
            Fill => &[Typed],
            Select => &[Family::Select],
            Uncheck => &[Checkbox],
            Check | ExpectChecked | ExpectUnchecked => &[Checkbox, Radio],
            ExpectText => &[Pressed],
            ExpectValue => &[Typed, Family::Select],
            ExpectInvalid => &[Typed, Family::Select, Checkbox, Radio, File],
            Click | Press => &[Typed, Family::Select, Checkbox, Radio, Pressed],
            ExpectVisible | ExpectHidden | ExpectEnabled | ExpectDisabled => {
                &[Typed, Family::Select, Checkbox, Radio, File, Pressed]
            }
        }
    }
}
