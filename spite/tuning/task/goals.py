"""From what a user asks for to the levels to be tuned."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

from spite.engine.rules import PRESETS, Rules, RulesLike, preset_name
from spite.support.errors import InputError, located
from spite.support.fields import known_fields, plain_name
from spite.support.values import real_number, whole_number

DEFAULT_TARGETS = {"easy": 0.75, "medium": 0.5, "hard": 0.2}
CLASSIC_PAYOFFS = {"easy": 13, "medium": 20, "hard": 26}  # Other rules keep their own piles.
MAX_LEVELS = 20
MAX_NAME_LENGTH = 60

Share = float | str  # 0.75 or "75%".


@dataclass(frozen=True)
class Goal:
    name: str
    target: float
    rules: Rules
    sharp: bool = False


def share_of(name: str, value: object, *, ends: bool = False) -> float:
    """A share between 0 and 1. Only with ``ends`` may it be one of these."""
    in_percent = isinstance(value, str) and value.strip().endswith("%")
    try:
        number = real_number(name, str(value).strip()[:-1] if in_percent else value)
    except InputError:
        number = -1
    share = round(number / 100, 10) if in_percent else number
    if not (0 <= share <= 1 if ends else 0 < share < 1):
        limits = "from 0 to 1" if ends else "above 0 and below 1"
        raise InputError(f"{name} must be {limits}, as in 0.75 or 75%, not {value!r:.60}")
    return share


def goals_of(
    targets: Mapping[str, Share],
    payoffs: Mapping[str, int] | int | None,
    only: Sequence[str],
    rules: RulesLike | None,
    playtested: Collection[Goal] = (),
) -> list[Goal]:
    """The levels of any playtest, or else the default ones, with what is given on top. Easiest first."""
    if not isinstance(targets, Mapping):
        raise InputError(f"targets must map the names of levels to win rates, not {targets!r:.60}")
    if playtested:
        targets = _kept("--target", [(goal.name, goal.target) for goal in playtested], targets)
        only = only or list(targets)
        if payoffs is None or isinstance(payoffs, Mapping):
            payoffs = _kept("--payoff", _piles_played(playtested, rules), payoffs or {})
    rules = rules or _rules_played(playtested)
    wanted = _targets(targets)
    piles = _payoffs(payoffs, wanted, rules)
    names = known_fields(dict.fromkeys([only] if isinstance(only, str) else only), wanted, "level") or wanted
    goals = []
    for name in sorted(names, key=lambda name: -wanted[name]):
        with located(f"level {name}"):
            own_rules = Rules.load(rules, payoff=piles.get(name))
        goals.append(Goal(name, wanted[name], own_rules, sharp=wanted[name] <= wanted["hard"]))
    return goals


def without_piles(rules: RulesLike) -> Rules:
    """For comparing rules apart from the size of their piles."""
    return Rules.load(rules, payoff=1)


def _kept(option: str, played: Iterable[tuple[str, Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """By level, what is given, or else the one value that it was played with."""
    named, kept = {plain_name(str(name)) for name in given}, dict[str, Any]()
    for name, value in played:
        if plain_name(name) not in named and kept.setdefault(name, value) != value:
            raise InputError(
                f"{name} could have {option} {kept[name]} or {value}, since the playtests differ from each "
                f"other or from --rules; say which, as in {option} {shlex.quote(f'{name}={value}')}"
            )
    return kept | dict(given)


def _piles_played(playtested: Collection[Goal], rules: RulesLike | None) -> Iterator[tuple[str, int]]:
    """Piles hold only for their own rules. Rules that are no preset may have been given for their piles."""
    for goal in playtested:
        if not rules or without_piles(rules) == without_piles(goal.rules):
            yield goal.name, goal.rules.payoff
            if rules and preset_name(str(rules)) not in PRESETS:
                yield goal.name, Rules.load(rules).payoff


def _rules_played(playtested: Collection[Goal]) -> Rules:
    """With the piles for a level that is new."""
    played = [goal.rules for goal in playtested]
    if len(set(map(without_piles, played))) > 1:
        raise InputError("the playtests had different rules; say which the new levels have, with --rules")
    usual = {Rules(payoff=piles) for piles in CLASSIC_PAYOFFS.values()}
    return Rules() if usual.issuperset(played) else mode(played)


def _targets(given: Mapping[str, Share]) -> dict[str, float]:
    names = {plain_name(name): name for name in (*map(level_name, given), *DEFAULT_TARGETS)}
    if len(names) > MAX_LEVELS:
        raise InputError(f"{len(names):,} levels are over the limit of {MAX_LEVELS}")
    spelt = known_fields(given, names.values(), "level")
    return DEFAULT_TARGETS | {name: share_of(f"the target of {name}", rate) for name, rate in spelt.items()}


def level_name(name: object) -> str:
    text = name.strip() if isinstance(name, str) else ""
    if not 0 < len(text) <= MAX_NAME_LENGTH or not text.isprintable() or set(text) & set(":="):
        raise InputError(
            f"a level's name is 1 to {MAX_NAME_LENGTH} printable characters without : or =, not {name!r:.80}"
        )
    return text


def _payoffs(
    given: Mapping[str, int] | int | None, names: Collection[str], rules: RulesLike
) -> dict[str, int]:
    """A level that is left out has the piles of the rules."""
    if given is not None and not isinstance(given, Mapping):
        return dict.fromkeys(names, whole_number("payoff", given))
    without_piles(rules)  # Any other fault of the rules is reported here, and not as a level's.
    is_classic = preset_name(rules) == "classic" if isinstance(rules, str) else rules == Rules()
    return (CLASSIC_PAYOFFS if is_classic else {}) | known_fields(given or {}, names, "level")
