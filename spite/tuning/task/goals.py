"""From what a user asks for to the levels to be tuned."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from spite.engine.rules import Rules, RulesLike, preset_name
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
    sharp: bool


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
    rules: RulesLike,
) -> list[Goal]:
    """The default levels with ``targets`` on top, easiest first."""
    wanted = _targets(targets)
    piles = _payoffs(payoffs, wanted, rules)
    names = known_fields(dict.fromkeys([only] if isinstance(only, str) else only), wanted, "level") or wanted
    goals = []
    for name in sorted(names, key=lambda name: -wanted[name]):
        with located(f"level {name}"):
            own_rules = Rules.load(rules, payoff=piles.get(name))
        goals.append(Goal(name, wanted[name], own_rules, sharp=wanted[name] <= wanted["hard"]))
    return goals


def rules_to_keep(played: Counter[Rules]) -> Rules:
    """Of the rules of a playtest's games, those for its new levels."""
    if len({Rules.load(each, payoff=1) for each in played}) > 1:
        raise InputError("the playtests had different rules; say which the new levels have, with --rules")
    usual = {Rules(payoff=piles) for piles in CLASSIC_PAYOFFS.values()}
    return Rules() if played.keys() <= usual else played.most_common(1)[0][0]


def _targets(given: Mapping[str, Share]) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise InputError(f"targets must map the names of levels to win rates, not {given!r:.60}")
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
    Rules.load(rules, payoff=1)  # Any other fault of the rules is reported here, and not as a level's.
    is_classic = preset_name(rules) == "classic" if isinstance(rules, str) else rules == Rules()
    return (CLASSIC_PAYOFFS if is_classic else {}) | known_fields(given or {}, names, "level")
