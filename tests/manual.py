"""The pages of the manual, and the blocks of code in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
_PATTERNS = ("README.md", "docs/*.md", "results/*.md", "[ae]*/**/README.md", "spite/**/README.md")
PAGES = [page for pattern in _PATTERNS for page in sorted(ROOT.glob(pattern))]

# A block is a file if the sentence before it ends as in "Save this as `mine.py`:".
_BLOCK = re.compile(r"(?:as\s`([\w.-]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    file: str
    language: str
    text: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text("utf-8"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def commands(text):
    """The words of each command in a shell block."""
    lines = text.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]
