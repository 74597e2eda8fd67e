"""Decides whether the application took a submission."""

import re
from typing import Any, Literal, NamedTuple

from playwright.sync_api import Page
from traffic import Traffic

# Seconds for which a verdict must stand, by how sure it is.
SURE, LIKELY, LAST_RESORT = 0.0, 0.4, 2.0
# These say nothing about the values: a login, a token, a route or a rate limit is wrong,
# or they are taken.
NOT_ABOUT_VALUES = {401, 403, 404, 405, 407, 408, 409, 410, 419, 429}
BAD_WORDS = re.compile(
    r"\b(errors?|invalid|incorrect|must|required|failed|wrong|rejected|refused|denied"
    r"|cannot|can't|could not|couldn't|unable|unsuccessful|out of range|at (least|most)"
    r"|too (short|long|low|high|small|large|big|many|few|young|old|early|late)"
    r"|not (a |an )?(valid|allowed|saved|accepted|sent|match)|please (enter|choose|select|fix|correct))\b",
    re.IGNORECASE,
)
GOOD_WORDS = re.compile(
    r"(?<!not )(?<!not be )\b(thanks?|success(ful|fully)?|welcome|saved|created|accepted|received"
    r"|registered|subscribed|submitted|sent|updated|added|booked|confirmed|done)\b",
    re.IGNORECASE,
)
# A confirmation may have these too, so they count only where there is none.
REGRETS = re.compile(
    r"\b(sorry(?! to)|unfortunately|oops|try again|we (can )?only (accept|allow|take)"
    r"|not (eligible|permitted|possible)|already (taken|exists|in use))\b",
    re.IGNORECASE,
)
BAD_ADDRESS = re.compile(
    r"[/?&](errors?|failed|failure|invalid)(/|\.\w+$|$|[?&]|=[^&])"
)
CRASH_WORDS = re.compile(
    r"Traceback \(most recent call last\)|Internal Server Error|Fatal error: "
)
SET_SIGNS = (
    "Say what success and refusal look like, with --success and --refusal "
    "(`success` and `refusal` over MCP), and write the tests again"
)


class Verdict(NamedTuple):
    kind: Literal["accepted", "refused", "blocked", "crashed", "unclear"]
    why: str
    patience: float = SURE
    # Whether it rests only on the lack of an error.
    is_guess: bool = False


class Signs(NamedTuple):
    """What a form's answers are known by. Where none are given, the usual ones decide."""

    success: dict[str, Any]
    refusal: dict[str, Any]
    # The form's own address, which tells of no error whatever words it has.
    url: str


def news(
    view: dict[str, Any], old: list[list[str]], traffic: Traffic
) -> dict[str, str]:
    """The first new message of each tone: good, bad, or plain."""
    shown = [each for each in view["messages"] if each not in old]
    marked: dict[str, str] = {}
    worded: dict[str, str] = {}
    for text, tone in [*shown, *([each, "alert"] for each in traffic.dialogs)]:
        # An echo of what was typed is not the application's own word.
        own = text
        for typed in traffic.texts:
            own = own.replace(typed, "") if len(typed) > 3 else own
        if tone in ("good", "bad"):
            if re.search(r"\w", text):
                marked.setdefault(tone, text)
        elif BAD_WORDS.search(own):
            (marked if tone else worded).setdefault("bad", text)
        elif GOOD_WORDS.search(own):
            (marked if tone else worded).setdefault("good", text)
        elif tone == "alert" and not traffic.sent:
            marked.setdefault("bad", text)
        else:
            worded.setdefault("plain", text)
    return marked or worded


def data_says(data: object) -> bool | None:
    """Whether a JSON answer says that it went well, if it says so in a usual way."""
    if not isinstance(data, dict):
        return None
    flags = [data[key] for key in ("ok", "success", "valid") if key in data]
    failed = data.get("status") in ("error", "fail", "failed", "invalid")
    if failed or False in flags or data.get("error") or data.get("errors"):
        return False
    return True if True in flags or data.get("status") in ("ok", "success") else None


def crash(view: dict[str, Any], filled: dict[str, Any], traffic: Traffic) -> str | None:
    for response in traffic.responses:
        if response.status >= 500:
            return f"HTTP {response.status} from {response.url}"
    if traffic.failures:
        return traffic.failures[0]
    if traffic.exceptions and not traffic.sent:
        return f"a script threw {traffic.exceptions[0]}"
    shown = (each[0] for each in view["messages"] if each not in filled["before"])
    return next((f"the page shows {t!r}" for t in shown if CRASH_WORDS.search(t)), None)


def by_default(
    view: dict[str, Any], filled: dict[str, Any], traffic: Traffic, form_url: str
) -> Verdict:
    answers = traffic.answers()
    if statuses := [answer.status for answer in answers if answer.status >= 400]:
        return Verdict("refused", f"HTTP {statuses[0]}")
    data = traffic.data()
    if (says := data_says(data)) is not None:
        return Verdict(
            "accepted" if says else "refused", f"the answer is {data!r:.200}"
        )
    if any(answer.status == 201 for answer in answers):
        return Verdict("accepted", "HTTP 201")

    patience = LIKELY if view["isBusy"] or traffic.pending else SURE
    # A complaint made while typing did not stop the form, if it was sent all the same.
    sent_in_place = traffic.sent and not view["isNewDocument"]
    old = filled["before"] + (filled["filled"] if sent_in_place else [])
    new = news(view, old, traffic)
    if "good" in new and "bad" in new:
        both = f"the page shows both {new['good']!r} and {new['bad']!r}"
        return Verdict("unclear", both, LAST_RESORT)
    if "bad" in new:
        patience = LAST_RESORT if patience and not traffic.sent else patience
        return Verdict("refused", f"the page shows {new['bad']!r}", patience)
    if "good" in new:
        return Verdict("accepted", f"the page shows {new['good']!r}", patience)
    for text, _ in (each for each in view["messages"] if each not in old):
        if REGRETS.search(text):
            return Verdict("refused", f"the page shows {text!r}", patience)
    if BAD_ADDRESS.search(view["url"]) and not BAD_ADDRESS.search(form_url):
        return Verdict("refused", f"the browser went to {view['url']}", patience)
    if not view["hasForm"]:
        why = f"the form is gone, and {view['url']} shows no known error"
        if not view["isNewDocument"]:
            patience = LIKELY if traffic.sent else LAST_RESORT
        return Verdict("accepted", why, patience, is_guess=True)
    if not traffic.sent:
        if view["isChecked"]:
            return Verdict("refused", "a script found the form invalid", patience)
        return Verdict(
            "unclear", "nothing was sent, and no error is shown", LAST_RESORT
        )
    if answers:
        first = answers[0]
        is_search = first.request.method == "GET" and first.status == 200
        is_quiet = sent_in_place and (data is not None or not new)
        # After a redirect, the page may list what was just added.
        is_listed = any(len(t) > 3 and t in view["text"] for t in traffic.texts)
        is_redirect = 300 <= first.status < 400 and (is_listed or not new)
        if is_search or is_quiet or is_redirect:
            is_unread = any(each.request in traffic.pending for each in answers)
            patience = (
                LAST_RESORT if is_unread else LIKELY if sent_in_place else patience
            )
            why = f"HTTP {first.status}, and no known error"
            return Verdict("accepted", why, patience, is_guess=True)
    why = "the form is shown again with neither an error nor a confirmation"
    return Verdict("unclear", why, LAST_RESORT)


def is_shown(selector: str, page: Page, view: dict[str, Any]) -> bool:
    answer: bool | None = view["selectors"][selector]
    if answer is None:
        return page.locator(f"{selector} >> visible=true").count() > 0
    return answer


def shows(
    signs: dict[str, Any], page: Page, view: dict[str, Any], traffic: Traffic
) -> bool:
    """Whether there are signs, and all of them hold."""
    texts = [view["text"], *(each[0] for each in view["messages"]), *traffic.dialogs]
    checks = {
        "text": lambda text: any(text in " ".join(each.split()) for each in texts),
        "url": lambda part: part in view["url"],
        "status": lambda code: any(each.status == code for each in traffic.answers()),
        "selector": lambda css: is_shown(css, page, view),
    }
    return bool(signs) and all(checks[kind](sign) for kind, sign in signs.items())


def judge(
    signs: Signs,
    page: Page,
    view: dict[str, Any],
    filled: dict[str, Any],
    traffic: Traffic,
) -> Verdict:
    if why := crash(view, filled, traffic):
        return Verdict("crashed", why)
    statuses = {each.status for each in traffic.answers()} - {
        signs.refusal.get("status")
    }
    if blocking := statuses & NOT_ABOUT_VALUES - {signs.success.get("status")}:
        return Verdict("blocked", f"HTTP {min(blocking)} is not about the values")
    success = shows(signs.success, page, view, traffic)
    refusal = shows(signs.refusal, page, view, traffic)
    if success and refusal:
        return Verdict(
            "unclear", "the signs of success and of refusal both hold", LIKELY
        )
    if success or refusal:
        patience = LIKELY if view["isBusy"] else SURE
        why = f"{signs.success if success else signs.refusal} holds"
        return Verdict("accepted" if success else "refused", why, patience)

    default = by_default(view, filled, traffic, signs.url)
    if signs.success and signs.refusal:
        return Verdict("unclear", f"neither sign holds; {default.why}", LAST_RESORT)
    if not signs.success and not signs.refusal:
        return default
    # One kind of sign is given and does not hold, which leaves the other verdict.
    other: Literal["accepted", "refused"] = "refused" if signs.success else "accepted"
    if default.kind == other:
        return default
    why = f"{signs.success or signs.refusal} does not hold; {default.why}"
    answered = traffic.answers() and all(
        each.status < 400 for each in traffic.answers()
    )
    if default.kind == "unclear" and answered:
        return Verdict(other, why, LAST_RESORT)
    if signs.success and default.kind == "accepted" and answered:
        return Verdict(other, why, LAST_RESORT)
    return Verdict("unclear", why, LAST_RESORT)
