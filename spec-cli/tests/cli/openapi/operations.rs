//! One operation, or all of them.

use serde_json::json;

use super::{PETS, pets};
use crate::mcp::Session;
use crate::project::{AGE, assert_has, uniform};

#[test]
fn an_operation_is_named_by_its_id_or_its_route() {
    let project = pets();
    let by_id = project.run("generate pets.yaml -f csv --operation createPet").exits(0).stdout;
    let mut by_route = project.command("generate pets.yaml -f csv --operation");
    assert_eq!(by_route.arg("post /pets").output().unwrap().stdout, by_id.as_bytes());
    project.write("cases.csv", by_id);
    project.run("audit pets.yaml cases.csv --operation createPet").exits(0);
    assert!(project.run("audit pets.yaml cases.csv").refusal().contains("name the `operation`"));
    let misspelt = project.run("convert pets.yaml --operation creatPet").refusal();
    assert!(misspelt.contains("did you mean `createPet`?"), "{misspelt}");
    assert!(project.run("convert age.json --operation a").refusal().contains("a single spec"));
}

#[test]
fn one_operation_is_explained_from_the_results_of_all() {
    let project = pets();
    let all = project.run("generate pets.yaml -f json").exits(0).json();
    let cases = all["cases"].as_array().unwrap();
    let result = |case: &serde_json::Value| {
        let [operation, id] = ["operation", "id"].map(|key| case[key].as_str().unwrap());
        let failure = if operation == "createPet" { "" } else { "<failure/>" };
        format!(r#"<testcase name="test_accepts[{operation}-{id}]">{failure}</testcase>"#)
    };
    let results: String = cases.iter().map(result).collect();
    project.write("junit.xml", format!("<testsuite>{results}</testsuite>"));
    let report = project.run("explain pets.yaml junit.xml --operation createPet --json").exits(0);
    let own = cases.iter().filter(|case| case["operation"] == "createPet").count();
    assert_eq!([&report.json()["passed"], &report.json()["failed"]], [own, 0]);
}

#[test]
fn one_operation_in_the_place_of_all_gets_a_warning() {
    let project = pets();
    let warns = |flags| {
        let run = project.run(&format!("generate pets.yaml -o test_pets.py {flags}"));
        run.exits(0).stderr.contains("held the tests of other operations")
    };
    let one = "--operation createPet";
    assert_eq!(["", "", one, one].map(warns), [false, false, true, false]);
}

#[test]
fn json_for_all_has_the_cases_of_each() {
    let project = pets();
    let all = project.run("generate pets.yaml -f json").exits(0);
    assert!(all.stderr.contains("`GET /health` takes no inputs"));
    let one = project.run("generate pets.yaml -f json --operation createPet");
    assert!(all.inputs().starts_with(&one.inputs()) && all.inputs().len() > one.inputs().len());
    assert_eq!(all.json()["cases"][0]["operation"], "createPet");
    assert_eq!(all.json()["operations"][0]["coverage"], one.json()["coverage"]);
    for _ in 0..2 {
        project.run("generate pets.yaml -o all.json").exits(0);
        assert_eq!(project.read("all.json"), all.stdout);
    }
}

#[test]
fn a_conversion_gives_the_same_tests() {
    let project = pets();
    for choice in ["", "--operation createPet"] {
        project.write(
            "spec.json",
            project.run(&format!("convert pets.yaml {choice}")).exits(0).stdout,
        );
        let original = project.run(&format!("generate pets.yaml -f pytest {choice}")).exits(0);
        assert_eq!(project.run("generate spec.json -f pytest").exits(0).stdout, original.stdout);
    }
}

#[test]
fn each_operation_has_a_file_and_a_lock() {
    let project = pets();
    assert!(project.run("generate pets.yaml").refusal().contains("a folder as the output"));
    project.run("generate pets.yaml -o tests --lock").exits(0);
    assert!(project.read("tests/get_pets_name.test.ts").contains("X-Mood"));
    assert!(project.read("pets.yaml.create_pet.lock").contains("weight"));
    project.run("generate pets.yaml -o tests --check").exits(0);
    project.write("pets.yaml", PETS.replace("maximum: 9", "maximum: 7"));
    let diff = project.run("generate pets.yaml -o tests --check").exits(1).stdout;
    assert!(diff.contains("get_pets_name.lock") && !diff.contains("create_pet"), "{diff}");

    let before = project.read("tests/get_pets_name.test.ts");
    project.write("tests/create_pet.test.ts", "// Mine.");
    assert!(project.run("generate pets.yaml -o tests").refusal().contains("--force"));
    assert_eq!(project.read("tests/get_pets_name.test.ts"), before);
    assert!(
        project.run("generate pets.yaml -f json -o pets.yaml").refusal().contains("is the spec")
    );
}

#[test]
fn an_operation_that_cannot_be_served_does_not_hide_the_others() {
    let project = pets();
    project.write("pets.yaml", PETS.replace("requestBodies/Pet", "requestBodies/Cat"));
    let run = project.run("generate pets.yaml -f json").exits(2);
    assert!(run.stderr.contains("left out 1 of 2 operations: `createPet`"), "{}", run.stderr);
    assert_eq!(run.json()["operations"][0]["name"], "GET /pets/{name}");

    let mut session = Session::new(&project);
    let mut call = |arguments| {
        let params = json!({ "name": "generate-test-code", "arguments": arguments });
        session.ask("tools/call", params)
    };
    let all = call(json!({ "path": "pets.yaml", "output": "test_pets.py" }));
    assert!(all.to_string().contains("`createPet` is left out"), "{all}");
    assert!(project.read("test_pets.py").contains("/pets/{name}"));
    assert_eq!(call(json!({ "path": "pets.yaml", "operation": "createPet" }))["isError"], true);
}

#[test]
fn tools_are_operations_with_files_of_their_own() {
    let project = pets();
    let schema = json!({ "type": "object", "properties": { "on": { "type": "boolean" } } });
    let tools = json!(["../a-b", "a_b"].map(|name| json!({ "name": name, "inputSchema": schema })));
    for list in [json!({ "result": { "tools": tools } }), json!({ "tools": tools }), tools] {
        let suite = project.pipe(list.to_string(), "generate - -f json --operation a_b").exits(0);
        assert_eq!(suite.json()["name"], "a_b");
        project.pipe(list.to_string(), "generate - -f csv -o out/").exits(0);
        assert_eq!(project.path("out").read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_skipped_operation_is_not_even_read() {
    let project = pets();
    project.write("pets.yaml", PETS.replace("requestBodies/Pet", "requestBodies/Cat"));
    for command in ["generate pets.yaml -f csv", "convert pets.yaml", "lock pets.yaml"] {
        let run = project.run(&format!("{command} --skip-operation createPet")).exits(0);
        // The others still say where their ids would come from.
        let output = (run.stdout + &run.stderr).replace(r#""operation": "createPet""#, "");
        assert!(!output.contains("createPet"), "{command}");
    }
    assert_eq!(project.names(), ["age.json", "pets.yaml", "pets.yaml.get_pets_name.lock"]);

    let refusal = |file: &str, ids: &[&str]| {
        let mut command = project.command(&format!("convert {file}"));
        command.args(ids.iter().flat_map(|id| ["--skip-operation", id]));
        crate::project::Run::from(command.output().unwrap()).refusal()
    };
    assert_has(&refusal("pets.yaml", &["creatPet"]), &["did you mean `createPet`?"]);
    assert_has(&refusal("pets.yaml", &["createPet", "get /pets/{name}"]), &["every operation"]);
    assert_has(&refusal("age.json", &["a"]), &["a single spec"]);
    assert_has(&refusal("pets.yaml --operation createPet", &["a"]), &["cannot be used with"]);
}

#[test]
fn an_assistant_skips_one_operation_or_a_list() {
    let project = pets();
    let mut session = Session::new(&project);
    let mut call = |tool, skipped| {
        session.call(tool, json!({ "path": "pets.yaml", "skip_operation": skipped })).to_string()
    };
    assert_has(&call("validate-spec", json!("createPet")), &["1 of 1 operations are valid"]);
    let code = call("generate-test-code", json!(["GET /pets/{name}"]));
    assert!(code.contains("weight") && !code.contains("X-Mood"), "{code}");
    assert_has(&call("validate-spec", json!(["creatPet"])), &["did you mean `createPet`?"]);
}

#[test]
fn a_hard_operation_is_left_out_and_the_rest_are_written() {
    let project = pets();
    let mut hard = uniform(40, 6);
    hard["strength"] = 4.into();
    project.write("both.json", format!("[{hard}, {AGE}]"));
    let run = project.run("generate both.json -f json --threads 1 --operation-seconds 2").exits(2);
    assert_has(&run.stderr, &["not done within 2 s", "left out 1 of 2 operations: `Uniform`"]);
    assert_eq!(run.inputs(), project.run("generate age.json -f json").inputs());
}

#[test]
fn a_cause_that_many_operations_share_gets_one_warning() {
    let long = |name| json!({ "name": name, "in": "query", "schema": { "maxLength": 5000 } });
    let item = json!({ "head": {}, "get": { "parameters": [long("q"), long("r")] } });
    let document = json!({ "openapi": "3.1.0", "paths": { "/a": item, "/b": item, "/c": item } });
    let report = pets().pipe(document.to_string(), "generate - -f json").exits(0).stderr;
    assert_eq!(report.matches("warning: ").count(), 2, "{report}");
    assert_has(&report, &["`query.q`, `query.r`", "the same goes for `GET /b`, `GET /c`"]);
    assert_has(&report, &["`HEAD /a`, `HEAD /b`, `HEAD /c` take no inputs"]);
}
