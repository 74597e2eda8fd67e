"""Reads the pages of the manual: their blocks, inline code, links and anchors."""

import re
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w./-]*\.\w+)`:\s*\Z")
INLINE_CODE = re.compile(r"(`+)(.+?)\1", re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A fenced block."""

    place: str
    language: str
    text: str
    file: str | None
    """The name that the line before it gives it."""
    is_output: bool
    """Whether it shows what the `sh` block straight before it prints."""

    def commands(self) -> list[str]:
        lines = self.text.replace("\\\n", "").splitlines()
        return [line for line in lines if line.strip()]


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.relative_to(REPOSITORY).as_posix()
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCE.sub("", self.text)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        end = 0
        for fence in FENCE.finditer(self.text):
            language, text = fence.groups()
            before, end = self.text[end : fence.start()], fence.end()
            line = self.text.count("\n", 0, fence.start()) + 1
            file = FILE_NAME.search(before)
            follows = bool(blocks) and blocks[-1].language == "sh" and before.isspace()
            is_output = follows and language in ("text", "json")
            place = f"{self.name}:{line}"
            name = file[1] if file else None
            blocks.append(Block(place, language, text, name, is_output))
        return blocks

    def inline_code(self) -> list[str]:
        return [code.strip() for _, code in INLINE_CODE.findall(self.prose)]

    def links(self) -> list[tuple[Path, str]]:
        """The file and the anchor of each relative link."""
        targets = LINK.findall(INLINE_CODE.sub("", self.prose))
        parts = [target.partition("#") for target in targets if "://" not in target]
        return [
            ((self.path.parent / file).resolve() if file else self.path, anchor)
            for file, _, anchor in parts
        ]

    def anchors(self) -> set[str]:
        """As GitHub makes them from the headings."""
        return {
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in HEADING.findall(self.prose)
        }


README = Page(REPOSITORY / "README.md")
PAGES = [README, *map(Page, sorted(REPOSITORY.glob("docs/*.md")))]
