"""Casewise and Schemathesis on a FastAPI app with ten planted faults.

Usage: python benches/openapi_faults.py CASEWISE_BINARY, with requirements-test.txt and
schemathesis installed. Both tools read the correct app's document and test each faulty app.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

APP = Path(__file__).resolve().parent.parent / "spec-cli/tests/cli/openapi/shop.py"
# The checks that ask what Casewise asks. The others are about responses.
CHECKS = "not_a_server_error,negative_data_rejection,positive_data_acceptance"


def casewise(url):
    binary = os.environ["CASEWISE"]
    subprocess.run(
        [binary, "generate", "openapi.json", "-o", "test_shop.py"],
        check=True,
        capture_output=True,
    )
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "test_shop.py"]
    variables = {"CASEWISE_BASE_URL": url, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, check=False
    )


def schemathesis(*options):
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        "openapi.json",
        "--checks",
        CHECKS,
        "--seed",
        "1",
        "--generation-database",
        "none",
        *options,
    ]
    return lambda url: subprocess.run(
        [*command, "--url", url], capture_output=True, check=False
    )


TOOLS = {
    "Casewise": casewise,
    "Schemathesis, coverage phase": schemathesis("--phases", "coverage"),
    "Schemathesis, default phases": schemathesis(),
}


def requests_so_far(port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/requests")
        return int(connection.getresponse().read())


def measure(name, port, faults):
    def raises_alarm(app):
        run = TOOLS[name](f"http://127.0.0.1:{port}/{app}")
        assert run.returncode in (0, 1), run
        Path(f"{name} {app}.log").write_bytes(run.stdout)
        return run.returncode == 1

    before, start = requests_so_far(port), time.perf_counter()
    has_false_alarm = raises_alarm("correct")
    seconds, requests = time.perf_counter() - start, requests_so_far(port) - before
    print(
        f"{name}: {requests} requests and {seconds:.1f} s on the correct app",
        flush=True,
    )
    if has_false_alarm:
        print(
            "  It fails the correct app, so its failures on the others are not counted."
        )
        return
    missed = [fault for fault in faults if not raises_alarm(fault)]
    print(
        f"  {len(faults) - len(missed)} of {len(faults)} faults found; missed: {missed}",
        flush=True,
    )


def main():
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(APP.parent))
    from shop import FAULTS

    os.environ |= {
        "CASEWISE": str(Path(sys.argv[1]).resolve()),
        "NO_PROXY": "127.0.0.1",
    }
    os.chdir(tempfile.mkdtemp())
    print(f"Logs are in {Path.cwd()}")
    command = [sys.executable, APP, "openapi.json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        port = int(server.stdout.readline())
        for name in TOOLS:
            measure(name, port, FAULTS)


if __name__ == "__main__":
    main()
