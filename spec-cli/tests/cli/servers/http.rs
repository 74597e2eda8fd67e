//! What is particular to URLs.

use std::net::{TcpListener, TcpStream};

use serde_json::Value;

use super::odd::{self, assert_fails, checked};
use crate::project::Project;

fn check(project: &Project, url: &str) -> Value {
    let mut command = project.command("server check --json --header-env X-Api-Key=KEY --url");
    checked(command.arg(url).env("KEY", "k3y-0f-the-user").output().unwrap().into())
}

#[test]
fn each_refusal_says_what_it_means() {
    let project = Project::new();
    let server = odd::listen(&project, "plain");
    for (path, words, hint) in [
        ("401", "credentials are missing or wrong", "sent in `x-api-key`"),
        ("403", "access is refused", "credentials"),
        ("404", "no MCP endpoint at this path", "/mcp"),
        ("503", "HTTP 503", "log"),
        ("sse", "older HTTP+SSE transport", "Streamable HTTP"),
        ("page", "no JSON-RPC response: `<html>", "Streamable HTTP"),
    ] {
        let report = check(&project, &odd::at(&server, path));
        assert_fails(&report, words);
        assert!(report["suggestion"].as_str().unwrap().contains(hint), "{report}");
    }
    let bare =
        checked(project.run(&format!("server check --json --url {}", odd::at(&server, "401"))));
    assert!(bare["suggestion"].as_str().unwrap().contains("--header-env Authorization="), "{bare}");
}

#[test]
fn nothing_listens() {
    // The port of our own outgoing socket is taken, and takes no connections.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}/mcp", socket.local_addr().unwrap());
    assert_fails(&check(&Project::new(), &url), "the connection was refused");
}

#[test]
fn a_redirect_is_followed_only_within_the_origin() {
    let project = Project::new();
    let (server, other) = (odd::listen(&project, "plain"), odd::listen(&project, "witness"));
    assert_eq!(check(&project, &odd::at(&server, "moved"))["success"], true);
    let away = check(&project, &odd::at(&server, &format!("away/{}", other.url)));
    assert_fails(&away, &format!("a redirect to {}, not followed", other.url));
    assert!(!project.path("witnessed").exists());
}

/// Elsewhere the roots come from the system's own store.
#[cfg(target_os = "linux")]
#[test]
fn https_needs_a_trusted_certificate() {
    use std::process::Command;

    use super::real::{Listening, fixture};

    let project = Project::new();
    for name in ["other", "cert"] {
        let flags = format!(
            "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key.pem \
             -out {name}.pem -subj /CN={name} -addext subjectAltName=IP:127.0.0.1 \
             -addext basicConstraints=critical,CA:FALSE"
        );
        let mut openssl = Command::new("openssl");
        let made = openssl.args(flags.split(' ')).current_dir(project.path("")).output();
        assert!(made.expect("openssl must be installed").status.success());
    }
    let mut node = Command::new("node");
    node.args([&fixture("odd.mjs"), "plain", "https"]).current_dir(project.path(""));
    let server = Listening::start(&mut node);
    let trusting = |file| {
        let mut command = project.command("server check --json --url");
        command.arg(server.url.replace("http", "https")).env("SSL_CERT_FILE", file);
        checked(command.output().unwrap().into())
    };
    assert_eq!(trusting("cert.pem")["success"], true);
    assert_fails(&trusting("other.pem"), "certificate");
}
