"""Scores Casewise beside Hypothesis, fast-check and proptest on mutants of published code."""

import argparse
import sys
from pathlib import Path

import report
from catalog import read_subjects
from scores import score


def main() -> None:
    parser = argparse.ArgumentParser("benches/real_code", description=__doc__)
    parser.add_argument(
        "--casewise", type=Path, required=True, help="the program to score"
    )
    parser.add_argument(
        "--only", nargs="+", metavar="NAME", help="subjects or languages"
    )
    parser.add_argument(
        "--held-back",
        action="store_true",
        help="also score the held-back subjects, apart",
    )
    parser.add_argument(
        "--survivors", action="store_true", help="list what only the peers kill"
    )
    parser.add_argument(
        "--credits", action="store_true", help="list the subjects' packages"
    )
    arguments = parser.parse_args()
    if not arguments.casewise.is_file():
        parser.error(f"{arguments.casewise} is not a file")

    subjects = [
        each for each in read_subjects() if arguments.held_back or not each.held_back
    ]
    if arguments.only:
        known = {name for each in subjects for name in (each.name, each.language)}
        if unknown := set(arguments.only) - known:
            parser.error(
                f"no subject {', '.join(sorted(unknown))}; choose from {', '.join(sorted(known))}"
            )
        subjects = [
            each
            for each in subjects
            if {each.name, each.language} & set(arguments.only)
        ]

    scores = []
    for subject in subjects:
        print(f"Scoring {subject.name}", file=sys.stderr)
        scores.append(score(subject, arguments.casewise.resolve()))

    groups = {
        "Open subjects": [each for each in scores if not each.subject.held_back],
        "Held-back subjects": [each for each in scores if each.subject.held_back],
    }
    if all(groups.values()):
        groups["All subjects"] = scores
    for title, group in groups.items():
        if group:
            print(
                f"### {title}\n\n{report.score_table(group)}\n\n{report.target_table(group)}\n"
            )
    if arguments.credits:
        print(f"### Packages\n\n{report.credit_table(scores)}\n")
    if arguments.survivors:
        print(f"### Survivors\n\n{report.survivors(scores)}")


if __name__ == "__main__":
    main()
