"""The options of the game, their presets and their limits."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from spite._errors import InputError, unknown
from spite._files import PathLike, check_format, known_fields, located, plain_name, read_toml
from spite._values import choice, truth, whole_number

RULES_FORMAT = 1

ACE, QUEEN, KING = 1, 12, 13
MAX_DECK = 255
MAX_PLAYERS = 6
MAX_HAND = 15
MAX_PILES = 4
MAX_STACKS = 4

RANGES: dict[str, tuple[int, int | None]] = {
    "players": (2, MAX_PLAYERS),
    "copies": (1, None),  # The size of the deck limits these three.
    "wilds": (0, None),
    "payoff": (1, None),
    "hand": (1, MAX_HAND),
    "discard_piles": (1, MAX_PILES),
    "centre_stacks": (1, MAX_STACKS),
    "max_turns": (1, 1_000_000),
}
CHOICES = {
    "recycle": ("shuffle", "bottom", "when_empty"),
    "stock_out": ("fewest", "draw", "play_on"),
    "first": ("high_card", "seat_0"),
    "scoring": ("classic", "skipbo"),
}
PRESETS = ("classic", "traditional", "skipbo")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One way to play. ``Rules()`` is the classic game; ``Rules.load`` starts from a preset or a file."""

    players: int = 2
    copies: int = 8
    wilds: int = 8
    payoff: int = 20
    hand: int = 5
    discard_piles: int = 4
    centre_stacks: int = 3
    wild_starts: bool = False
    recycle: str = "shuffle"
    stock_out: str = "fewest"
    first: str = "high_card"
    scoring: str = "classic"
    max_turns: int = 2000

    def __post_init__(self) -> None:
        for name in FIELDS:
            object.__setattr__(self, name, checked_rule(name, getattr(self, name)))
        _check_deck(self)

    @classmethod
    def load(cls, source: "RulesLike" = "classic", /, **changes: Any) -> "Rules":
        """The rules of a preset, a TOML file or a mapping of fields, with ``changes`` on top.

        A change of ``None`` is no change. A preset is resolved for the number of players first.
        """
        given = {name: value for name, value in changes.items() if value is not None}
        changes = known_fields(given, FIELDS, "rule")
        if isinstance(source, Rules):
            return replace(source, **changes)
        if isinstance(source, Mapping):
            return _from_fields(source, changes)
        if not isinstance(source, str | Path):
            raise InputError(f"rules must be a preset, a file or a table of fields, not {source!r}")
        if preset_name(str(source)) in PRESETS:
            return _from_fields({"preset": source}, changes)
        path = Path(source)
        if not path.suffix and len(path.parts) <= 1 and not path.is_file():
            raise unknown("preset", str(source), PRESETS)
        table = read_toml(path)
        with located(path):
            return _from_fields(table, changes)

    @property
    def deck_size(self) -> int:
        return QUEEN * self.copies + self.wilds

    def to_dict(self) -> dict[str, Any]:
        """Every field, as the JSON formats hold them."""
        return asdict(self)


RulesLike = Rules | Mapping[str, Any] | PathLike
FIELDS = tuple(field.name for field in fields(Rules))


def checked_rule(name: str, value: object) -> object:
    if name in RANGES:
        return whole_number(name, value, *RANGES[name])
    return choice(name, value, CHOICES[name]) if name in CHOICES else truth(name, value)


def _check_deck(rules: Rules) -> None:
    deck = rules.deck_size
    if deck > MAX_DECK:
        most_copies = (MAX_DECK - rules.wilds) // QUEEN
        most_wilds = MAX_DECK - QUEEN * rules.copies
        fixes = [f"copies = {most_copies}"] * (most_copies >= 1) + [f"wilds = {most_wilds}"] * (
            most_wilds >= 0
        )
        fix = " or ".join(fixes) or f"copies = {MAX_DECK // QUEEN} with wilds = {MAX_DECK % QUEEN}"
        raise InputError(
            f"a deck of {deck} cards is over the limit of {MAX_DECK}; the nearest that works is {fix}"
        )
    dealt = rules.players * (rules.payoff + rules.hand)
    if dealt > deck:
        largest = deck // rules.players - rules.hand
        fewest_copies = -((rules.wilds - rules.players * (1 + rules.hand)) // QUEEN)
        fix = (
            f"the largest payoff that fits is {largest}"
            if largest >= 1
            else f"even payoff = 1 needs copies = {fewest_copies}"
        )
        raise InputError(
            f"payoff = {rules.payoff} does not fit: {rules.players} players with hands of {rules.hand} "
            f"need {dealt} cards and the deck has {deck}; {fix}"
        )


def preset_name(text: str) -> str:
    return plain_name(text).replace("_", "")  # "Skip-Bo" is how the box spells it.


def _preset_fields(preset: str, players: int) -> dict[str, Any]:
    if preset == "traditional":
        copies = {2: 8, 3: 12}.get(players, 16)
        return {"copies": copies, "wilds": copies, "wild_starts": True, "recycle": "bottom"}
    if preset == "skipbo":
        return {
            "copies": 12,
            "wilds": 18,
            "payoff": 30 if players <= 4 else 20,
            "centre_stacks": 4,
            "wild_starts": True,
            "recycle": "when_empty",
            "stock_out": "play_on",
            "first": "seat_0",
            "scoring": "skipbo",
        }
    return {}


def _from_fields(table: Mapping[str, Any], changes: dict[str, Any]) -> Rules:
    given = known_fields(table, (*FIELDS, "preset", "format"), "rule") | changes
    check_format(given.pop("format", RULES_FORMAT), RULES_FORMAT)
    preset = str(given.pop("preset", "classic"))
    if preset_name(preset) not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    players = whole_number("players", given.get("players", Rules.players), *RANGES["players"])
    return Rules(**(_preset_fields(preset_name(preset), players) | given))
