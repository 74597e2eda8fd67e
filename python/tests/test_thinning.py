"""`@pytest.mark.pairwise` and `--pairwise`."""

import itertools

import pytest

STACK = """
    import pytest
    {}
    @pytest.mark.parametrize("a", ["a0", "a1", "a2"])
    @pytest.mark.parametrize("b", ["b0", "b1", "b2"])
    @pytest.mark.parametrize("c", ["c0", "c1", "c2"])
    @pytest.mark.parametrize("d", ["d0", "d1", "d2"])
    def test_it(a, b, c, d): assert b != "b1"
"""

EVERY_SOURCE = """
    import pytest
    pytestmark = pytest.mark.parametrize("m", [0, 1], ids=["m0", "m1"])
    set_up = []

    def pytest_generate_tests(metafunc):
        metafunc.parametrize("h", [0, 1, 2], ids=lambda n: f"h{n}")

    @pytest.fixture(params=["f0", "f1", "f2"], scope="module")
    def fixed(request):
        assert request.param not in set_up
        set_up.append(request.param)
        return request.param

    @pytest.fixture
    def doubled(request): return request.param * 2

    @pytest.mark.parametrize("c", ["c0", pytest.param("c1", marks=pytest.mark.slow)])
    class TestIt:
        @pytest.mark.parametrize("x,y", [(0, 0), (1, 1)], ids=["p0", "p1"])
        @pytest.mark.parametrize("doubled", ["i0", "i1"], indirect=True)
        def test_it(self, m, h, fixed, c, x, y, doubled, request):
            ids = set(request.node.callspec.id.split("-"))
            assert ids == {f"m{m}", f"h{h}", fixed, c, f"p{x}", doubled[:2]}
            assert x == y and len(doubled) == 4
            assert bool(request.node.get_closest_marker("slow")) == (c == "c1")
"""


def collected(result):
    """Each test, as the ids of its values."""
    lines = [line for line in result.outlines if line.startswith("test_it.py::")]
    return [
        tuple(line.partition("[")[2][:-1].split("-")) for line in lines if "[" in line
    ]


def combinations(rows, strength=2):
    return {part for row in rows for part in itertools.combinations(row, strength)}


@pytest.mark.parametrize(
    ("mark", "flags", "count"),
    [
        ("", "", 81),
        ("", "--pairwise-strength=2", 81),
        ("", "--pairwise", 9),
        ("", "--pairwise --pairwise-strength=3", 27),
        ("@pytest.mark.pairwise", "", 9),
        ("pytestmark = pytest.mark.pairwise(1)", "", 3),
        ("@pytest.mark.pairwise(strength=3)", "--pairwise", 27),
        ("@pytest.mark.pairwise(strength=3)", "--pairwise-strength=2", 9),
        ("@pytest.mark.pairwise", "--pairwise-strength=all", 81),
        ("@pytest.mark.pairwise(strength='all')", "--pairwise", 81),
    ],
)
def test_marks_and_flags_set_the_strength(run, mark, flags, count):
    result = run(STACK.format(mark), "--co", "-q", "--strict-markers", *flags.split())
    assert len(collected(result)) == count
    assert (f"left out {81 - count} tests" in result.stdout.str()) == (count < 81)


def test_every_source_of_parameters_is_a_column(run):
    whole = collected(run(EVERY_SOURCE, "--co", "-q"))
    thinned = collected(run(EVERY_SOURCE, "--co", "-q", "--pairwise"))
    assert len(whole) == 144 and len(thinned) < 12 and set(thinned) < set(whole)
    assert combinations(thinned) == combinations(whole)
    run(EVERY_SOURCE, "--pairwise").assert_outcomes(passed=len(thinned))


def test_a_marked_value_covers_no_pair_for_the_others(run):
    source = """
        from pytest import mark, param
        @mark.pairwise
        @mark.parametrize("a", ["a0", "a1", param("skip", marks=mark.skip)])
        @mark.parametrize("b", ["b0", "b1", param("xfail", marks=mark.xfail)])
        @mark.parametrize("c", ["c0", param("c1", marks=mark.skipif(False, reason=""))])
        @mark.parametrize("d", ["d0", "d1", param("maybe", marks=mark.skipif("True"))])
        def test_it(a, b, c, d): pass
    """
    rows = collected(run(source, "--co", "-q"))
    plain = [row for row in rows if not {"skip", "xfail", "maybe"} & set(row)]
    product = itertools.product(*([f"{n}0", f"{n}1"] for n in "dcba"))
    assert combinations(plain) == combinations(product) and len(plain) < 8
    expected = {v for row in rows if "xfail" in row for v in row}
    assert expected == {"xfail", "a0", "a1", "c0", "c1", "d0", "d1"}
    assert any("skip" in row for row in rows)


def test_odd_stacks_stay_as_they_are(run):
    source = """
        from pytest import mark
        def test_plain(): pass
        @mark.parametrize("a", [1, 1, "1"])
        @mark.parametrize("b", [1, 2])
        @mark.parametrize("c", [1])
        def test_two_columns(a, b, c): pass
        @mark.parametrize("a", [])
        @mark.parametrize("b", [1, 2])
        def test_empty(a, b): pass
    """
    assert collected(run(source, "--co", "-q", "--pairwise")) == collected(
        run(source, "--co", "-q")
    )
    run(source, "--pairwise").assert_outcomes(passed=7, skipped=2)


def test_the_product_is_never_built(run):
    names = "abcdefghi"
    marks = "".join(f"@pytest.mark.parametrize('{n}', range(10))\n" for n in names)
    source = f"import pytest\n{marks}def test_it({', '.join(names)}): pass"
    result = run(source, "--co", "-q", "--pairwise")
    rows = collected(result)
    assert len(combinations(map(enumerate, rows))) == 36 * 100
    assert f"left out {10**9 - len(rows):,} tests of 1 function" in result.stdout.str()


def test_every_case_stays_and_an_invalid_one_covers_no_pair(run):
    source = """
        import pytest
        import casewise as cw
        @pytest.mark.parametrize("a", [1, 2])
        @pytest.mark.parametrize("b", [1, 2])
        @cw.cases(n=cw.integers(1, 1), rejects=ValueError)
        def test_it(a, b, n):
            if n != 1: raise ValueError(n)
    """
    run(source, "--pairwise").assert_outcomes(passed=4 + 2 * 2)


@pytest.mark.parametrize("flags", [(), ("-p", "xdist.plugin", "-n", "2")])
def test_the_summary_has_the_count_and_the_cause(run, flags):
    result = run(STACK.format(""), "--pairwise", *flags)
    result.assert_outcomes(passed=6, failed=3)
    result.stdout.fnmatch_lines(["*have in common*", "*b = b1*", "*left out 72 tests*"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("@pytest.mark.pairwise(strenght=3)", "takes only a strength"),
        ("@pytest.mark.pairwise(0)", "takes only a strength"),
        ("@pytest.mark.parametrize('a', [1])", "duplicate parametrization of 'a'"),
        ("@pytest.mark.parametrize('e', [1])", "uses no argument 'e'"),
        (
            "def pytest_generate_tests(metafunc): metafunc._calls = [0]",
            "cannot be thinned",
        ),
    ],
)
def test_a_mistake_is_an_error(run, line, words):
    result = run(STACK.format(line), "--pairwise")
    assert result.parseoutcomes() == {"errors": 1} and words in result.stdout.str()
