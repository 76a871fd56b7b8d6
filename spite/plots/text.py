"""Users' names as labels: short enough to fit, still told apart, and never read as mathematics."""

import textwrap
from collections import Counter
from collections.abc import Iterable

from wcwidth import wcswidth

NAME_WIDTH = 28  # Characters a line.
_IN_A_SENTENCE = 40  # Characters of a name.
_INCHES_A_CHARACTER = 0.08


def plain(text: str) -> str:
    """Text that matplotlib draws as it stands."""
    printable = "".join(each if each.isprintable() or each == "\n" else " " for each in text)
    return printable.replace("$", r"\$")


def shortened(text: str, length: int = _IN_A_SENTENCE) -> str:
    """On one line, and without its middle if it is too long: names mostly differ at their ends."""
    text = " ".join(text.split())
    head = (length - 1) // 3
    return text if len(text) <= length else f"{text[:head]}…{text[head + 1 - length :]}"


def wrapped(text: str, width: int) -> str:
    return plain("\n".join(textwrap.wrap(text, _characters(text, width))))


def labels(names: Iterable[str], width: int = NAME_WIDTH) -> list[str]:
    """A label of at most two lines for each name."""
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        length = _characters(name, width)
        text = shortened(name, 2 * length)
        seen[text] += 1
        found.append(plain(_two_lines(text, length) + (f" ({seen[text]})" if seen[text] > 1 else "")))
    return found


def _characters(text: str, width: int) -> int:
    """How many of this text's characters fill ``width`` columns."""
    return width * len(text) // _columns(text) if text else width


def _columns(text: str) -> int:
    """A Chinese or Japanese character takes two."""
    return max(wcswidth(text), len(text))


def _two_lines(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    breaks = [place for place in range(len(text) - width, width + 1) if text[place - 1] in " :,/"]
    cut = breaks[-1] if breaks else width
    return f"{text[:cut].rstrip()}\n{text[cut:]}"


def inches(texts: Iterable[str]) -> float:
    """Roughly the width of the widest of these labels."""
    return _INCHES_A_CHARACTER * max(
        (_columns(line) for text in texts for line in text.split("\n")), default=0
    )
