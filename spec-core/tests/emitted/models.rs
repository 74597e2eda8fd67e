//! Schemas exported by Zod and Pydantic give tests that pass on their own models, and that fail
//! once any limit is moved by one.

use casewise::{Effort, Format, Options, Spec, Suite};
use serde_json::Value;

use crate::project::{Project, repository, tool};
use crate::trial::assert_none;

const ZOD: &str = include_str!("fixtures/models.mjs");
const PYDANTIC: &str = include_str!("fixtures/models.py");

const ZOD_EXPORT: &str = r#"
import { z } from "zod";
import * as models from "./models.mjs";
const schemas = Object.entries(models).map(([name, model]) => [name, z.toJSONSchema(model, { io: "input" })]);
console.log(JSON.stringify(schemas.map(([name, schema]) => [name, JSON.stringify(schema)])));
"#;

const PYDANTIC_EXPORT: &str = r#"
import json, models
names = ["SignUp", "Order", "Formats", "Price", "Scores"]
print(json.dumps([[name, json.dumps(getattr(models, name).model_json_schema())] for name in names]))
"#;

/// One test file: a model's suite, aimed at a module of models.
struct Trial {
    module: String,
    source: String,
    model: usize,
    method: &'static str,
    /// The line with the limit that was moved.
    moved: Option<String>,
}

fn suites(exported: &str) -> Vec<(String, Suite)> {
    let schemas: Vec<(String, String)> = serde_json::from_str(exported).unwrap();
    let options = Options::default().effort(Effort::Fast);
    let suite = |schema: &str| Spec::from_str(schema).unwrap().generate(&options).unwrap();
    schemas.into_iter().map(|(name, schema)| (name, suite(&schema))).collect()
}

/// Each method on the models as they are, then each number in them moved up and down. A number
/// belongs to the first exported model that ends after it.
fn trials(source: &str, models: &[(String, Suite)], methods: [&'static str; 2]) -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut add = |source: String, model, method, moved| {
        trials.push(Trial { module: format!("m{}", trials.len()), source, model, method, moved });
    };
    for model in 0..models.len() {
        methods.into_iter().for_each(|method| add(source.into(), model, method, None));
    }
    let end = |model: &usize| {
        let start = source.find(&format!(" {}", models[*model].0)).unwrap();
        source[start..].find("\n\n").map_or(source.len(), |length| start + length)
    };
    for (at, _) in source.match_indices(['(', '=', '{']) {
        let (before, rest) = source.split_at(at + 1);
        let after = rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
        let Ok(limit) = rest[..rest.len() - after.len()].parse::<i64>() else { continue };
        let model = (0..models.len()).filter(|model| end(model) > at).min_by_key(end).unwrap();
        for (moved, method) in [limit - 1, limit + 1].into_iter().zip(methods) {
            let line = format!("{}{moved}", before.lines().last().unwrap());
            add(format!("{before}{moved}{after}"), model, method, Some(line));
        }
    }
    assert!(trials.len() > 50, "the limits were not found");
    trials
}

impl Trial {
    fn emit(&self, models: &[(String, Suite)], module: &str, format: Format) -> String {
        let (name, suite) = &models[self.model];
        let target = format!("{module}:{name}{}", self.method);
        suite.clone().with_target(&target).unwrap().emit(format).unwrap()
    }

    /// A model that cannot be loaded runs no test, so it does not pass for one that was caught.
    fn judge(&self, models: &[(String, Suite)], passed: usize, failed: usize) -> Option<String> {
        let (name, suite) = &models[self.model];
        let is_right =
            passed + failed == suite.cases().len() && (failed > 0) == self.moved.is_some();
        let Trial { module, method, moved, .. } = self;
        (!is_right).then(|| {
            format!("{module}:{name}{method} with {moved:?}: {passed} passed, {failed} failed")
        })
    }
}

#[test]
fn zod_models_pass_their_tests_until_a_limit_moves() {
    let project = Project::new("zod");
    let modules = repository().join("node_modules");
    std::os::unix::fs::symlink(modules, project.root.join("node_modules")).unwrap();
    project.write("models.mjs", ZOD);
    let models = suites(&project.succeed("node", &["--input-type=module", "-e", ZOD_EXPORT]));
    let trials = trials(ZOD, &models, [".parse", ".safeParse"]);
    for trial in &trials {
        let file = format!("./{}.ts", trial.module);
        project.write(&file, &trial.source);
        let tests = trial.emit(&models, &file, Format::Vitest);
        project.write(&format!("{}.test.ts", trial.module), &tests);
    }

    let report = ["--reporter=json", "--outputFile=report.json"];
    let run = ["run", "--root=.", "--no-isolate", "--maxWorkers=1"];
    project.run(tool("vitest"), &[&run[..], &report].concat());
    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_none(trials.iter().filter_map(|trial| {
        let name = format!("/{}.test.ts", trial.module);
        let mut files = report["testResults"].as_array().unwrap().iter();
        let file = files.find(|file| file["name"].as_str().unwrap().ends_with(&name)).unwrap();
        let tests = file["assertionResults"].as_array().unwrap();
        let count = |status: &str| tests.iter().filter(|test| test["status"] == status).count();
        trial.judge(&models, count("passed"), count("failed"))
    }));
}

#[test]
fn pydantic_models_pass_their_tests_until_a_limit_moves() {
    let project = Project::new("pydantic");
    project.write("models.py", PYDANTIC);
    project.write("pytest.ini", "[pytest]\n");
    let models = suites(&project.succeed(tool("python"), &["-c", PYDANTIC_EXPORT]));
    let trials = trials(PYDANTIC, &models, ["", ".model_validate"]);
    for trial in &trials {
        project.write(&format!("{}.py", trial.module), &trial.source);
        let tests = trial.emit(&models, &trial.module, Format::Pytest);
        project.write(&format!("test_{}.py", trial.module), &tests);
    }

    let options = ["-q", "-rpf", "--tb=no", "--assert=plain", "--continue-on-collection-errors"];
    let report = project.run(tool("pytest"), &options).stdout;
    assert_none(trials.iter().filter_map(|trial| {
        let count =
            |status| report.matches(&format!("{status} test_{}.py::", trial.module)).count();
        trial.judge(&models, count("PASSED"), count("FAILED"))
    }));
}

#[test]
fn a_stored_spec_without_the_mark_keeps_its_extra_key() {
    let schema = r#"{ "properties": { "age": { "const": 18 } }, "additionalProperties": false }"#;
    let converted = Spec::from_str(schema).unwrap().to_json().unwrap();
    let unmarked = converted.replace(r#""extra": true,"#, "");
    assert_ne!(unmarked, converted);
    let tests = |spec: &str| crate::trial::generate(spec).emit(Format::Pytest).unwrap();
    assert_eq!(tests(&unmarked), tests(&converted));
    assert!(tests(&unmarked).contains(r#""adds": "extraKey""#));
}

#[test]
fn an_extra_key_is_no_positional_argument() {
    let schema = r#"{ "properties": { "age": { "minimum": 18 } }, "additionalProperties": false }"#;
    let converted = Spec::from_str(schema).unwrap().to_json().unwrap();
    let positional = r#"{ "arguments": "positional" }"#;
    let targets = format!(r#"{{ "targets": {{ "vitest": {positional}, "pytest": {positional} }},"#);
    let suite = crate::trial::generate(&converted.replacen('{', &targets, 1));
    assert!(suite.emit(Format::Json).unwrap().contains("extraKey"));
    for format in [Format::Vitest, Format::Pytest] {
        let tests = suite.emit(format).unwrap();
        assert!(!tests.contains("\"extraKey\"") && !tests.contains("extraKey:"), "{tests}");
        assert!(tests.contains("no argument takes an extra key"), "{tests}");
    }
    let tests = suite.emit(Format::Rust).unwrap();
    assert!(tests.contains("#[ignore") && !tests.contains("&[\"extraKey\"]"), "{tests}");
}

#[test]
fn a_python_signature_rejects_an_extra_key() {
    let project = Project::new("keywords");
    let schema = r#"{ "properties": { "age": { "const": 18 } }, "additionalProperties": false }"#;
    let suite = crate::trial::generate(schema).with_target("ages:check").unwrap();
    project.write("ages.py", "def check(age=18):\n    assert age == 18\n");
    project.write("test_ages.py", &suite.emit(Format::Pytest).unwrap());
    let report = project.succeed(tool("pytest"), &["-v", "--rootdir=."]);
    assert!(report.contains("test_rejects[extra_key"), "{report}");
}
