"""The rows of results that a playtest page writes (export/playtest/results.js). They come from strangers."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dials import DIAL_PARAMETERS, DIALS, RETIRED_DIALS
from spite.agents.levels.exported import ExportedLevel, numbers_of
from spite.agents.levels.level import Level
from spite.agents.levels.named import fingerprint_of
from spite.agents.naming import parse_settings
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.engine.scoring import as_word
from spite.saved_games.saved import HUMAN, SEATS, points_of
from spite.support.errors import InputError, located, shown
from spite.support.fields import check_format
from spite.support.parameters import as_typed, checked
from spite.support.values import choice, seed_number, whole_number
from spite.tuning.task.goals import MAX_LEVELS, Goal, level_name, share_of

PLAYTEST_FORMAT = 1
FORMAT_COLUMN = "playtest_format"
ANSWERS = ("too_easy", "about_right", "too_hard")
_NEEDED = ("game", "revision", "agent", "fingerprint", "rules", "levels")
PLAYTEST_COLUMNS = (FORMAT_COLUMN, *_NEEDED, "answer", "seed", "moves")

_DIALS = DIALS | RETIRED_DIALS
_FINGERPRINT_DIGITS = 12
_LEVEL = re.compile(r"(?:^|,)([^=]{1,60})=([^:]*):([^,]*)")  # NAME=TARGET:PILES. A name may hold commas.
_GUARDED = re.compile(r"^'(?=[-+=@'])")  # The page puts this before a name that looks like a formula.


@dataclass(frozen=True)
class PlaytestRow:
    game: str  # Its id.
    revision: int  # It rises with every change to the game.
    fingerprint: str  # Of all that decided the level's play.
    agent: BuiltIn | None  # None if the level had weights of its own.
    rules: Rules
    levels: tuple[Goal, ...]  # All those of its page, as they were tuned.
    answer: str  # Empty if the player gave none.
    seed: int
    moves: str  # Empty if the player left them out.

    def last_state(self) -> Game:
        game = Game(self.rules, seed=self.seed)
        for number, move in enumerate(self.moves.split(), 1):
            with located(f"move {number}"):
                game.play(move)
        return game


def playtest_row(cells: Mapping[str, str], points: float | None) -> PlaytestRow:
    """``points`` are those of the row's result, or None if the player quit."""
    check_format(whole_number(FORMAT_COLUMN, cells[FORMAT_COLUMN]), PLAYTEST_FORMAT)
    if missing := [name for name in _NEEDED if not cells.get(name)]:
        raise InputError(f"it has no {missing[0]}; was the text cut short?")
    moves, answer = cells.get("moves", ""), cells.get("answer", "")
    row = PlaytestRow(
        game=cells["game"].lower(),
        revision=whole_number("revision", cells["revision"], 0),
        fingerprint=cells["fingerprint"],
        agent=_built_in(cells["agent"].lower(), cells["fingerprint"].lower()),
        rules=_rules(cells["rules"]),
        levels=_levels(unguarded(cells["levels"]), cells["rules"]),
        answer=answer and choice("answer", answer, ANSWERS),
        seed=seed_number(cells.get("seed", "")) if moves else 0,
        moves=moves.upper().replace("PASS", "pass"),
    )
    if moves:
        _check_result(row.last_state(), points)
    return row


def _check_result(game: Game, points: float | None) -> None:
    if game.result is None:
        if points is not None:
            raise InputError("it has a result, but its moves do not end the game; was the text cut short?")
    elif points != points_of(vars(game.result), HUMAN):
        raise InputError(
            f"its result is not that of its moves, in which the player is seat 0: {game.headline()}"
        )


def unguarded(name: str) -> str:
    return _GUARDED.sub("", name)


def level_cells(level: ExportedLevel) -> dict[str, str]:
    """How a row names a level and its rules."""
    fingerprint, dial = _fingerprint(level), level.level.agent
    agents = list(_with_each_network(dial, level.params))
    agent = next((each for each in agents if _fingerprint(_as_exported(each)) == fingerprint), agents[0])
    params = {name: value for name, value in agent.params.items() if name != "weights"}
    return {
        "agent": f"{dial}:{_settings_text(params)}",
        "fingerprint": fingerprint,
        "rules": _settings_text(level.level.rules.to_dict()),
    }


def levels_cell(levels: Mapping[str, ExportedLevel]) -> str:
    """How a row names all the levels of its page, so that they can be tuned again."""
    return ",".join(f"{name}={each.level.target}:{each.level.rules.payoff}" for name, each in levels.items())


def _settings_text(settings: Mapping[str, object]) -> str:
    return ",".join(f"{name}={as_typed(as_word(value))}" for name, value in settings.items())


def _with_each_network(dial: str, params: Mapping[str, object]) -> Iterable[BuiltIn]:
    agent = BuiltIn(dial).with_params(**params)
    networks = next((each.choices for each in agent.parameters if each.name == "network"), ())
    return [agent.with_params(network=each) for each in networks] or [agent]


def _fingerprint(level: ExportedLevel) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"f{fingerprint_of(level)[:_FINGERPRINT_DIGITS]}"


def _as_exported(agent: BuiltIn) -> ExportedLevel:
    params = {each.name: agent.params[each.name] for each in DIAL_PARAMETERS}
    level = Level(Rules(), 0.5, params, agent.kind)
    return ExportedLevel(agent.name, level, numbers_of(_DIALS[agent.kind], agent.weights()))


@lru_cache
def _built_in(text: str, fingerprint: str) -> BuiltIn | None:
    """The setting of a dial that a row names, if it plays as the page's level did. A row names no file."""
    kind, _, settings = text.partition(":")
    with located(f"agent {shown(text)}"):
        agent = BuiltIn(choice("the dial", kind, list(_DIALS)))
        declared = [each for each in agent.parameters if not each.path]
        agent = agent.with_params(**checked(declared, parse_settings(settings)))
    return agent if _fingerprint(_as_exported(agent)) == fingerprint else None


@lru_cache
def _levels(text: str, rules: str) -> tuple[Goal, ...]:
    if not 0 < text.count("=") == text.count(":") <= MAX_LEVELS or not (found := _LEVEL.findall(text)):
        raise InputError(f"levels must list up to {MAX_LEVELS} of NAME=TARGET:PILES, not {shown(text)}")
    with located("levels"):
        return tuple(
            Goal(level_name(name), share_of("a target", target), Rules.load(_rules(rules), payoff=piles))
            for name, target, piles in found
        )


@lru_cache
def _rules(text: str) -> Rules:
    with located("rules"):
        rules = Rules.load(parse_settings(text))
        whole_number("players", rules.players, SEATS, SEATS)
    return rules
