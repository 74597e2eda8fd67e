//! pytest with syrupy.

use casewise::Format;
use serde_json::{Value, json};

use super::{aimed, assert_fails, assert_keeps_recorded, edited, generate, parcel, with};
use crate::project::{Project, Run, tool};

/// Its result has an address, a set of strings and a Windows line end, and it sorts its argument.
const PARCEL: &str = r#"
class Label:
    def __init__(self, tags):
        self._tags = set(tags)
def parcel(weight, tags):
    if weight < 1 or weight > 30:
        raise ValueError("bad weight")
    tags.sort()
    return {"fee": weight * 0.1 + 0.1, "label": Label(tags), "note": "sent\r\n", "seal": lambda: 0, "rate": float("nan")}
"#;

fn pytest(project: &Project, arguments: &[&str]) -> Run {
    let options = [
        "--rootdir=.",
        "--tb=line",
        "-p",
        "no:cacheprovider",
        "-p",
        "no:playwright",
        "-rfs",
        "-vv",
    ];
    project.run(tool("pytest"), &[&options[..], arguments].concat())
}

/// Writes a subject, and tests of it.
fn add(project: &Project, name: &str, subject: &str, spec: Value, mut target: Value) {
    project.write(&format!("{name}.py"), subject);
    if target.get("adapter").is_none() {
        target["module"] = name.into();
    }
    generate(project, &format!("test_{name}.py"), &aimed(spec, Format::Pytest, target));
}

/// The messages of one file's failures.
fn failures(run: &Run, name: &str) -> String {
    let own = format!("test_{name}.py");
    run.stdout.split("\nFAILED ").filter(|text| text.starts_with(&own)).collect()
}

fn assert_is_clean(project: &Project) {
    let stricter = "--extend-select=E4,E7,F,W,I,B,UP,SIM,PLE";
    let only_tests = "--config=include=['test_*.py']";
    project.succeed(tool("ruff"), &["check", "--isolated", only_tests, stricter]);
}

#[test]
fn a_snapshot_is_recorded_on_request_and_then_catches_each_change() {
    let project = Project::new("pytest-snapshots");
    let faults = [
        ("result", "+ 0.1", "+ 0.2"),
        ("private", "set(tags)", "set(tags[1:])"),
        ("line_end", r"\r\n", r"\n"),
        ("message", "bad weight", "no"),
        ("kind", "ValueError", "RuntimeError"),
        ("argument", "tags.sort()", "pass"),
    ];
    for name in faults.map(|(name, ..)| name).into_iter().chain(["parcel"]) {
        add(&project, name, PARCEL, parcel("snapshot"), json!({}));
    }
    let told = ["has no snapshot yet", "pytest --snapshot-update", "'tags': ['b', 'c', 'a']"];
    assert_fails(&pytest(&project, &["test_parcel.py"]), &told);
    assert!(!project.root.join("__snapshots__").exists());

    let run = pytest(&project, &["--snapshot-update"]);
    assert!(run.is_success && run.stdout.contains("21 snapshots generated"), "{}", run.stdout);
    faults.iter().for_each(|(name, from, to)| {
        project.write(&format!("{name}.py"), &edited(PARCEL, from, to))
    });
    let run = pytest(&project, &[]);
    assert_eq!(failures(&run, "parcel"), "");
    for (name, ..) in faults {
        assert!(
            failures(&run, name).contains("differs from its snapshot"),
            "{name}: {}",
            run.stdout
        );
    }
    assert!(failures(&run, "result").contains("weight is 2 ["), "{}", run.stdout);
    assert_keeps_recorded(&project, "test_parcel.py", parcel("snapshot"));
    assert_is_clean(&project);
}

#[test]
fn a_mistake_in_the_call_is_never_recorded() {
    let project = Project::new("pytest-miscalls");
    let wrapped =
        "def outer(f):\n    return lambda **all: f(**all)\n@outer\ndef parcel(weight): return 1";
    let mistakes = [
        ("few", "def parcel(weight): return 1", "cannot call parcel"),
        ("many", "def parcel(weight, tags, zone): return 1", "cannot call parcel"),
        ("wrapped", wrapped, "crashes in every other case too"),
        (
            "mixed",
            "def parcel(weight, tags): return weight + tags",
            "crashes in every other case too",
        ),
        ("late", "def parcel(weight, tags):\n    import nowhere", "No module named 'nowhere'"),
    ];
    for (name, subject, _) in mistakes {
        add(&project, name, subject, parcel("snapshot"), json!({}));
    }
    let run = pytest(&project, &["--snapshot-update", "-k", "as_recorded"]);
    for (name, _, text) in mistakes {
        assert_eq!(failures(&run, name).matches(text).count(), 3, "{name}: {}", run.stdout);
    }
    assert!(!project.root.join("__snapshots__").exists());

    // A crash in some cases is what the code does today.
    let subject = "def parcel(weight, tags): return tags[weight]";
    add(&project, "some", subject, parcel("snapshot"), json!({}));
    assert!(pytest(&project, &["--snapshot-update", "test_some.py::test_as_recorded"]).is_success);
    assert!(project.read("__snapshots__/test_some.ambr").contains("IndexError"));
}

#[test]
fn a_subject_must_agree_with_its_reference() {
    let project = Project::new("pytest-references");
    project.write("old.py", PARCEL);
    let target = json!({ "reference": "old:parcel" });
    let rewritten = edited(PARCEL, "weight * 0.1 + 0.1", "(weight + 1) / 10");
    let rewritten = edited(&rewritten, "ValueError", "RuntimeError");
    add(&project, "right", &rewritten, parcel("reference"), target.clone());
    let faults = [
        ("result", "+ 0.1", "+ 0.1001"),
        ("nan", r#"float("nan")"#, "0.0"),
        ("lenient", "weight < 1", "weight < 0"),
        ("strict", "weight > 30", "weight > 29"),
        ("crash", r#"raise ValueError("bad weight")"#, "tags[9]"),
        ("argument", "tags.sort()", "pass"),
    ];
    for (name, from, to) in faults {
        add(&project, name, &edited(PARCEL, from, to), parcel("reference"), target.clone());
    }
    let loose =
        with(parcel("reference"), "outcomes", json!([{ "reference": true, "tolerance": 0.001 }]));
    add(&project, "loose", &edited(PARCEL, "+ 0.1", "+ 0.1001"), loose, target.clone());
    add(&project, "alias", "from old import parcel", parcel("reference"), target.clone());
    let example = json!([{ "inputs": { "weight": 2 }, "returns": 5 }]);
    add(&project, "example", PARCEL, with(parcel("reference"), "include", example), target);
    let adapters = "import pytest\n@pytest.fixture\ndef new():\n    return lambda inputs, case: {'ok': case['valid'], 'value': 1}\n\
                    @pytest.fixture\ndef old():\n    return lambda inputs, case: {'ok': True, 'value': inputs['weight'] // 2}";
    let target = json!({ "adapter": "glue:new", "reference": "glue:old" });
    add(&project, "glue", adapters, parcel("reference"), target);

    let run = pytest(&project, &[]);
    assert_eq!(failures(&run, "right") + &failures(&run, "loose"), "");
    for (name, ..) in faults {
        assert!(
            failures(&run, name).contains("must agree with the reference"),
            "{name}: {}",
            run.stdout
        );
    }
    assert!(failures(&run, "alias").contains("the reference is the subject itself"));
    assert!(failures(&run, "example").contains("must return 5"));
    assert_eq!(failures(&run, "glue").matches("must agree").count(), 2, "{}", run.stdout);
    assert_is_clean(&project);
}

#[test]
fn a_parameter_gets_the_date_or_time_that_its_annotation_names() {
    let project = Project::new("pytest-dates");
    let spec = json!({
        "name": "Stay",
        "columns": [
            { "name": "day", "values": { "valid": ["2024-02-28"], "invalid": ["2024-02-30"] } },
            { "name": "at", "values": ["2024-02-28T09:30:00Z"], "nullable": true },
            { "name": "times", "values": [["09:30"]] },
            { "name": "text", "values": ["2024-02-28"] },
        ],
        "outcomes": [{ "returns": "2024-02-29" }],
    });
    let body = "    assert (at is None or at.tzinfo) and times[0].minute == 30 and text[:4] == '2024'\n    return day + day.resolution";
    let plain = "from datetime import *\nfrom typing import Optional\n\
                 def stay(day: date, at: Optional[datetime], times: list[time], text: 'str | date'):";
    let lazy = "from __future__ import annotations\n\
                def stay(day: datetime.date, at: datetime | None, times: Sequence[time], text: str):";
    let whole = "from datetime import *\nfrom typing import TypedDict\n\
                 class Stay(TypedDict):\n    day: date\n    at: 'datetime | None'\n    times: list[time]\n\
                 def stay(inputs: Stay): return apart(**inputs)\ndef apart(day, at, times, text):";
    for (name, head) in [("keyword", plain), ("positional", lazy), ("object", whole)] {
        let subject = format!("{head}\n{body}");
        add(&project, &format!("by_{name}"), &subject, spec.clone(), json!({ "arguments": name }));
    }
    let run = pytest(&project, &[]);
    assert!(run.is_success && run.stdout.contains("6 passed, 3 skipped"), "{}", run.stdout);
    assert_is_clean(&project);
}
