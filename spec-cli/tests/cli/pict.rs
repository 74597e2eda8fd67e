//! `casewise pict`.

use serde_json::json;

use crate::project::Project;

fn project() -> Project {
    let project = Project::new();
    project.write("model.txt", "A: 1, 2, 3\nB: x, y, z\nC: p, q, r\nD: on, off\n");
    project
}

#[test]
fn it_prints_a_header_and_rows_and_nothing_else() {
    let project = project();
    let model = project.path("model.txt");
    let run = project.run(&format!("pict {}", model.display())).exits(0);
    assert_eq!(run.stderr, "");
    assert!(run.stdout.starts_with("A\tB\tC\tD\n"), "{}", run.stdout);
    assert_eq!(run.stdout, project.run("generate model.txt -f tsv").stdout);
}

#[test]
fn only_generate_guards_a_cell_that_a_spreadsheet_would_run() {
    let project = Project::new();
    project.write("flags.txt", "Flag: -O2, =2*3\n");
    assert_eq!(project.run("pict flags.txt").stdout, "Flag\n-O2\n=2*3\n");
    project.run("generate flags.txt -o flags.tsv").exits(0);
    assert_eq!(project.read("flags.tsv"), "Flag\n-O2\njson:\"=2*3\"\n");
    project.run("audit flags.txt flags.tsv").exits(0);
}

#[test]
fn the_strength_is_set_after_a_slash_or_a_dash_in_either_case() {
    let project = project();
    for (option, rows) in [("", 9), ("/o:1", 3), ("-O:4", 54), ("/o:max", 54)] {
        let run = project.run(&format!("pict model.txt {option}")).exits(0);
        assert_eq!(run.stdout.lines().count(), rows + 1, "{option}");
    }
}

#[test]
fn separators_prefix_and_letter_case_can_be_changed() {
    let project = project();
    project.write("odd.txt", "a: x,y\tX,Y\t!z\nA: 1+one\n[a] <> \"x,y\";");
    let run = project.run("pict odd.txt /d:tab /a:+ /n:! /c").exits(0);
    assert_eq!(run.stdout, "a\tA\nX,Y\t1\n!z\tone\n");
}

#[test]
fn seed_rows_are_kept_and_completed() {
    let project = project();
    project.write("seeds.tsv", "d\tA\tB\tC\r\noff\t3\tz\tp\r\noff\t3\tz\tq\r\n\t2\ty\ts\r\n");
    let run = project.run(&format!("pict model.txt /e:{}", project.path("seeds.tsv").display()));
    assert!(run.stdout.contains("3\tz\tp\toff\n") && run.stdout.contains("3\tz\tq\toff\n"));
    assert!(run.exits(0).stderr.contains("`s` is not one of the values of `C`"));
}

#[test]
fn a_random_run_can_be_repeated_from_its_seed() {
    let project = project();
    let run = project.run("pict model.txt /r").exits(0);
    let seed = run.stderr.strip_prefix("Used seed: ").unwrap().trim();
    assert_eq!(project.run(&format!("pict model.txt /r:{seed}")).stdout, run.stdout);
    let with_seed = |seed| project.run(&format!("pict model.txt /r:{seed}")).stdout;
    assert!((2..6).any(|seed| with_seed(seed) != with_seed(1)));
}

#[test]
fn statistics_and_json_replace_the_rows() {
    let project = project();
    let run = project.run("pict model.txt /s").exits(0);
    assert!(run.stdout.starts_with("Combinations:   45\nGenerated tests:9\nGeneration time:0:"));

    project.write("small.txt", "A: \"x\"\nB: 1, ~2");
    let row = |b| json!([{"key": "A", "value": "\"x\""}, {"key": "B", "value": b}]);
    assert_eq!(project.run("pict small.txt /f:json").json(), json!([row("1"), row("2")]));
}

#[test]
fn mistakes_end_with_code_2_and_say_what_to_write() {
    let project = project();
    for (arguments, hint) in [
        ("model.txt /x", "after the model come /o"),
        ("model.txt /tmp/other.txt", "after the model come /o"),
        ("model.txt /o:2 -O:3", "give /o only once"),
        ("model.txt /o:7", "/o:1 to /o:6, or /o:max"),
        ("model.txt /d:ab", "one character"),
        ("model.txt /c:1", "takes no value"),
        ("model.txt /f:xml", "/f:json"),
        ("model.txt /e:none.tsv", "cannot read none.tsv"),
        ("none.txt", "cannot read none.txt"),
    ] {
        let message = project.run(&format!("pict {arguments}")).refusal();
        assert!(message.contains(hint), "{arguments}: {message}");
    }
}

#[test]
fn a_value_that_the_model_no_longer_has_stops_only_the_other_commands() {
    let project = Project::new();
    project.write(
        "old.txt",
        "Tier: a, b\nZone: n, s\nIF [Tier] IN {\"a\", \"gone\"} THEN [Zone] = \"n\";",
    );
    let run = project.run("pict old.txt").exits(0);
    assert!(run.stderr.starts_with("warning: `gone` is not one of the values"), "{}", run.stderr);
    let mut rows: Vec<&str> = run.stdout.lines().skip(1).collect();
    rows.sort_unstable();
    assert_eq!(rows, ["a\tn", "b\tn", "b\ts"]);
    assert!(project.run("generate old.txt -f tsv").refusal().contains("error: `gone`"));
}
