"""Submits one case through the form, and checks what came of it."""

import json
import time
from contextlib import suppress
from typing import Any, NamedTuple

import pytest
from browser import TIMEOUT
from elements import Elements
from playwright.sync_api import ElementHandle, Error, Page
from traffic import Traffic, content_of
from verdict import LAST_RESORT, LIKELY, SET_SIGNS, Signs, Verdict, judge

from scripts import FORM_SCRIPT

LONGEST_QUOTE = 300
# The reasons that have the application's words already.
QUOTING = ("the page shows", "the answer is")


class Case(NamedTuple):
    valid: bool
    reason: str
    # By column. One that is left out is emptied.
    values: dict[str, Any]
    # Text that the refusal must contain.
    error: str | None = None


class Form(NamedTuple):
    elements: Elements
    # By column: the field's `type`, the keys of its `radios`, and whether it is `conditional`.
    fields: dict[str, Any]
    # The key of the button, if there is one.
    submit: str | None
    signs: Signs
    # Whether the browser's own objection counts as a refusal.
    trust_browser: bool


def call(page: Page, task: str, node: ElementHandle | None = None, **order: Any) -> Any:
    # As text, since Playwright's own encoding of objects is slow.
    argument = [json.dumps({"task": task, **order}), node]
    return json.loads(page.evaluate(FORM_SCRIPT, argument))


def steps_for(form: Form, case: Case) -> list[dict[str, Any]]:
    """What to do to each element, in the page's order."""
    steps = []
    for column, field in form.fields.items():
        value = case.values.get(column)
        # A field that the spec may leave out may be missing from the page too.
        step = {
            "column": column,
            "isEmpty": not value,
            "mayBeGone": field.get("conditional"),
        }
        if radios := field.get("radios"):
            if value is None:
                steps += [
                    {**step, "key": key, "value": False} for key in radios.values()
                ]
            elif value in radios:
                steps.append({**step, "key": radios[value], "value": True})
            else:
                key = next(iter(radios.values()))
                steps.append({**step, "key": key, "value": True, "forged": value})
            continue
        empty = {"checkbox": False, "select-multiple": []}.get(field["type"], "")
        steps.append(
            {**step, "key": column, "value": empty if value is None else value}
        )
    if form.submit:
        steps.append({"key": form.submit, "isButton": True})
    for step in steps:
        element = form.elements.table[step["key"]]
        step.update({fact: element.get(fact) for fact in ("locator", "tag", "hidden")})
    return steps


def fill(
    page: Page, form: Form, steps: list[dict[str, Any]], case: Case
) -> dict[str, Any]:
    """Enters all values in one call, and stops only for an element that needs waiting for."""
    start, node, deadline = 0, None, None
    while True:
        filled: dict[str, Any] = call(
            page, "fill", steps=steps, start=start, node=node, mayForce=not case.valid
        )
        if "stuck" not in filled:
            return filled
        if filled["stuck"] != start or deadline is None:
            start, deadline = filled["stuck"], time.monotonic() + TIMEOUT / 10
        elif time.monotonic() > deadline:
            pytest.fail(
                f"{steps[start]['column']} is hidden or disabled, or lacks the option. If that depends on "
                "other fields, give its column a `when` in the spec",
                pytrace=False,
            )
        if filled.get("unready"):
            page.wait_for_timeout(25)
        node = form.elements.find(page, steps[start]["key"]).element_handle()


def submit(page: Page, case: Case) -> bool:
    """False if the button stays disabled."""
    deadline = time.monotonic() + (LAST_RESORT if case.valid else LIKELY)
    while True:
        try:
            how = call(page, "submit")
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            return True
        if how == "enter":
            page.keyboard.press("Enter")
        if how != "disabled":
            return True
        if time.monotonic() > deadline:
            return False
        page.wait_for_timeout(25)


def await_verdict(
    page: Page, form: Form, case: Case, filled: dict[str, Any], traffic: Traffic
) -> tuple[Verdict, str]:
    """The verdict once it has stood for long enough, and all that the application said."""
    fields = [each for key, each in form.elements.table.items() if key != form.submit]
    signs = (form.signs.success, form.signs.refusal)
    selectors = [each["selector"] for each in signs if "selector" in each]
    deadline = time.monotonic() + TIMEOUT
    last, since, pause = None, 0.0, 2
    while time.monotonic() < deadline:
        view = None
        if not traffic.is_waiting():
            events = len(traffic.sent)
            # This fails while one document gives way to the next.
            with suppress(Error):
                view = call(page, "look", fields=fields, selectors=selectors)
        if view and not view["isLoading"] and events == len(traffic.sent):
            verdict = judge(form.signs, page, view, filled, traffic)
            if verdict.kind != last:
                last, since = verdict.kind, time.monotonic()
            is_stale = traffic.is_leaving() and not view["isNewDocument"]
            said = "\n".join([view["text"], *traffic.dialogs, verdict.why])
            # A request that is not yet heard of, or a message that is not yet shown.
            is_early = view["asked"] > traffic.seen or (case.error or "") not in said
            patience = LAST_RESORT if is_early else verdict.patience
            if not is_stale and time.monotonic() - since >= patience:
                return verdict, said
        else:
            last = None
        page.wait_for_timeout(pause)
        pause = min(pause + 3, 50)
    return Verdict("crashed", f"no answer in {TIMEOUT:g} seconds"), ""


def quote(page: Page, filled: dict[str, Any], traffic: Traffic) -> str:
    """What the application said: its new errors, else its new text, else its answer."""
    # A status settles the verdict before the answer is read and shown.
    deadline = time.monotonic() + LIKELY
    while traffic.pending and time.monotonic() < deadline:
        page.wait_for_timeout(10)
    with suppress(Error, ValueError):
        messages = call(page, "look", fields=[], selectors=[])["messages"]
        new = [each for each in messages if each not in filled["before"]]
        errors = [text for text, tone in new if tone in ("bad", "alert")]
        texts = [*traffic.dialogs, *(errors or [text for text, _ in new])]
        words = " ".join(" ".join(texts or traffic.plain_answers()).split())
        return words[:LONGEST_QUOTE] + ("…" if len(words) > LONGEST_QUOTE else "")
    return ""


def check(page: Page, form: Form, case: Case) -> None:
    """Fails unless a valid case is accepted, and an invalid one is refused."""
    form.elements.verify(page)
    steps = steps_for(form, case)
    texts = [
        value for value in case.values.values() if isinstance(value, str) and value
    ]
    traffic = Traffic(page, texts)
    traffic.start()
    try:
        filled = fill(page, form, steps, case)
        if filled.get("objection") and form.trust_browser:
            verdict, said = (
                Verdict("refused", f"the browser objects to {filled['objection']}"),
                None,
            )
        else:
            traffic.submitted = True
            if submit(page, case):
                verdict, said = await_verdict(page, form, case, filled, traffic)
            else:
                verdict = Verdict("refused", "the button is disabled")
                said = page.inner_text("body")
        is_expected = verdict.kind == ("accepted" if case.valid else "refused")
        # A page that crashed may never answer again.
        if not is_expected and verdict.kind != "crashed":
            words = quote(page, filled, traffic)
            if words and not verdict.why.startswith(QUOTING):
                why = f"{verdict.why}; the application said {words!r}"
                verdict = verdict._replace(why=why)
    finally:
        traffic.stop()

    values = f"\nValues: {json.dumps(case.values, ensure_ascii=False):.1000}"
    if verdict.kind == "crashed":
        pytest.fail(f"The application failed: {verdict.why}{values}", pytrace=False)
    if verdict.kind == "unclear":
        message = (
            f"Cannot tell whether the form was accepted: {verdict.why}. {SET_SIGNS}."
        )
        pytest.fail(message + values, pytrace=False)
    if case.valid and verdict.kind == "refused":
        pytest.fail(f"A valid case was refused: {verdict.why}{values}", pytrace=False)
    if not case.valid and verdict.kind == "accepted":
        skip_if_never_sent(case, steps, filled, traffic)
        message = f"Accepted, though {case.reason}: {verdict.why}"
        if verdict.is_guess:
            message = (
                f"Seems accepted, though {case.reason}: {verdict.why}. "
                f"Is that a refusal? {SET_SIGNS}."
            )
        pytest.fail(message + values, pytrace=False)
    if case.error and said is not None and case.error not in said:
        message = f"The refusal does not say {case.error!r}: {verdict.why}"
        pytest.fail(message + values, pytrace=False)


def skip_if_never_sent(
    case: Case, steps: list[dict[str, Any]], filled: dict[str, Any], traffic: Traffic
) -> None:
    """A script may put a valid value in place of the invalid one. That tests nothing."""
    for column, value in filled["corrected"]:
        if case.reason.startswith(f"{column} "):
            pytest.skip(f"the page's script changes {column} to {value!r:.100}")
    for step in (each for each in steps if each.get("forged")):
        contents = [content_of(each) for each in traffic.sent]
        if any(map(str.strip, contents)) and all(
            step["forged"] not in c for c in contents
        ):
            pytest.skip(
                f"the page's script sends only its own choices for {step['column']}"
            )
