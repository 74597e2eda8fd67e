//! Failures end in bounded time with a clear error, and leave no browser running.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use super::tools::Tools;
use super::{Site, command, pick, python, web};
use crate::project::{Project, Run};

/// A command whose temporary folder is the project, which marks every process that it starts.
fn marked(project: &Project, arguments: &str) -> Command {
    let mut command = command(project, arguments);
    command.env("TMPDIR", project.path(""));
    command
}

/// The command lines that name a temporary folder in the project, as Python's and Chromium's do.
fn children(project: &Project) -> Vec<String> {
    let mark = project.path("cw").display().to_string();
    let lines = fs::read_dir("/proc").unwrap().flatten();
    let lines = lines.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
    let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
    lines.filter(|line| line.contains(&mark)).collect()
}

#[track_caller]
fn assert_nothing_is_left(project: &Project) {
    let start = Instant::now();
    while !children(project).is_empty() || project.names().iter().any(|name| name.starts_with("cw"))
    {
        assert!(start.elapsed() < Duration::from_secs(60), "{:?}", children(project));
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_page_that_cannot_be_crawled_is_a_clear_error() {
    let (project, site) = (Project::new(), Site::start());
    // It listens and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for (url, seconds, expected) in [
        (format!("http://{}/", silent.local_addr().unwrap()), "1", "did not finish loading"),
        (site.url("endless"), "1", "did not finish loading"),
        (site.url("spins"), "1", "did not finish loading"),
        (site.url("private"), "60", "answered with HTTP 401"),
        (site.url("").replace("http:", "https:"), "60", "cannot open https://"),
    ] {
        let mut crawl = marked(&project, &format!("web crawl {url}"));
        let error =
            Run::from(crawl.env("CASEWISE_WEB_TIMEOUT", seconds).output().unwrap()).refusal();
        assert!(error.contains(expected), "{url}: {error}");
        assert_nothing_is_left(&project);
    }
}

#[test]
fn ctrl_c_ends_a_run_and_its_browser() {
    let (project, mut site) = (Project::new(), Site::start());
    project.write("page.json", pick(&site.url("endless")).to_string());
    web(&project, "write page.json").exits(0);
    let run = marked(&project, "web run").spawn().unwrap();
    assert_eq!(site.log.next().unwrap().unwrap(), "endless");
    assert!(children(&project).iter().any(|line| line.contains("--disable-background-networking")));
    let kill = format!("kill -INT {}", run.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    Run::from(run.wait_with_output().unwrap()).exits(130);
    assert_nothing_is_left(&project);
}

#[test]
fn a_cancelled_call_ends_its_browser() {
    let (project, mut site) = (Project::new(), Site::start());
    let mut tools =
        Tools::start(marked(&project, "mcp --tools web").env("CASEWISE_WEB_TIMEOUT", "600"));
    let params = json!({ "name": "crawl_page", "arguments": { "url": site.url("endless") } });
    tools.send(json!({ "id": 7, "method": "tools/call", "params": params }));
    assert_eq!(site.log.next().unwrap().unwrap(), "endless");
    tools.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    assert_nothing_is_left(&project);
}

#[test]
fn a_missing_part_names_the_command_that_installs_it() {
    let (project, site) = (Project::new(), Site::start());
    project.write("page.json", pick(&site.url("again")).to_string());
    web(&project, "write page.json").exits(0);
    let refusal = |arguments: &str, settings: &[(&str, &str)]| {
        let mut command = command(&project, arguments);
        Run::from(command.envs(settings.iter().copied()).output().unwrap()).refusal()
    };
    let nowhere = project.path("").display().to_string();
    let no_python = [("CASEWISE_PYTHON", ""), ("VIRTUAL_ENV", ""), ("PATH", &nowhere)];
    assert!(refusal("web run", &no_python).contains("install Python 3.10"));

    let mut venv = Command::new(python());
    assert!(
        venv.args(["-m", "venv", "--without-pip"])
            .arg(project.path(".venv"))
            .status()
            .unwrap()
            .success()
    );
    let error = refusal("web run", &no_python);
    assert!(error.contains(".venv/bin/python -m pip install playwright pytest"), "{error}");

    let no_browser =
        [("CASEWISE_CHROMIUM", ""), ("PATH", &nowhere), ("PLAYWRIGHT_BROWSERS_PATH", &nowhere)];
    let error = refusal(&format!("web crawl {}", site.url("again")), &no_browser);
    assert!(
        error.contains("Chromium is not installed") && error.contains("-m playwright install"),
        "{error}"
    );
    assert!(refusal("web run --show-browser", &[]).contains("there is no display"));
}
