//! Vitest on TypeScript, and Jest on plain JavaScript.

use casewise::Format;
use serde_json::{Value, json};

use super::{aimed, assert_keeps_recorded, edited, generate, parcel, with};
use crate::project::{Project, repository, tool};

/// Its result has a private field, a set and a Windows line end, and it sorts its argument.
const PARCEL: &str = r#"
class Label { #size; constructor(size) { this.#size = size; } get size() { return this.#size; } }
function parcel({ weight, tags }) {
  if (weight < 1 || weight > 30) throw new RangeError("bad weight");
  tags.sort();
  return { fee: weight * 0.1 + 0.1, label: new Label(1), tags: new Set(tags), note: "\r\n", rate: NaN };
}"#;

struct Runner {
    project: Project,
    format: Format,
}

/// The tests of one run, each as its file, its title and any failure.
struct Results(Vec<(String, String, String)>);

impl Results {
    fn failures(&self, name: &str) -> String {
        let own = self.0.iter().filter(|(file, ..)| file.contains(&format!("/{name}.test.")));
        let own: Vec<&str> = own.map(|(.., failure)| failure.as_str()).collect();
        assert!(!own.is_empty(), "{name} has no tests");
        own.concat()
    }

    #[track_caller]
    fn assert_shows(&self, name: &str, text: &str) {
        assert!(self.failures(name).contains(text), "{name}: {:?}", self.failures(name));
    }
}

impl Runner {
    fn new(format: Format, topic: &str) -> Runner {
        let project = Project::new(&format!("{format}-{topic}"));
        let modules = project.root.join("node_modules");
        std::os::unix::fs::symlink(repository().join("node_modules"), modules).unwrap();
        project.write("package.json", r#"{ "jest": { "transform": {} } }"#);
        Runner { project, format }
    }

    fn file(&self, name: &str) -> String {
        format!("{name}.test.{}", if self.format == Format::Jest { "js" } else { "ts" })
    }

    fn write(&self, name: &str, subject: &str) {
        let export = if self.format == Format::Jest { "module.exports =" } else { "export" };
        self.project.write(&format!("{name}.js"), &format!("{subject}\n{export} {{ parcel }};"));
    }

    fn add(&self, name: &str, subject: &str, spec: Value, mut target: Value) {
        self.write(name, subject);
        if target.get("adapter").is_none() {
            target["module"] = format!("./{name}.js").into();
        }
        generate(&self.project, &self.file(name), &aimed(spec, self.format, target));
    }

    /// As on a developer's machine, where the runners would write a missing snapshot.
    fn run(&self, more: &[&str]) -> Results {
        let own: &[&str] = match self.format {
            Format::Jest => &["--runInBand", "--json", "--ci=false"],
            _ => &["run", "--root=.", "--no-isolate", "--maxWorkers=1", "--reporter=json"],
        };
        let runner = tool(self.format.as_str());
        let start = ["-u", "CI", runner.to_str().unwrap()];
        self.project.run("env", &[&start, own, &["--outputFile=report.json"], more].concat());
        let report: Value = serde_json::from_str(&self.project.read("report.json")).unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let files = report["testResults"].as_array().unwrap().iter();
        let tests = files.flat_map(|file| {
            let tests = file["assertionResults"].as_array().unwrap().iter();
            tests.map(|it| {
                (text(&file["name"]), text(&it["title"]), text(&it["failureMessages"][0]))
            })
        });
        Results(tests.collect())
    }

    fn assert_type_checks(&self, names: &[&str]) {
        if self.format == Format::Vitest {
            let files: Vec<String> = names.iter().map(|name| self.file(name)).collect();
            let options = json!({
                "strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2020", "module": "preserve",
                "allowJs": true, "noUnusedLocals": true, "noUnusedParameters": true,
                "noUncheckedIndexedAccess": true, "exactOptionalPropertyTypes": true,
            });
            let settings = json!({ "compilerOptions": options, "files": files });
            self.project.write("tsconfig.json", &settings.to_string());
            self.project.succeed(tool("tsc"), &[]);
            self.project.succeed(tool("prettier"), &["--check", "*.test.ts"]);
        }
    }
}

fn snapshots(format: Format) {
    let runner = Runner::new(format, "snapshots");
    runner.add("parcel", PARCEL, parcel("snapshot"), json!({}));
    let results = runner.run(&[]);
    for text in ["has no snapshot yet", " -u`", r#"tags: ["b", "c", "a"]"#, "weight is 2 ["] {
        results.assert_shows("parcel", text);
    }
    assert!(!runner.project.root.join("__snapshots__").exists());

    let faults = [
        ("result", "+ 0.1", "+ 0.2"),
        ("private", "Label(1)", "Label(2)"),
        ("line_end", r"\r\n", r"\n"),
        ("message", "bad weight", "no"),
        ("kind", "RangeError", "Error"),
        ("argument", "tags.sort();", "tags = [...tags].sort();"),
    ];
    faults.iter().for_each(|(name, ..)| runner.add(name, PARCEL, parcel("snapshot"), json!({})));
    let mistakes = [
        ("whole", "function parcel(weight) { return weight > 2; }", "object", "reads no field"),
        ("few", "function parcel(weight) { return weight; }", "positional", "the function takes 1"),
        ("many", "function parcel(a, b, c) { return a * c; }", "positional", "gets 2 of its 3"),
        ("types", "function parcel(a, b) { return a.trim() + b; }", "positional", "crashes"),
        ("nothing", "const parcel = undefined;", "object", "has no function parcel"),
    ];
    for (name, subject, arguments, _) in mistakes {
        runner.add(name, subject, parcel("snapshot"), json!({ "arguments": arguments }));
    }
    let adapter = "const parcel = ({ weight }, { valid }) => ({ ok: valid, value: weight });";
    runner.add("glue", adapter, parcel("snapshot"), json!({ "adapter": "./glue.js:parcel" }));
    let results = runner.run(&["-u"]);
    assert_eq!(results.failures("parcel") + &results.failures("glue"), "");
    for (name, .., text) in mistakes {
        results.assert_shows(name, text);
        let store = format!("__snapshots__/{}.snap", runner.file(name));
        assert!(!runner.project.root.join(store).exists(), "{name}");
    }

    faults.iter().for_each(|(name, from, to)| runner.write(name, &edited(PARCEL, from, to)));
    let results = runner.run(&[]);
    assert_eq!(results.failures("parcel") + &results.failures("glue"), "");
    faults.iter().for_each(|(name, ..)| results.assert_shows(name, "differs from its snapshot"));
    let spec = aimed(parcel("snapshot"), format, json!({ "module": "./parcel.js" }));
    let suite = generate(&runner.project, &runner.file("parcel"), &spec);
    for case in suite.cases().iter().filter(|case| case.is_valid()) {
        assert!(results.0.iter().any(|(_, title, _)| title == case.id()));
    }
    assert_keeps_recorded(&runner.project, &runner.file("parcel"), spec);
    runner.assert_type_checks(&["parcel", "glue"]);
}

fn references(format: Format) {
    let runner = Runner::new(format, "references");
    runner.write("old", PARCEL);
    let target = json!({ "reference": "./old.js:parcel" });
    let rewritten = edited(PARCEL, "weight * 0.1 + 0.1", "(weight + 1) / 10");
    let rewritten = edited(&rewritten, "new Set(tags)", "new Set([...tags].reverse())");
    runner.add(
        "right",
        &edited(&rewritten, "RangeError", "Error"),
        parcel("reference"),
        target.clone(),
    );
    let faults = [
        ("result", "+ 0.1", "+ 0.1001"),
        ("nan", "NaN", "0"),
        ("lenient", "weight < 1", "weight < 0"),
        ("strict", "weight > 30", "weight > 29"),
        ("crash", r#"throw new RangeError("bad weight")"#, "tags[9].trim()"),
        ("argument", "tags.sort();", ""),
    ];
    for (name, from, to) in faults {
        runner.add(name, &edited(PARCEL, from, to), parcel("reference"), target.clone());
    }
    let loose =
        with(parcel("reference"), "outcomes", json!([{ "reference": true, "tolerance": 0.001 }]));
    runner.add("loose", &edited(PARCEL, "+ 0.1", "+ 0.1001"), loose, target.clone());
    let known =
        with(parcel("reference"), "known", json!([{ "when": "weight == 30", "reason": "late" }]));
    runner.add("known", &edited(PARCEL, "weight > 30", "weight > 29"), known, target.clone());
    let example = json!([{ "inputs": { "weight": 2 }, "returns": 5 }]);
    runner.add("example", PARCEL, with(parcel("reference"), "include", example), target);
    runner.add("alias", PARCEL, parcel("reference"), json!({ "reference": "./alias:parcel" }));
    let carrier =
        "const parcel = ({ weight }) => (weight % 31 ? { data: weight } : { error: 'no' });";
    runner.write("old_carrier", &carrier.replace("'no'", "'never'"));
    let target = json!({ "rejects": { "field": "error" }, "reference": "./old_carrier.js:parcel" });
    runner.add("carrier", carrier, parcel("reference"), target);

    let results = runner.run(&[]);
    for name in ["right", "loose", "known", "carrier"] {
        assert_eq!(results.failures(name), "", "{name}");
    }
    faults
        .iter()
        .for_each(|(name, ..)| results.assert_shows(name, "must agree with the reference"));
    results.assert_shows("example", "must return 5");
    results.assert_shows("alias", "the reference is the subject itself");
    runner.assert_type_checks(&["right", "loose", "known", "example", "carrier"]);
}

#[test]
fn vitest_records_snapshots_on_request_and_no_mistaken_call() {
    snapshots(Format::Vitest);
}

#[test]
fn jest_records_snapshots_on_request_and_no_mistaken_call() {
    snapshots(Format::Jest);
}

#[test]
fn vitest_compares_a_subject_with_its_reference() {
    references(Format::Vitest);
}

#[test]
fn jest_compares_a_subject_with_its_reference() {
    references(Format::Jest);
}
