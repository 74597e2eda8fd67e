//! Vitest and Jest, with tsc and Prettier.

use casewise::{Format, Suite};
use serde_json::{Value, json};

use crate::project::{Project, repository, tool};
use crate::trial::{
    AGE, AWKWARD, EXTREMES, FINE_STEP, FIVE, NO_EXTRA_KEY, OWN_EXTRA_KEY, RESULTS, Report,
    SHIPPING, Trial, assert_none,
};

const SHIPPING_FEE: &str = r#"
export function shippingFee({ weight, zone, express }: { weight: number; zone: "home" | "eu"; express: boolean }) {
  if (weight < 1 || weight > 30) throw new RangeError("bad weight");
  if (zone !== "home" && zone !== "eu") throw new Error("bad zone");
  if (express && weight > 10) throw new Error("too heavy");
  return zone === "home" && weight <= 2 ? 0 : express ? 12 + weight * 1.1 : 4.9;
}"#;

/// Accepts just the inputs that the JSON format lists as valid.
const AWKWARD_SUBJECT: &str = r#"
const valid = (JSON.parse(CASES).cases as { valid: boolean; inputs: object }[]).filter((each) => each.valid);
export function test(inputs: object) {
  if (!valid.some((each) => JSON.stringify(each.inputs) === JSON.stringify(inputs))) throw new Error("unknown");
}"#;

const RESULTS_SUBJECT: &str = r#"
class Quote { tier = "gold"; get total() { return 5; } }
export function results({ kind, price, serial }: { kind: string; price: string; serial: bigint }) {
  if (price !== "0.1" || ![1n, 9007199254740993n].includes(serial)) throw new Error("wrong input");
  return {
    money: "0.30", big: 9007199254740993n, day: new Date("2024-02-29"), whole: { tier: "gold", total: 5n },
    part: new Quote(), list: [1, 0.1 + 0.2], nothing: null, no: false,
  }[kind];
}"#;

fn age(name: &str, target: Value, body: &str) -> Trial {
    let subject = format!("const fits = (age: number) => age >= 18 && age <= 120;\n{body}");
    Trial::new(name, AGE, target, &subject)
}

pub fn trials() -> Vec<Trial> {
    let shipping = Trial::new("shipping", SHIPPING, json!({}), SHIPPING_FEE);
    let bug = shipping.broken("bug", "weight < 1", "weight < 0", "");
    let cases = json!(crate::trial::generate(AWKWARD).emit(Format::Json).unwrap()).to_string();
    let awkward = AWKWARD_SUBJECT.replace("CASES", &cases);
    let results = Trial::new("results", RESULTS, json!({}), RESULTS_SUBJECT);
    let promise = age(
        "promise",
        json!({ "function": "default", "arguments": "positional", "error": "BadAge" }),
        "export class BadAge extends Error {}
         export default async (age: number) => { if (!fits(age)) throw new BadAge('bad age'); };",
    );
    let type_error = age(
        "type_error",
        json!({ "function": "rules.check", "error": "TypeError" }),
        "export const rules = { fits, check({ age }: { age: number }) {
           if (!this.fits(age)) throw new TypeError('bad age'); } };",
    );
    let predicate = age(
        "predicate",
        json!({ "rejects": false }),
        "export const age = (x: { age: number }) => fits(x.age);",
    );
    let nullable = age(
        "nullable",
        json!({ "rejects": null }),
        "export const age = (x: { age: number }) => (fits(x.age) ? 0 : null);",
    );
    let adapter = age(
        "adapter",
        json!({ "adapter": "MODULE:run" }),
        "export async function run(x: { age: number }, row: { id: string; valid: boolean }) {
           if (!row.id.startsWith('age_') || row.valid !== fits(x.age)) throw new Error('wrong case');
           return x.age > 17 && x.age < 121 ? { ok: true } : { ok: false, error: 'bad age' }; }",
    );
    let zod = Trial::new(
        "zod",
        &AGE.replacen('{', r#"{ "outcomes": [{ "contains": { "role": "user" } }],"#, 1),
        json!({ "function": "Person.safeParse", "rejects": { "field": "error" } }),
        "import { z } from 'zod';
         export const Person = z.object({
           age: z.number().min(18, 'bad age').max(120, 'bad age'), role: z.string().default('user') });",
    );
    let mut trials = vec![
        shipping.broken(
            "accepts_all",
            "throw new",
            "void new",
            "weight 31 is above the maximum 30",
        ),
        shipping.broken(
            "crashes",
            "throw new Error(\"bad zone\")",
            "(null as any).x",
            "name the class",
        ),
        shipping.broken(
            "missing",
            "shippingFee",
            "other",
            "] cannot be run: ./shipping_missing has no function shippingFee",
        ),
        shipping.knowing("fixed", "weight == 0 and zone != 'EU'", Some("known bug")),
        bug.knowing("known", "weight == 0 and zone != 'EU'", None),
        Trial::new("awkward", AWKWARD, json!({ "function": "test" }), &awkward),
        results.broken("money", "0.30", "0.3000001", "must return 0.3"),
        results.broken("big", "big: 9007199254740993n", "big: 9007199254740993", "must return"),
        results.broken("day", "02-29", "02-28", "must return"),
        results.broken("extra_key", "total: 5n", "total: 5n, more: 1", "must return"),
        results.broken("part", "return 5", "return 6", "must return"),
        results.broken("list", "0.2]", "0.2, 1]", "must return"),
        results.broken("nothing", "null", "undefined", "must return null"),
        results.broken("no", "false", "0", "must return false"),
        promise.broken("resolves", "throw new", "return new", "must be rejected"),
        age(
            "nothing",
            json!({}),
            "export function age(x: { age: number }) { if (!fits(x.age)) throw 0; }",
        )
        .broken("thrown", "throw 0", "throw undefined", "crashed with undefined"),
        promise.broken("other_class", "new BadAge", "new Error", "must throw BadAge"),
        type_error.broken("missing", "check(", "other(", "has no function rules.check"),
        predicate.broken("silent", "fits(x.age);", "fits(x.age) && undefined;", "no answer"),
        predicate.broken("zero", "fits(x.age);", "fits(x.age) && 0;", "gave 0, which is no answer"),
        nullable.broken("throws", ": null", ": JSON.parse('')", "JSON"),
        adapter.broken("wrong", "< 121", "< 122", "must be rejected"),
        adapter.broken("shapeless", "ok: false, ", "", "the adapter must return"),
        zod.broken("min", "min(18", "min(17", "must be rejected"),
        zod.broken("data", "'user'", "'admin'", "must return"),
        zod.broken("text", "bad age", "no", "must be rejected with"),
    ];
    trials.extend([results, promise, type_error, predicate, nullable, adapter, zod]);
    trials.extend(shipping.with_shipping_faults());
    trials.extend(trials_of_inputs());
    trials.extend(trials_of_errors());
    trials
}

fn trials_of_inputs() -> Vec<Trial> {
    let positional = || json!({ "arguments": "positional" });
    let extremes = Trial::new(
        "extremes",
        EXTREMES,
        positional(),
        "export function extremes(x: number, n: bigint) {
           if (Number.isNaN(x)) throw new Error('no number'); return { x, n }; }",
    );
    let fine_step = Trial::new(
        "fine_step",
        &FINE_STEP.replace("MAX", "1e15"),
        json!({ "arguments": "positional", "rejects": false }),
        "export const price = (x: number) => x >= 0.01 && x <= 1e15;",
    );
    let five =
        Trial::new("five", FIVE, json!({ "function": "f" }), "export const f = (_: object) => 1;");
    vec![
        extremes.broken("nan", "Number.isNaN(x)", "typeof x !== 'number'", "must be rejected"),
        extremes.broken("zero", "{ x, n }", "{ x: x + 0, n }", "must return"),
        extremes.broken("wide", "{ x, n }", "{ x, n: Number(n) }", "must return"),
        fine_step.broken("open", "x <= 1e15", "true", "must be rejected"),
        five.broken("inputs", "=> 1", "=> (null as any).x", "last: 9 }"),
        five.broken("spec", "=> 1", "=> (null as any).x", "spec: \"Five & more\""),
        Trial::new(
            "own_key",
            OWN_EXTRA_KEY,
            positional(),
            "export const second = (_: number, key = 'none') => key;",
        ),
        Trial::new(
            "no_key",
            NO_EXTRA_KEY,
            positional(),
            "export const age = (age: number) => age;",
        )
        .skipping(1),
        extremes,
        fine_step,
    ]
}

fn trials_of_errors() -> Vec<Trial> {
    let seats = Trial::new(
        "seats",
        r#"{ "name": "Seats", "columns": [{ "name": "count", "values": { "min": 0 } }] }"#,
        json!({ "arguments": "positional" }),
        "export function seats(n: number) { if (n < 0) throw new RangeError('few'); return new Array(n); }",
    );
    let link = Trial::new(
        "link",
        r#"{ "name": "Link", "columns": [{ "name": "to", "values": { "valid": ["a:b"], "invalid": ["b"] } }] }"#,
        json!({ "arguments": "positional", "error": "TypeError" }),
        "export const link = (to: string) => new URL(to);",
    );
    vec![seats.broken("unchecked", "n < 0", "false", "crashed with RangeError"), seats, link]
}

fn run(format: Format, arguments: &[&str]) {
    let project = Project::new(format.as_str());
    std::os::unix::fs::symlink(
        repository().join("node_modules"),
        project.root.join("node_modules"),
    )
    .unwrap();
    let jest = json!({ "transform": { "\\.ts$": "@swc/jest" } });
    project.write("package.json", &json!({ "jest": jest }).to_string());
    let emit = |trial: Trial| {
        let suite = trial.suite(format.as_str(), &format!("./{}", trial.name));
        project.write(&format!("{}.ts", trial.name), &trial.subject);
        project.write(&format!("{}.test.ts", trial.name), &suite.emit(format).unwrap());
        (trial, suite)
    };
    let trials: Vec<(Trial, Suite)> = trials().into_iter().map(emit).collect();

    let run =
        project.run(tool(format.as_str()), &[arguments, &["--outputFile=report.json"]].concat());
    assert!(project.root.join("report.json").exists(), "{}", run.stderr);
    let json: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_none(
        trials.iter().filter_map(|(trial, suite)| trial.judge(suite, &report(&json, trial))),
    );

    // Titles are whole, whatever the runner's own formatting makes of `%s` and `$1`.
    let (awkward, suite) = trials.iter().find(|(trial, _)| trial.name == "awkward").unwrap();
    let titles = report(&json, awkward).passed;
    let wanted = suite.cases().iter().map(|case| format!("{} [{}]", case.reason(), case.id()));
    assert_none(wanted.filter(|wanted| !titles.iter().any(|title| title.ends_with(wanted))));

    let sound = trials.iter().filter(|(trial, _)| trial.failure.is_none());
    let files: Vec<String> = sound.map(|(trial, _)| format!("{}.test.ts", trial.name)).collect();
    let options = json!({
        "strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2020", "module": "preserve",
        "noUnusedLocals": true, "noUnusedParameters": true, "noUncheckedIndexedAccess": true,
        "noPropertyAccessFromIndexSignature": true, "exactOptionalPropertyTypes": true,
    });
    project
        .write("tsconfig.json", &json!({ "compilerOptions": options, "files": files }).to_string());
    project.succeed(tool("tsc"), &[]);
    project.succeed(tool("prettier"), &["--check", "*.test.ts"]);
    project.succeed(tool("prettier"), &["--check", "--single-quote", "--use-tabs", "*.test.ts"]);
}

/// Vitest writes its JSON report as Jest does.
pub fn report(json: &Value, trial: &Trial) -> Report {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let is_own = |file: &&Value| text(&file["name"]).contains(&format!("/{}.test.", trial.name));
    let file = json["testResults"].as_array().unwrap().iter().find(is_own).unwrap();
    let mut report = Report::default();
    for test in file["assertionResults"].as_array().unwrap() {
        let title = text(&test["title"]);
        match test["status"].as_str() {
            Some("passed") => report.passed.push(title),
            Some("skipped" | "pending") => report.skipped.push(title),
            _ => report.failures.push(format!("{title}: {}", text(&test["failureMessages"][0]))),
        }
    }
    report.failures.extend(Some(text(&file["message"])).filter(|message| !message.is_empty()));
    report
}

#[test]
fn vitest_tells_right_subjects_from_wrong_ones() {
    run(Format::Vitest, &["run", "--root=.", "--no-isolate", "--maxWorkers=1", "--reporter=json"]);
}

#[test]
fn jest_tells_right_subjects_from_wrong_ones() {
    run(Format::Jest, &["--runInBand", "--json"]);
}
