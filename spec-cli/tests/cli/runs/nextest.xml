<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="2" skipped="0" failures="1" errors="0" uuid="1bcfd0a9-d188-4593-924c-9efbd36e8791" timestamp="2026-12-25T14:52:19.842+00:00" time="0.035">
    <testsuite name="shop" tests="2" skipped="0" errors="0" failures="1">
        <testcase name="fees::adds" classname="shop" timestamp="2026-12-25T14:52:19.843+00:00" time="0.023"/>
        <testcase name="fees::compares" classname="shop" timestamp="2026-12-25T14:52:19.845+00:00" time="0.017">
            <failure message="thread &apos;fees::compares&apos; (20594) panicked at src/lib.rs:6:21" type="test failure with exit code 101">thread &apos;fees::compares&apos; (20594) panicked at src/lib.rs:6:21:
assertion `left == right` failed
  left: &quot;&lt;a&gt;&quot;
 right: &quot;b &amp; c&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T14:52:19.866+00:00" time="0.010" message="thread &apos;fees::compares&apos; (20596) panicked at src/lib.rs:6:21" type="test failure with exit code 101">thread &apos;fees::compares&apos; (20596) panicked at src/lib.rs:6:21:
assertion `left == right` failed
  left: &quot;&lt;a&gt;&quot;
 right: &quot;b &amp; c&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test fees::compares ... FAILED

failures:

failures:
    fees::compares

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;fees::compares&apos; (20596) panicked at src/lib.rs:6:21:
assertion `left == right` failed
  left: &quot;&lt;a&gt;&quot;
 right: &quot;b &amp; c&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test fees::compares ... FAILED

failures:

failures:
    fees::compares

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;fees::compares&apos; (20594) panicked at src/lib.rs:6:21:
assertion `left == right` failed
  left: &quot;&lt;a&gt;&quot;
 right: &quot;b &amp; c&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
</testsuites>
