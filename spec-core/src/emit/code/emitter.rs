//! All that the rest of Casewise knows of a format of tests.

use super::calls::is_lone_value;
use super::destination::Destination;
use crate::emit::format::Format;
use crate::error::Error;
use crate::model::{Arguments, Model, Target};
use crate::suite::Suite;

/// Each language's folder has one of these for each of its runners.
pub(crate) struct Emitter {
    pub format: Format,
    /// Those that stand for the format, in lower case.
    pub extensions: &'static [&'static str],
    /// A name by which the runner finds a file, with `*` for the name of the operation.
    pub file_name: &'static str,
    /// Whether its tests send a spec's `http` request where they have no target.
    pub can_send_requests: bool,
    /// What records the runner's snapshots.
    pub record_command: &'static str,
    /// The package that keeps them, unless the runner does.
    pub recorder: Option<&'static str>,
    /// Fills in what the name of a well-known method implies, as Zod's `safeParse` does.
    pub complete: fn(&mut Target, &str),
    /// A hint with the module that was probably meant, if the tests will not find this one.
    pub better_module: fn(&str, &Destination) -> Option<String>,
    /// Whether the subject's own code shows that its rejections have no text.
    pub is_silent: fn(&Suite, &Destination) -> bool,
    pub emit: fn(&Suite, &Destination) -> Result<String, Error>,
}

impl Emitter {
    /// The target as the spec gives it.
    pub fn own_target<'a>(&self, model: &'a Model) -> Option<&'a Target> {
        model.targets.get(self.format.as_str())
    }

    /// The target, with what the source and its function's name imply.
    pub fn target(&self, model: &Model) -> Target {
        let mut target = self.own_target(model).cloned().unwrap_or_default();
        target.reference = model.targets.reference.clone().or(target.reference);
        if target.adapter.is_some() || self.sends_requests(model) {
            return target;
        }
        if is_lone_value(model) {
            target.arguments.get_or_insert(Arguments::Positional);
        }
        let function = target.function.clone();
        if let Some((_, method)) = function.as_ref().and_then(|name| name.text.rsplit_once('.')) {
            (self.complete)(&mut target, method);
        }
        target
    }

    pub fn sends_requests(&self, model: &Model) -> bool {
        self.can_send_requests && model.http().is_some() && self.own_target(model).is_none()
    }

    /// Whether the spec says how these tests reach the subject.
    pub fn has_subject(&self, model: &Model) -> bool {
        self.own_target(model).is_some() || self.sends_requests(model)
    }
}
