"""Bringing what earlier releases stored to today's form, as it is read. Nothing else knows the old forms.

There is a function for each thing that is stored. It takes plain data, leaves its argument as it is, and
returns today's form unchanged. What is damaged passes through, for its reader to name.
"""

from collections.abc import Callable

from spite.support.fields import Json

# Rules

# Every file that spells out its rules has these. Any other was added later, and has its default if absent.
ALWAYS_STORED_RULES = (
    *("players", "copies", "wilds", "payoff", "hand", "discard_piles", "centre_stacks"),
    *("wild_starts", "recycle", "stock_out", "first", "scoring", "max_turns"),
)

# Manifests

MANIFEST_FORMAT = 3


def manifest(stored: Json) -> Json:
    """A run's manifest, whose ``format`` and ``kind`` have been checked."""
    if stored["format"] == MANIFEST_FORMAT:
        return stored
    return _MANIFESTS.get(stored["kind"], dict)(stored) | {"format": MANIFEST_FORMAT}


def _tournament(old: Json) -> Json:
    return {"same_deals": False, "positions": None} | old


def _training(old: Json) -> Json:
    return {"network": "learned", "rules": None, "start_from": None} | old


def _tuning(old: Json) -> Json:
    return {"method": 1, "own_dial": None, "log": None} | old


# By kind, from formats 1 and 2.
_MANIFESTS: dict[str, Callable[[Json], Json]] = {
    "tournament": _tournament,
    "comparison": _tournament,
    "training": _training,
    "tuning": _tuning,
}


# Journals


def rests_on_forfeits(entry: Json) -> bool:
    """Of an entry in the journal of a rating or of deals, which once counted a forfeit as a loss."""
    return bool(entry.get("sums", entry).get("forfeits"))
