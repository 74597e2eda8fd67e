//! Flags reach the library, and each kind of text reaches its stream.

use std::io::Read;

use casewise::{Effort, Format, Negatives, Options, Spec, Strength};

use crate::project::{AGE, Project, Run, uniform};

fn from_library(spec: &str, options: &Options, format: Format) -> String {
    Spec::from_str(spec).unwrap().generate(options).unwrap().emit(format).unwrap()
}

#[test]
fn each_format_gives_the_librarys_bytes() {
    let project = Project::new();
    for &format in Format::ALL {
        let run = project.run(&format!("generate age.json -f {format}")).exits(0);
        assert_eq!(run.stdout, from_library(AGE, &Options::default(), format));
        assert!(run.stderr.starts_with("Age: 7 cases (5 valid, 2 invalid)"), "{run:?}");
        assert_eq!(run.stderr.lines().count(), 1);
    }
    let default = project.run("generate age.json").exits(0).stdout;
    assert_eq!(default, from_library(AGE, &Options::default(), Format::Vitest));
}

#[test]
fn each_flag_changes_the_cases_as_its_option_does() {
    let mut spec = uniform(5, 6);
    spec["columns"][0]["values"] = serde_json::json!({ "min": 1, "max": 9 });
    let spec = spec.to_string();
    let default = from_library(&spec, &Options::default(), Format::Json);
    for (flags, options) in [
        ("--strength 1", Options::default().strength(Strength::Of(1))),
        ("--negatives none", Options::default().negatives(Negatives::None)),
        ("--seed 7", Options::default().seed(7)),
        ("--effort fast", Options::default().effort(Effort::Fast)),
    ] {
        let line = format!("generate - -f json --threads 1 {flags}");
        let cases = Project::new().pipe(&spec, &line).exits(0).stdout;
        assert_eq!(cases, from_library(&spec, &options, Format::Json), "{flags}");
        assert_ne!(cases, default, "{flags}");
    }
}

#[test]
fn the_target_is_what_the_tests_import() {
    let run = Project::new().run("generate age.json -f pytest --target shop.people:check_age");
    let code = run.exits(0).stdout;
    assert!(code.contains("from shop.people import check_age"), "{code}");
}

#[test]
fn standard_input_may_be_utf_16() {
    let project = Project::new();
    let bytes: Vec<u8> =
        format!("\u{feff}{AGE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let piped = project.pipe(bytes, "generate - -f json -o -").exits(0);
    assert_eq!(piped.stdout, project.run("generate age.json -f json").stdout);
}

#[test]
fn too_much_standard_input_is_refused() {
    let message = Project::new().pipe(vec![b' '; 17 << 20], "generate -").refusal();
    assert!(message.contains("16 MiB"), "{message}");
}

#[test]
fn warnings_stay_off_standard_output() {
    let spec = r#"{"name": "Twice", "columns": [{"name": "a", "values": [1, 2, 1]}]}"#;
    for line in ["generate - -f json", "convert -"] {
        let run = Project::new().pipe(spec, line).exits(0);
        assert_eq!(run.json()["name"], "Twice");
        assert_eq!(run.stderr.matches("warning: 1 is listed twice").count(), 1, "{run:?}");
    }
}

#[test]
fn a_converted_model_gives_the_same_cases() {
    let project = Project::new();
    let model = "OS: Linux, Mac\nBrowser: Firefox, Safari, ~Lynx\n\
                 IF [OS] = \"Linux\" THEN [Browser] <> \"Safari\";\n";
    project.write("web.pict", model);
    let spec = project.run("convert web.pict").exits(0);
    assert_eq!(spec.json()["columns"][1]["name"], "Browser");
    assert_eq!(
        project.pipe(spec.stdout, "generate - -f json").exits(0).inputs(),
        project.run("generate web.pict -f json").exits(0).inputs()
    );
}

#[test]
fn only_debug_1_turns_the_log_on() {
    let project = Project::new();
    let run = |value| {
        Run::from(
            project.command("generate age.json -f json").env("DEBUG", value).output().unwrap(),
        )
    };
    let (logged, quiet) = (run("1"), run("express:*"));
    assert!(logged.stderr.contains("read the spec Age from age.json"), "{logged:?}");
    assert_eq!(quiet.stderr.lines().count(), 1);
    assert_eq!(logged.stdout, quiet.stdout);
}

#[test]
fn closed_pipes_are_no_failure() {
    let project = Project::new();
    for line in ["generate age.json -f json", "convert age.json", "schema"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(line);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
}

#[test]
fn a_reader_may_leave_early() {
    let project = Project::new();
    project.write("long.json", uniform(2, 40).to_string());
    let mut command = project.command("generate long.json -f json --strength all");
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(0);
    assert!(run.stderr.starts_with("Uniform: 1600 cases"), "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Project::new().command("generate age.json -f json").stdout(full).output();
    let message = Run::from(output.unwrap()).refusal();
    assert!(message.starts_with("error: cannot write to standard output"), "{message}");
}
