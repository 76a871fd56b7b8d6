"""The rule ``scoring``: a name, or the three numbers that a name stands for."""

import re
from typing import Any

from spite.support.errors import InputError, shown
from spite.support.parameters import Parameter
from spite.support.values import choice, whole_number

Points = tuple[int, int, int]

# Points for each pay-off card played, for the win, and for each card left in the other pay-off piles.
PARTS = ("played", "win", "left")
NAMED: dict[str, Points] = {"classic": (5, 100, 10), "skipbo": (0, 25, 5)}
MAX_POINTS = 1000


class Scoring(Parameter):
    """Where a list cannot be written, the numbers may be text such as ``5/100/10``."""

    def check(self, value: object) -> Any:
        numbers = value
        if isinstance(value, str):
            if not re.search(r"\d", value):
                return choice(self.name, value, self.choices)
            numbers = re.findall(r"[^][()\s,;/]+", value)
        if not isinstance(numbers, list | tuple) or len(numbers) != len(PARTS):
            raise InputError(
                f"{self.name} must be {', '.join(NAMED)} or three whole numbers [{', '.join(PARTS)}], "
                f"not {shown(value)}"
            )
        return tuple(
            whole_number(f"{self.name}'s {part}", number, 0, MAX_POINTS)
            for part, number in zip(PARTS, numbers, strict=True)
        )


def as_word(value: Any) -> Any:
    """A rule's value, with the numbers of a scoring as one word, for a column or a heading."""
    return "/".join(map(str, value)) if isinstance(value, list | tuple) else value
