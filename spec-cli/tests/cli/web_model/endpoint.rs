//! What is sent to the endpoint, and what comes of each kind of reply. No browser is needed.

use std::process::Command;

use serde_json::json;

use super::groq::{Groq, KEY, PLAIN_MODEL, completion, failure, plan, says};
use super::http::Reply;
use super::{finish, web, web_with};
use crate::project::{Project, Run};

const WRITE: &str = "write page.json search";

fn project() -> Project {
    let page = json!({
        "url": "http://localhost/", "title": "Shop",
        "inputs": [{ "type": "text", "name": "city", "id": "city", "xpath": "//input" }],
        "buttons": [{ "text": "Go", "type": "submit", "xpath": "//button" }],
    });
    let project = Project::new();
    project.write("page.json", page.to_string());
    project
}

fn good() -> String {
    plan("fill city Oslo; click go; expect_text - Results").to_string()
}

#[track_caller]
fn assert_written(project: &Project, command: &mut Command) {
    let run = finish(command).exits(0);
    let code = project.read(run.stdout.trim());
    assert!(
        code.contains("    steps.click(\"go\")\n    steps.expect_text(\"Results\")\n"),
        "{code}"
    );
    assert!(!code.contains(KEY) && !run.stderr.contains(KEY));
}

/// The message of a command that must fail, write nothing and keep the key to itself.
#[track_caller]
fn refusal(project: &Project, command: &mut Command) -> String {
    let message = finish(command.env("DEBUG", "1")).refusal();
    assert!(!message.contains(KEY) && !project.path("generated_tests").exists(), "{message}");
    message
}

#[test]
fn the_request_is_one_that_groq_takes() {
    let model = Groq::start([says(good())]);
    let project = project();
    assert_written(&project, &mut web_with(&model, &project, WRITE));
    let [request] = &model.requests()[..] else { panic!("not one request") };
    assert_eq!(request["model"], "openai/gpt-oss-120b");
    assert_eq!(request["temperature"], 0.3);
    assert_eq!(request["response_format"]["json_schema"]["strict"], true);
}

#[test]
fn with_no_model_an_instruction_is_an_error_that_gives_both_ways_on() {
    let project = project();
    let message = refusal(&project, &mut web(&project, WRITE));
    assert!(message.contains("GROQ_API_KEY") && message.contains("leave the instruction out"));
}

#[test]
fn settings_come_from_a_windows_env_file_and_flags_win() {
    let (model, project) = (Groq::start([says(good())]), project());
    let settings =
        format!("\u{feff}export CASEWISE_MODEL_KEY=\"{KEY}\"\r\nCASEWISE_MODEL='retired'\r\n");
    project.write(".env", settings);
    let write = format!("{WRITE} --model-url {}/", model.url);
    let message = refusal(&project, &mut web(&project, &write));
    assert!(message.contains("`retired` does not exist") && message.contains("CASEWISE_MODEL"));
    assert_written(&project, &mut web(&project, &format!("{write} --model openai/gpt-oss-20b")));
}

#[test]
fn a_local_endpoint_needs_no_key() {
    let model = Groq::with_key(None, [says(good())]);
    let project = project();
    assert_written(&project, web(&project, WRITE).env("CASEWISE_MODEL_URL", &model.url));
}

#[test]
fn groqs_key_is_not_sent_to_another_endpoint() {
    // This one refuses a request that has any key.
    let model = Groq::with_key(None, [says(good())]);
    let project = project();
    project.write(".env", format!("GROQ_API_KEY={KEY}"));
    let mut command = web(&project, &format!("{WRITE} --model-url {}", model.url));
    assert_written(&project, command.env("GROQ_API_KEY", KEY));
}

#[test]
fn a_model_without_schemas_is_asked_for_plain_json() {
    let model = Groq::start([says(format!("Here it is:\n```json\n{}\n```", good()))]);
    let project = project();
    assert_written(&project, web_with(&model, &project, WRITE).env("CASEWISE_MODEL", PLAIN_MODEL));
    assert_eq!(model.requests()[1]["response_format"], json!({ "type": "json_object" }));
}

#[test]
fn passing_faults_are_waited_out() {
    let limit =
        failure(429, "rate_limit_exceeded", "Rate limit reached").header("retry-after", "1");
    let busy = failure(498, "", "At capacity").header("retry-after", "0");
    let model = Groq::start([Reply::new(503, "<html>"), limit, busy, says(good())]);
    let project = project();
    assert_written(&project, &mut web_with(&model, &project, WRITE));
}

#[test]
fn a_faulty_reply_gets_one_chance_to_be_corrected() {
    let unfit = json!({ "error": { "code": "json_validate_failed", "failed_generation": "" } });
    for (reply, mistake) in [
        (says(plan("fill city Oslo; click go")), "no assertion"),
        (says(plan("fill town Oslo; expect_text - Results")), "no element \"town\""),
        (says("import os"), "no JSON"),
        (says(r#"{"steps": [{"action""#), "not valid JSON"),
        (says(""), "empty"),
        (completion(good(), "length"), "cut off"),
        (Reply::new(400, unfit), "does not fit"),
    ] {
        let model = Groq::start([reply.clone(), reply.clone(), reply, says(good())]);
        let project = project();
        let message = refusal(&project, &mut web_with(&model, &project, WRITE));
        assert!(message.contains(mistake), "{message}");
        assert_eq!(model.requests().len(), 2);
        assert!(model.requests()[1]["messages"][3]["content"].as_str().unwrap().contains(mistake));
        assert_written(&project, &mut web_with(&model, &project, WRITE));
    }
}

#[test]
fn each_lasting_fault_has_its_message() {
    let elsewhere = Groq::start([says(good())]);
    let moved =
        Reply::new(307, "").header("location", &format!("{}/chat/completions", elsewhere.url));
    let limit =
        |seconds| failure(429, "rate_limit_exceeded", "Slow").header("retry-after", seconds);
    for (reply, requests, expected) in [
        (
            failure(401, "invalid_api_key", &format!("Bad key {KEY}")),
            1,
            "key in CASEWISE_MODEL_KEY",
        ),
        (failure(400, "model_decommissioned", "Gone"), 1, "set CASEWISE_MODEL to"),
        (failure(413, "rate_limit_exceeded", "Request too large"), 1, "too large"),
        (limit("578"), 1, "try again in 578 s"),
        (limit("0"), 4, "rate limit"),
        (failure(500, "", "Oops").header("retry-after", "0"), 4, "answered 500: Oops"),
        (moved, 1, "redirects are not followed"),
        (Reply::new(200, "<html>"), 1, "not a chat completion"),
        (Reply::new(200, json!({ "choices": [] })), 1, "not a chat completion"),
        (says("x".repeat(2 << 20)), 1, "larger than 1 MiB"),
    ] {
        let (model, project) = (Groq::start(vec![reply; 9]), project());
        let message = refusal(&project, &mut web_with(&model, &project, WRITE));
        assert!(message.contains(expected), "{message}");
        assert_eq!(model.requests().len(), requests, "{message}");
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_reply_that_never_ends_times_out() {
    for reply in [Reply::Silence, Reply::Trickle] {
        let (model, project) = (Groq::start([reply]), project());
        let mut command = web_with(&model, &project, &format!("{WRITE} --model-timeout 1"));
        let message = refusal(&project, &mut command);
        assert!(message.contains("timed out after 1 s"), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn waiting_can_be_interrupted() {
    for reply in [Reply::Silence, failure(429, "", "Slow").header("retry-after", "59")] {
        let (model, project) = (Groq::start([reply]), project());
        let mut child = web_with(&model, &project, WRITE).spawn().unwrap();
        while model.requests().is_empty() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(run.stderr.contains("stopped while waiting"), "{run:?}");
    }
}
