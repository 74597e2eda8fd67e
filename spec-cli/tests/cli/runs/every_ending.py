"""Each test's name starts with the outcome that must be recorded for it."""

import unittest

import pytest


@pytest.fixture
def bad_setup():
    raise RuntimeError("no database")


@pytest.fixture
def bad_teardown():
    yield
    raise RuntimeError("still locked")


@pytest.mark.parametrize("text", ["é", 'a "b"\\'])
def test_passed(text):
    assert text


def test_failed():
    assert [1, 2] == [1, 3]


def test_failed_setup(bad_setup):
    pass


def test_failed_teardown(bad_teardown):
    pass


def test_failed_twice(bad_teardown):
    raise ValueError("first")


@pytest.mark.skip
def test_skipped_by_mark():
    pass


def test_skipped_in_call():
    pytest.skip()


@pytest.mark.xfail
def test_skipped_xfail():
    raise ValueError


@pytest.mark.xfail
def test_passed_xpass():
    pass


@pytest.mark.xfail(strict=True, reason="not yet")
def test_failed_xpass():
    pass


def test_failed_subtest(subtests):
    for number in range(3):
        with subtests.test(number=number):
            assert number != 1


def test_passed_subtest(subtests):
    with subtests.test():
        pytest.skip()


class Old(unittest.TestCase):
    def test_failed_subtest(self):
        for number in range(3):
            with self.subTest(number=number):
                self.assertNotEqual(number, 1)


def test_failed_hugely():
    pytest.fail("head" + "x" * 1_000_000 + "tail", pytrace=False)
