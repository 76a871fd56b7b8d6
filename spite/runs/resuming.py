"""What a search checks, beyond its manifest's values, before it trusts its journal."""

from collections.abc import Iterable
from pathlib import Path

from spite.runs.run import Fields
from spite.support.errors import InputError


def refuse_reordering(folder: Path, stored: Fields, wanted: Fields, names: Iterable[str]) -> None:
    """A journal knows opponents and parameters by their place, so their order decides what it means."""
    for name in names:
        if list(stored[name]) != list(wanted[name]):
            raise InputError(
                f"{folder} holds a different run: the order of {name} was {', '.join(stored[name])}. "
                "Give them in that order, or choose another folder"
            )
