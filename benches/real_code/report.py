"""The scores as Markdown."""

from statistics import fmean, median

from scores import LONG_EXAMPLES, TOOLS, Score

LANGUAGES = {"python": "Python", "javascript": "JavaScript", "rust": "Rust"}
MOST_CASES_RATIO = 0.5
LEAST_SHARE = 0.95


def own_kills(scores: list[Score]) -> int:
    return sum(len(score.casewise.kills) for score in scores)


def peer_kills(scores: list[Score]) -> float:
    """The mean over the seeds. It is rounded so that a tie compares as one."""
    return round(
        sum(fmean(len(run.kills) for run in score.default) for score in scores), 6
    )


def peer_cases(score: Score) -> float:
    return fmean(run.cases for run in score.default)


def cases_ratio(scores: list[Score]) -> float:
    return median(score.casewise.cases / peer_cases(score) for score in scores)


def long_kills(scores: list[Score]) -> tuple[int, int]:
    """How many of the long run's kills Casewise has too, and how many there are."""
    shared = sum(
        len(score.long.kills.keys() & score.casewise.kills) for score in scores
    )
    return shared, sum(len(score.long.kills) for score in scores)


def share_text(shared: int, total: int) -> str:
    # Rounded down, so that 95.0% meets the target.
    return f"{shared} ({1000 * shared // total / 10}%)" if total else "0"


def by_language(scores: list[Score]) -> dict[str, list[Score]]:
    groups = {
        language: [each for each in scores if each.subject.language == language]
        for language in LANGUAGES
    }
    return {language: group for language, group in groups.items() if group}


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def score_row(name: str, scores: list[Score]) -> str:
    shared, total = long_kills(scores)
    return row(
        name,
        sum(len(score.diffs) for score in scores),
        own_kills(scores),
        sum(score.casewise.cases for score in scores),
        f"{peer_kills(scores):.1f}",
        f"{sum(map(peer_cases, scores)):.0f}",
        total,
        share_text(shared, total),
    )


def score_table(scores: list[Score]) -> str:
    long = f"Kills of {LONG_EXAMPLES:,}"
    lines = [
        row(
            "Subject",
            "Mutants",
            "Casewise kills",
            "Cases",
            "Peer kills",
            "Cases",
            long,
            "Casewise has",
        ),
        "|---" + "|--:" * 7 + "|",
    ]
    for language, group in by_language(scores).items():
        lines += [score_row(score.subject.name, [score]) for score in group]
        lines.append(
            score_row(f"**{LANGUAGES[language]}, {TOOLS[language].PEER}**", group)
        )
    return "\n".join([*lines, score_row("**All**", scores)])


def target_table(scores: list[Score]) -> str:
    targets = []
    for language, group in by_language(scores).items():
        own, peer = own_kills(group), peer_kills(group)
        name = f"As many kills as {TOOLS[language].PEER}"
        targets.append((name, f"{own} against {peer:.1f}", own >= peer))
    own, peer = own_kills(scores), peer_kills(scores)
    ratio, (shared, total) = cases_ratio(scores), long_kills(scores)
    targets += [
        ("More kills in total", f"{own} against {peer:.1f}", own > peer),
        (
            f"A median ratio of cases of {MOST_CASES_RATIO} or less",
            f"{ratio:.2f}",
            ratio <= MOST_CASES_RATIO,
        ),
        (
            f"{LEAST_SHARE:.0%} of the kills of {LONG_EXAMPLES:,} examples",
            f"{share_text(shared, total)} of {total}",
            shared >= LEAST_SHARE * total,
        ),
    ]
    rows = [row(name, result, "Yes" if met else "No") for name, result, met in targets]
    return "\n".join([row("Target", "Result", "Met"), "|---|---|---|", *rows])


def credit_table(scores: list[Score]) -> str:
    subjects = [
        score.subject for group in by_language(scores).values() for score in group
    ]
    rows = [
        row(each.name, each.kind, f"{each.package} {each.version}", each.licence)
        for each in subjects
    ]
    return "\n".join(
        [row("Subject", "Kind", "Package", "Licence"), "|---|---|---|---|", *rows]
    )


def survivors(scores: list[Score]) -> str:
    """The mutants that the long run kills and Casewise does not."""
    entries = []
    for score in scores:
        for mutant, killer in score.long.kills.items():
            if mutant not in score.casewise.kills:
                seeds = sum(mutant in run.kills for run in score.default)
                entries.append(
                    f"{score.subject.name}: killed by `{killer}`, and by {seeds} of "
                    f"{len(score.default)} default runs\n```diff\n{score.diffs[mutant]}\n```"
                )
    return "\n\n".join(entries) or "No mutant that the peers kill survives."
