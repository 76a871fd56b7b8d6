"""The options of the game, their presets and their limits."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from spite.engine.cards import KING, PACK_COPIES, QUEEN
from spite.engine.scoring import NAMED, Points, Scoring
from spite.engine.text import rules_in_words
from spite.support.errors import InputError, located, unknown
from spite.support.fields import check_format_of, known_fields, plain_name
from spite.support.files import PathLike, read_toml
from spite.support.parameters import Parameter

RULES_FORMAT = 1

MAX_DECK = 255
MAX_PLAYERS = 6
MAX_HAND = 15
MAX_PILES = 4
MAX_STACKS = 4

PRESETS = ("classic", "traditional", "skipbo")


def _number(default: int, low: int, high: int | None = None) -> Any:
    return field(default=default, metadata={"low": low, "high": high})


def _choice(*choices: str) -> Any:
    """The first is the default. Kernels know a choice by its place, so a new one goes last."""
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One way to play. ``Rules()`` is the classic game; ``Rules.load`` starts from a preset or a file."""

    # Checks, the kernels' record, sweeps and the schema all follow from these lines. A new field goes last,
    # with the default under which the game is as before: that is what older files are taken to mean.
    players: int = _number(2, 2, MAX_PLAYERS)
    copies: int = _number(8, 1)  # The size of the deck limits these three.
    wilds: int = _number(8, 0)
    payoff: int = _number(20, 1)
    hand: int = _number(5, 1, MAX_HAND)
    discard_piles: int = _number(4, 1, MAX_PILES)
    centre_stacks: int = _number(3, 1, MAX_STACKS)
    wild_starts: bool = False
    recycle: str = _choice("shuffle", "bottom", "when_empty")
    stock_out: str = _choice("fewest", "draw", "play_on")
    first: str = _choice("high_card", "seat_0")
    scoring: str | Points = _choice(*NAMED)
    max_turns: int = _number(2000, 1, 1_000_000)
    refill: str = _choice("turn_start", "turn_end", "when_empty")
    discard_on: str = _choice("any", "descending")
    wild_discards: bool = True
    must_play: str = _choice("none", "aces")
    payoff_pack: bool = False

    def __post_init__(self) -> None:
        for name in FIELDS:
            object.__setattr__(self, name, FIELDS[name].check(getattr(self, name)))
        _check_deck(self)
        if self.payoff_pack:
            _check_packs(self)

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

    @property
    def points(self) -> Points:
        """What ``scoring`` gives for a pay-off card played, a win, and a card left to the others."""
        return NAMED[self.scoring] if isinstance(self.scoring, str) else self.scoring

    @property
    def payoff_packs(self) -> int:
        """How many packs the pay-off piles have to themselves: one for every two players, or none."""
        return (self.players + 1) // 2 if self.payoff_pack else 0

    @property
    def limits_discards(self) -> bool:
        """Whether a player who holds cards can be left without a discard, so that the game can be blocked."""
        return self.discard_on != "any" or not self.wild_discards

    def to_dict(self) -> dict[str, Any]:
        """Every field, as the JSON formats hold them."""
        return asdict(self) | ({} if isinstance(self.scoring, str) else {"scoring": list(self.scoring)})

    def text(self, version: int = 1) -> str:
        """These rules and the notation of moves in plain English. The words of a ``version`` never change."""
        return rules_in_words(self, version)


RulesLike = Rules | Mapping[str, Any] | PathLike
FIELDS = {
    each.name: (Scoring if each.name == "scoring" else Parameter)(
        each.name, getattr(Rules, each.name), **each.metadata
    )
    for each in fields(Rules)
}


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


def _check_packs(rules: Rules) -> None:
    packs = rules.payoff_packs
    named, copies = f"{packs} pack{'s' * (packs > 1)}", PACK_COPIES * packs
    if min(rules.copies, rules.wilds) < copies:
        raise InputError(
            f"payoff_pack takes {named} out of the deck for {rules.players} players, so copies and wilds "
            f"must be at least {copies}; they are {rules.copies} and {rules.wilds}"
        )
    if rules.players * rules.payoff > KING * copies:
        raise InputError(
            f"payoff = {rules.payoff} does not fit: with payoff_pack, {rules.players} piles are dealt from "
            f"{named} of {KING * PACK_COPIES} cards; the largest payoff that fits is "
            f"{KING * copies // rules.players}"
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
    check_format_of(table, RULES_FORMAT)
    given = known_fields(table, (*FIELDS, "preset", "format"), "rule") | changes
    given.pop("format", None)
    preset = str(given.pop("preset", "classic"))
    if preset_name(preset) not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    players = int(FIELDS["players"].check(given.get("players", Rules.players)))
    return Rules(**(_preset_fields(preset_name(preset), players) | given))
