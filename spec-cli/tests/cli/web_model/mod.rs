//! Tests written from an instruction, with a stand-in for the model.

mod browser;
mod endpoint;
pub mod groq;
pub mod http;
pub mod site;

use std::process::Command;

use crate::project::{Project, Run};
use groq::{Groq, KEY};

/// `casewise web …`, with none of the developer's own model settings.
pub fn web(project: &Project, arguments: &str) -> Command {
    let mut command = crate::web::command(project, &format!("web {arguments}"));
    for name in ["", "_URL", "_KEY", "_TIMEOUT"] {
        command.env_remove(format!("CASEWISE_MODEL{name}"));
    }
    // Many of these tests wait in vain for an element, for a quarter of this.
    command.env_remove("GROQ_API_KEY").env("CASEWISE_WEB_TIMEOUT", "24");
    command
}

/// The same, with the stand-in as its model.
pub fn web_with(model: &Groq, project: &Project, arguments: &str) -> Command {
    let mut command = web(project, arguments);
    command.env("CASEWISE_MODEL_URL", &model.url).env("CASEWISE_MODEL_KEY", KEY);
    command
}

pub fn finish(command: &mut Command) -> Run {
    command.output().unwrap().into()
}
