"""The package's errors, and the wording that they share."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MOST_NAMES_LISTED = 16
_LONGEST_SHOWN = 80


class SpiteError(Exception):
    """Anything that the package refuses or cannot finish. The message names the cause."""


class InputError(SpiteError, ValueError):
    """A name, value or file that cannot be used. The command line exits with status 2."""


class IllegalMove(InputError):
    """A move that the rules do not allow. The game is unchanged."""


def shown(value: object) -> str:
    """A value as a message quotes it, cut to fit a line."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_SHOWN:  # Python refuses to print a huge one.
        return f"about {'-' * (value < 0)}1e{round(math.log10(abs(value)))}"
    text = repr(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt ``name``: the nearest valid one, or else the choices."""
    by_lower_case = {choice.lower(): choice for choice in known}
    if not by_lower_case:
        return "there are none"
    few = len(by_lower_case) <= _MOST_NAMES_LISTED
    nearest = get_close_matches(name[:_LONGEST_SHOWN].lower(), by_lower_case, n=1, cutoff=0.6 if few else 0.0)
    if nearest:
        return f"did you mean {by_lower_case[nearest[0]]!r}?"
    return "choose from " + ", ".join(by_lower_case.values())


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    return InputError(f"unknown {what} {shown(name)}; {suggestion(name, known)}")


def missing_extra(what: str, extra: str) -> str:
    return f'{what} needs the {extra!r} extra: in the project\'s folder, run pip install ".[{extra}]"'


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the name of a file or field in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
