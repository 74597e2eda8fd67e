//! Which tables `-o` replaces, and which it keeps.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::mcp::Session;
use crate::project::Project;

const FARE: &str = r#"{"name": "Fare", "columns": [
    {"name": "stops", "type": "integer", "values": {"min": 1, "max": 9}},
    {"name": "class", "values": ["1", "second", ""]},
    {"name": "bike", "type": "boolean", "optional": true}],
    "outcomes": [{"formula": "stops * 111"}]}"#;

const TABLES: [&str; 4] = ["t.csv", "t.tsv", "t.md", "t.json"];

fn project() -> Project {
    let project = Project::new();
    project.write("fare.json", FARE);
    project
}

#[track_caller]
fn assert_is_kept(project: &Project, arguments: &str, name: &str, text: &str) {
    project.write(name, text);
    let message = project.run(&format!("generate {arguments} -o {name}")).refusal();
    assert!(message.contains("--force"), "{message}");
    assert_eq!(project.read(name), text);
}

/// The table as it is stored in projects from before checksums.
fn without_checksum(table: &str) -> String {
    let frames = [
        (" (Casewise checksum ", 1),
        ("\n<!-- Casewise checksum ", 5),
        (",\n  \"checksum\": \"", 1),
    ];
    let found = frames.iter().find_map(|(lead, end)| Some((table.find(lead)?, lead.len() + end)));
    let (start, length) = found.unwrap();
    [&table[..start], &table[start + length + 12..]].concat()
}

fn set_age(project: &Project, name: &str, hours: u64) {
    let file = fs::File::options().write(true).open(project.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
}

#[test]
fn hand_written_rows_need_force() {
    let project = project();
    for (name, text) in [
        ("t.csv", "stops,class\n4,second\n"),
        ("t.csv", "id,valid,stops,class,bike,reason\nfirst,true,4,second,true,mine\n"),
        ("t.csv", "call the depot"),
        ("t.tsv", "stops\n1\n"),
        ("t.md", "| stops |\n|---|\n| 4 |\n"),
        ("t.json", "[[4, 5]]"),
        ("t.json", r#"{"formatVersion": 1, "cases": [{"inputs": {"stops": 4}}]}"#),
    ] {
        assert_is_kept(&project, "fare.json", name, text);
        project.run(&format!("generate fare.json -o {name} --force")).exits(0);
    }
}

#[test]
fn an_edited_table_needs_force() {
    let project = project();
    for name in TABLES {
        project.run(&format!("generate fare.json -o {name}")).exits(0);
        let table = project.read(name);
        let row = table.lines().find(|line| line.contains("999")).unwrap();
        let added = table.replacen(row, &format!("{row}\n{}", row.replace('9', "4")), 1);
        for edited in [added, table.replacen("999", "998", 1)] {
            set_age(&project, "fare.json", 1);
            assert_is_kept(&project, "fare.json", name, &without_checksum(&edited));
            project.write("fare.json", FARE);
            assert_is_kept(&project, "fare.json", name, &edited);
        }
    }
}

#[test]
fn an_unedited_table_is_replaced_however_the_spec_changes() {
    let project = project();
    let changes = [
        FARE.replace("111", "5"),
        FARE.replace(r#""max": 9"#, r#""max": 4"#),
        FARE.replace(r#"["1", "second", ""]"#, "[1, 2]"),
        FARE.replace("stops", "a").replace("class", "b").replace("bike", "id"),
    ];
    for name in TABLES {
        project.write("fare.json", FARE);
        project.run(&format!("generate fare.json -o {name}")).exits(0);
        let table = project.read(name);
        for old in [table.replace('\n', "\r\n"), without_checksum(&table)] {
            project.write("fare.json", FARE);
            project.write(name, &old);
            project.run(&format!("generate fare.json -o {name} --check")).exits(0);
            for changed in &changes {
                project.write(name, &old);
                project.write("fare.json", changed);
                project.run(&format!("generate fare.json -o {name}")).exits(0);
                assert_ne!(project.read(name), old);
            }
        }
    }
}

#[test]
fn a_table_is_extended_in_place_and_stays_the_users() {
    let project = project();
    project.write(
        "fare.json",
        FARE.replace("outcomes", "description").replace(r#"[{"formula": "stops * 111"}]"#, r#""""#),
    );
    for (name, text) in [
        ("t.csv", "stops;class;returns\n4;second;4321\n"),
        ("t.md", "stops | class | returns\n--|--|--\n4 | second | 4321\n"),
        ("t.json", r#"[{"stops": 4, "class": "second", "returns": 4321}]"#),
    ] {
        project.write(name, text);
        for flags in ["", "--strength 3", "--strength 3 --check"] {
            project.run(&format!("generate fare.json --extend {name} -o {name} {flags}")).exits(0);
            assert!(project.read(name).contains("4321"), "{name}");
        }
        project.run(&format!("audit fare.json {name}")).exits(0);
        assert_is_kept(&project, "fare.json", name, &project.read(name));
    }
}

#[test]
fn a_row_that_is_added_to_a_generated_table_is_kept_in_place() {
    let project = project();
    project.run("generate fare.json -o t.csv").exits(0);
    project.write("t.csv", project.read("t.csv") + ",,4,second,true,,444\n");
    project.run("generate fare.json --extend t.csv -o t.csv").exits(0);
    assert!(project.read("t.csv").contains(",true,4,second,true,"));
}

#[test]
fn extending_in_place_refuses_to_lose_anything() {
    let project = project();
    let generated = project.run("generate fare.json -f csv").stdout;
    for (name, text) in [
        ("t.csv", "stops,class,owner\n4,second,depot\n"),
        ("t.csv", "stops,class,\n4,second,ask first\n"),
        ("t.csv", "Fares of May\nstops,class\n4,second\n"),
        ("t.csv", "stops,class\n# from a complaint\n4,second\n"),
        ("t.csv", "stops,class,reason\n4,second,from a complaint\n"),
        ("t.csv", "stops,class,valid\n4,second,no\n"),
        ("t.csv", &generated.replacen("999", "998", 1)),
        ("t.md", "stops | class\n--|--\n4 | second\n\nAsk first.\n"),
        ("t.json", "[{\"stops\": 4} // from a complaint\n]"),
        ("t.json", r#"{"cases": [{"stops": 4}], "owner": "depot"}"#),
    ] {
        assert_is_kept(&project, &format!("fare.json --extend {name}"), name, text);
    }
}

#[test]
fn the_tsv_of_a_pict_model_is_told_from_seed_rows() {
    let project = Project::new();
    let model = "OS: a, b, c\nCPU: x, y\nDisk: s, m, l\n";
    project.write("m.txt", model);
    assert_is_kept(&project, "m.txt", "seeds.tsv", "OS\tCPU\tDisk\na\tx\ts\nb\ty\tm\n");
    project.run("generate m.txt -o t.tsv").exits(0);
    let table = project.read("t.tsv");
    set_age(&project, "m.txt", 1);
    assert_is_kept(&project, "m.txt", "t.tsv", &format!("{table}c\ty\tl\n"));
    project.write("t.tsv", &table);
    project.run("generate m.txt -o t.tsv --seed 5").exits(0);
    project.write("m.txt", model.replace("b, c", "b, d, e") + "Net: on, off\n");
    project.run("generate m.txt -o t.tsv").exits(0);
    assert!(project.read("t.tsv").contains("Net"));
}

#[test]
fn a_read_only_file_or_lock_needs_force() {
    for name in ["t.csv", "fare.json.lock"] {
        let project = project();
        project.run("generate fare.json -o t.csv --lock").exits(0);
        let before = project.read(name);
        let mut permissions = project.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(project.path(name), permissions).unwrap();
        let message = project.run("generate fare.json -o t.csv --lock --strength 3").refusal();
        assert!(message.contains("is read-only"), "{message}");
        assert_eq!(project.read(name), before);
        project.run("generate fare.json -o t.csv --lock --strength 3 --force").exits(0);
        assert_ne!(project.read(name), before);
    }
}

#[test]
fn an_assistant_can_extend_a_table_but_not_replace_it() {
    let project = project();
    project.write("t.csv", "stops,class\n4,second\n");
    let mut session = Session::start(&project, "mcp");
    let mut fails = |arguments| {
        let call = json!({ "name": "generate-test-code", "arguments": arguments });
        session.ask("tools/call", call)["isError"] == true
    };
    assert!(fails(json!({ "path": "fare.json", "output": "t.csv" })));
    assert!(!fails(json!({ "path": "fare.json", "output": "t.csv", "extend": "t.csv" })));
    assert!(project.read("t.csv").contains(",true,4,second,"));
}
