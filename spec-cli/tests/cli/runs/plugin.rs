//! `pytest --mcp`, read back through the real memory server.

use std::fs;

use super::peer::{Peer, STORE, memory_script};
use super::pytest::Pytest;
use crate::project::Run;

const TWO_TESTS: &str = "def test_a(): pass\ndef test_b(): pass\n";
const WARNING: &str = "casewise: warning: this run was not fully recorded";

fn assert_records_every_ending(arguments: &str) {
    let pytest = Pytest::new(include_str!("every_ending.py"));
    assert_eq!(pytest.run(arguments).exits(1).stderr, "");
    let graph = pytest.graph();
    assert_eq!(
        graph.summary(),
        "status: finished, total_tests: 15, passed: 4, failed: 8, skipped: 3, exitstatus: 1"
    );
    assert_eq!(graph.tests().len(), 15);
    assert!(graph.observed("Env_Current", "python_version").unwrap().starts_with("3."));
    for name in graph.tests() {
        let outcome = graph.observed(name, "outcome").unwrap();
        assert!(name.contains(&format!("::test_{outcome}")), "{name}: {outcome}");
        assert_eq!(graph.observed(name, "error").is_some(), outcome == "failed", "{name}");
    }
    for (name, parts) in [
        ("test_failed", ["assert [1, 2] == [1, 3]", "test_it.py:"]),
        ("test_failed_setup", ["at setup", "no database"]),
        ("test_failed_teardown", ["at teardown", "still locked"]),
        ("test_failed_twice", ["ValueError: first", "still locked"]),
        ("test_failed_xpass", ["XPASS(strict)", "not yet"]),
        ("test_failed_subtest", ["in the subtest", "assert 1 != 1"]),
        ("Old::test_failed_subtest", ["number=", "1 == 1"]),
        ("test_failed_hugely", ["characters left out", "xtail"]),
    ] {
        let error = graph.observed(&format!("test_it.py::{name}"), "error").unwrap();
        assert!(parts.iter().all(|part| error.contains(part)), "{name}: {error}");
        assert!(!error.contains('\u{1b}'), "{name}: {error}");
    }
}

#[test]
fn every_ending_is_recorded() {
    assert_records_every_ending("--mcp -W error --color=yes");
}

#[test]
fn every_ending_is_recorded_with_xdist() {
    assert_records_every_ending("--mcp -n 2");
}

#[test]
fn nothing_is_recorded_unless_tests_run_with_the_flag() {
    let check = "import sys\ndef test_a(): assert 'casewise._recording' not in sys.modules\n";
    let pytest = Pytest::new(check);
    for arguments in ["", "--mcp --collect-only", "--mcp --fixtures"] {
        pytest.run(arguments).exits(0);
        assert!(!pytest.0.path(".casewise").exists(), "{arguments}");
    }
}

#[test]
fn a_module_that_cannot_be_collected_is_a_result() {
    let pytest = Pytest::new(TWO_TESTS);
    pytest.0.write("test_bad.py", "import nowhere\n");
    pytest.0.write("test_off.py", "import pytest\npytest.importorskip('nowhere')\n");
    pytest.run("--mcp").exits(2);
    let graph = pytest.graph();
    assert_eq!(
        graph.summary(),
        "status: finished, total_tests: 4, passed: 0, failed: 1, skipped: 1, exitstatus: 2"
    );
    assert!(graph.observed("test_bad.py", "error").unwrap().contains("No module named 'nowhere'"));
    assert_eq!(graph.observed("test_off.py", "outcome"), Some("skipped"));
}

#[test]
fn a_stop_at_the_first_failure_and_a_lone_surrogate_are_recorded() {
    let pytest = Pytest::new(&format!("def test_0(): raise OSError('é\\udc80')\n{TWO_TESTS}"));
    pytest.run("--mcp -x --no-summary").exits(1);
    let graph = pytest.graph();
    assert_eq!(graph.tests(), ["test_it.py::test_0"]);
    assert!(graph.observed("test_it.py::test_0", "error").unwrap().contains("OSError: é\\udc80"));
    assert_eq!(graph.observed("TestRun_Latest", "total_tests"), Some("3"));
}

#[test]
fn a_crashed_worker_fails_its_test() {
    let pytest = Pytest::new(&format!("import os\ndef test_0(): os._exit(3)\n{TWO_TESTS}"));
    pytest.run("--mcp -n 1").exits(1);
    let graph = pytest.graph();
    assert!(graph.observed("test_it.py::test_0", "error").unwrap().contains("crashed"));
    assert_eq!(graph.observed("TestRun_Latest", "passed"), Some("2"));
}

#[test]
fn only_the_last_attempt_at_a_test_counts() {
    let pytest = Pytest::new("runs = []\ndef test_a():\n runs.append(1)\n assert len(runs) == 2\n");
    // Reports as the plugins that repeat failed tests make them.
    let conftest = "\
from _pytest.runner import runtestprotocol
def pytest_runtest_protocol(item, nextitem):
    for report in runtestprotocol(item, nextitem=nextitem, log=False)[:2]:
        report.outcome = 'rerun' if report.failed else report.outcome
        item.ihook.pytest_runtest_logreport(report=report)
def pytest_report_teststatus(report):
    return ('rerun', 'R', 'RERUN') if report.outcome == 'rerun' else None
";
    pytest.0.write("conftest.py", conftest);
    pytest.run("--mcp").exits(0);
    let graph = pytest.graph();
    assert_eq!(graph.observed("test_it.py::test_a", "outcome"), Some("passed"));
    assert_eq!(graph.observed("test_it.py::test_a", "error"), None);
}

#[cfg(unix)]
#[test]
fn a_signal_to_the_process_group_leaves_what_had_finished() {
    use std::os::unix::process::CommandExt;
    use std::time::{Duration, Instant};

    for (signal, summary) in [
        (
            "INT",
            "status: finished, total_tests: 3, passed: 2, failed: 0, skipped: 0, exitstatus: 2",
        ),
        ("KILL", "status: running"),
    ] {
        let pytest = Pytest::new(&format!(
            "import os, signal, time\n{TWO_TESTS}def test_c():\n \
             signal.signal(signal.SIGINT, signal.default_int_handler)\n \
             os.killpg(0, signal.SIG{signal})\n time.sleep(60)\n"
        ));
        pytest.command("--mcp").process_group(0).output().unwrap();
        // The recorder outlives a pytest that is killed.
        let start = Instant::now();
        while !pytest.0.run("runs show").stdout.contains("2 passed") {
            assert!(start.elapsed() < Duration::from_secs(60), "{signal}");
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_eq!(pytest.graph().summary(), summary);
    }
}

#[test]
fn a_failure_to_record_warns_and_the_tests_result_stands() {
    let pytest = Pytest::new(TWO_TESTS);
    pytest.0.write("bad.jsonl", "{}\noops");
    let mut no_binary = pytest.command("--mcp -W error");
    for (run, why) in [
        (pytest.run("--mcp -W error --mcp-store=bad.jsonl"), "bad.jsonl:2:"),
        (no_binary.env("CASEWISE", "nowhere").output().unwrap().into(), "CASEWISE is 'nowhere'"),
    ] {
        let run = run.exits(0);
        assert!(run.stdout.contains("2 passed"), "{run:?}");
        assert!(run.stderr.starts_with(WARNING) && run.stderr.contains(why), "{run:?}");
    }
    assert_eq!(pytest.0.read("bad.jsonl"), "{}\noops");
}

#[test]
fn a_run_that_a_later_one_replaces_is_told() {
    let pytest = Pytest::new(
        "import os, subprocess, time
def test_a():
    while not os.path.exists('.casewise/runs.jsonl'): time.sleep(0.01)
    subprocess.run([os.environ['CASEWISE'], 'runs', 'import', 'later.xml'], check=True)
",
    );
    pytest.0.write("later.xml", "<testsuite><testcase name='later'/></testsuite>");
    let message = pytest.run("--mcp").exits(0).stderr;
    assert!(message.starts_with(WARNING) && message.contains("a later session"), "{message}");
    assert_eq!(pytest.graph().tests(), ["later"]);
}

#[test]
fn the_store_is_in_the_rootdir_unless_another_is_chosen() {
    let pytest = Pytest::new(TWO_TESTS);
    fs::create_dir(pytest.0.path("sub")).unwrap();
    let records_in = |file: &str, variable: &str| {
        let mut command = pytest.command("--mcp ../test_it.py");
        command.current_dir(pytest.0.path("sub")).env("CASEWISE_STORE", variable);
        Run::from(command.output().unwrap()).exits(0);
        assert!(pytest.0.read(file).contains("passed: 2"), "{file}");
    };
    records_in(STORE, "");
    pytest.0.write("pytest.ini", "[pytest]\nmcp_store = out/ini.jsonl\n");
    records_in("out/ini.jsonl", "");
    records_in("sub/variable.jsonl", "variable.jsonl");
}

#[test]
fn a_run_goes_through_a_memory_server() {
    let pytest = Pytest::new(TWO_TESTS);
    let mut command = pytest.command("--mcp");
    command.arg(format!("--mcp-memory-server=node '{}'", memory_script().display()));
    let run = Run::from(command.env("MEMORY_FILE_PATH", "served.jsonl").output().unwrap());
    assert_eq!(run.exits(0).stderr, "");
    let graph = Peer::memory(&pytest.0.path("served.jsonl")).graph();
    assert_eq!(graph.tests(), ["test_it.py::test_a", "test_it.py::test_b"]);
    assert_eq!(graph.observed("TestRun_Latest", "status"), Some("finished"));
    assert!(!pytest.0.path(STORE).exists());
}
