//! Which tables `-o` replaces, and which it keeps.

use std::fs;
use std::time::SystemTime;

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
    // As after a checkout, the spec is the newer file.
    let file = fs::File::options().write(true).open(project.path(name)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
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
        let noted = table.replacen("above the maximum 9", "above the maximum 9 (ask the depot)", 1);
        for edited in [added, noted, table.replacen("999", "998", 1)] {
            assert_is_kept(&project, "fare.json", name, &without_checksum(&edited));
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
        let old = table.replace('\n', "\r\n");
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

#[test]
fn a_table_without_a_checksum_is_replaced_while_its_results_are_the_specs() {
    let project = project();
    for name in TABLES {
        project.run(&format!("generate fare.json -o {name} --force")).exits(0);
        let old = without_checksum(&project.read(name));
        project.write(name, &old);
        project.run(&format!("generate fare.json -o {name} --check")).exits(0);
        project.run(&format!("generate fare.json -o {name} --strength 3")).exits(0);
        let fuller = without_checksum(&project.read(name));
        project.write(name, fuller.replace("is the minimum", "is the least"));
        project.run(&format!("generate fare.json -o {name} --strength 1")).exits(0);

        // The smaller suite lacks most of these rows.
        for (at, _) in fuller.match_indices("999") {
            let edited = format!("{}998{}", &fuller[..at], &fuller[at + 3..]);
            assert_is_kept(&project, "fare.json --strength 1", name, &edited);
        }
        project.write("other.json", FARE.replace("111", "5"));
        assert_is_kept(&project, "other.json", name, &old);
    }
}

/// A spec without outcomes, in `size.json`.
fn write_size(project: &Project, max: u32) {
    let columns = json!([{ "name": "size", "values": { "min": 1, "max": max } }]);
    project.write("size.json", json!({ "name": "Size", "columns": columns }).to_string());
}

#[test]
fn a_worked_example_stays_the_users_in_a_written_table() {
    let project = project();
    for name in TABLES {
        write_size(&project, 20);
        project.write(name, "size,returns\n7,3.5\n");
        let extend = format!("size.json --extend {name}");
        project.run(&format!("generate {extend} -o {name}")).exits(0);
        let table = project.read(name);
        let outcomes = r#"{"outcomes": [{"formula": "size * 2"}],"#;
        project.write("size.json", project.read("size.json").replacen('{', outcomes, 1));
        for table in [table.clone(), table + "\n"] {
            project.write(name, &table);
            let message = project.run(&format!("generate {extend} -o {name}")).refusal();
            assert!(message.contains("returns 3.5, but the spec gives 14"), "{message}");
            assert_eq!(project.read(name), table);
        }
    }
}

#[test]
fn own_rows_are_labelled_anew_when_a_limit_moves() {
    let project = project();
    let extend = "size.json --extend t.csv";
    for added in ["", ",,6\n"] {
        project.write("t.csv", "size\n7\n");
        for (max, row) in [(20, ",false,21,"), (30, ",true,21,"), (10, ",false,21,")] {
            write_size(&project, max);
            project.run(&format!("generate {extend} -o t.csv")).exits(0);
            let table = project.read("t.csv");
            assert!(table.contains(row) && table.contains(",true,7,"), "{table}");
            project.write("t.csv", table + added);
        }
    }
    let table = project.read("t.csv");
    for (own, typed) in
        [(",true,7,", ",false,7,"), ("size is 7", "size is 7 (ask)"), ("size is 7", "ask first")]
    {
        assert_is_kept(&project, extend, "t.csv", &table.replace(own, typed));
    }
}

#[test]
fn a_result_that_is_no_number_among_numbers_is_named() {
    let project = project();
    write_size(&project, 20);
    let run = |cell: &str| {
        project.write("t.csv", format!("size,returns\n7,3.5\n8,{cell}\n"));
        project.run("generate size.json --extend t.csv -o t.csv")
    };
    for cell in ["#DIV/0!", "#N/A", "#NAME?", "#WERT!", "Err:502", "####"] {
        let message = run(cell).refusal();
        assert!(
            message.contains("spreadsheet's error") && message.contains("t.csv:3"),
            "{message}"
        );
    }
    for cell in ["n/a", "４２", "about 4", "#FFF"] {
        let message = run(cell).exits(0).stderr;
        assert!(message.contains("text among numbers") && message.contains("t.csv:3"), "{message}");
    }
    for (cell, written) in [("\"1,200\"", ",1200\n"), (r##""""#N/A""""##, "#N/A")] {
        let message = run(cell).exits(0).stderr;
        assert!(
            !message.contains("warning") && project.read("t.csv").contains(written),
            "{message}"
        );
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
    let fuller = project.run("generate m.txt -f tsv --strength 3").stdout;
    // All pairs are in these too, but no search gives them.
    let (most, _) = fuller.trim_end().rsplit_once('\n').unwrap();
    assert_is_kept(&project, "m.txt", "t.tsv", most);
    project.run("generate m.txt -o t.tsv --strength 3").exits(0);
    project.run("generate m.txt -o t.tsv").exits(0);
    project.run("generate m.txt -o t.tsv --seed 5").exits(0);
    project.write("m.txt", model.replace("b, c", "b, d, e"));
    assert_is_kept(&project, "m.txt", "t.tsv", &table);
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
