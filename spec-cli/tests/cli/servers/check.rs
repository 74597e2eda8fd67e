//! The check of servers that work.

use super::real::Real;
use crate::project::{Project, Run};

#[test]
fn real_servers_list_their_tools() {
    let project = Project::new();
    for real in [Real::Everything, Real::Memory, Real::Filesystem, Real::Time, Real::Git] {
        let output = project.command("server check --").args(real.command(&project)).output();
        let over_stdio = Run::from(output.unwrap()).exits(0).stdout;
        let server = real.listen(&project);
        assert_eq!(
            project.run(&format!("server check --url {}", server.url)).exits(0).stdout,
            over_stdio
        );
    }
}
