//! OpenAPI documents and lists of MCP tools.

mod operations;
mod reading;
mod requests;

use crate::project::Project;

const PETS: &str = include_str!("pets.yaml");

fn pets() -> Project {
    let project = Project::new();
    project.write("pets.yaml", PETS);
    project
}
