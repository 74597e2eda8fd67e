//! Tests in plain JavaScript, which the runners must parse as such.

use casewise::output::Output;
use casewise::{Format, Spec, Suite};
use serde_json::{Value, json};

use crate::javascript::{report, trials};
use crate::project::{Project, repository, tool};
use crate::trial::{AGE, Trial, assert_none};

const CHECK: &str = "({ age }) => { if (age < 18 || age > 120) throw new Error('bad age'); }";

fn project(name: &str) -> Project {
    let project = Project::new(name);
    let modules = repository().join("node_modules");
    std::os::unix::fs::symlink(modules, project.root.join("node_modules")).unwrap();
    project
}

/// The format follows from the extension and the spec's one target.
fn write(project: &Project, trial: &Trial, format: Format, module: &str, file: &str) -> Suite {
    let spec = Spec::from_str(&trial.aimed_spec(format.as_str(), module)).unwrap();
    let suite = spec.generate(&Default::default()).unwrap();
    Output::new(&spec, Some(&project.root.join(file)), None).unwrap().write(&suite).unwrap();
    suite
}

fn judge(project: &Project, runs: &[(Trial, Suite)]) {
    let json: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_none(runs.iter().filter_map(|(trial, suite)| trial.judge(suite, &report(&json, trial))));
}

#[test]
fn vitest_judges_as_it_does_in_typescript() {
    let project = project("plain-vitest");
    let mut runs = Vec::new();
    for (trial, extension) in trials().into_iter().zip(["js", "mjs"].iter().cycle()) {
        let name = &trial.name;
        project.write(&format!("{name}.ts"), &trial.subject);
        let file = format!("{name}.test.{extension}");
        let suite = write(&project, &trial, Format::Vitest, &format!("./{name}"), &file);
        runs.push((trial, suite));
    }
    let run = ["run", "--root=.", "--no-isolate", "--maxWorkers=1", "--reporter=json"];
    project.run(tool("vitest"), &[&run[..], &["--outputFile=report.json"]].concat());
    judge(&project, &runs);
    project.succeed(tool("prettier"), &["--check", "*.test.*js"]);
}

#[test]
fn jest_needs_no_transform_in_either_kind_of_package() {
    let project = project("plain-jest");
    let jest = json!({ "transform": {}, "testRegex": "\\.test\\.[cm]?js$" });
    project.write("package.json", &json!({ "jest": jest }).to_string());
    project.write("modules/package.json", r#"{ "type": "module" }"#);
    let mut runs = Vec::new();
    for (folder, extension, function, export) in [
        (".", "js", "age", "exports.age ="),
        (".", "cjs", "default", "module.exports ="),
        (".", "mjs", "age", "export const age ="),
        ("modules", "js", "default", "export default"),
    ] {
        let target = json!({ "function": function });
        let right =
            Trial::new(&format!("age{}", runs.len()), AGE, target, &format!("{export} {CHECK};"));
        for trial in [right.broken("wrong", "120", "121", "must be rejected"), right] {
            let module = format!("./{}.{extension}", trial.name);
            project.write(&format!("{folder}/{module}"), &trial.subject);
            let file = format!("{folder}/{}.test.{extension}", trial.name);
            let suite = write(&project, &trial, Format::Jest, &module, &file);
            runs.push((trial, suite));
        }
    }
    let node = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js"];
    project
        .run("node", &[&node[..], &["--runInBand", "--json", "--outputFile=report.json"]].concat());
    judge(&project, &runs);
}
