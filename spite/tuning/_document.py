"""An export of levels as JSON data. levels.schema.json describes it."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

from spite.agents._exported import ALGORITHM, ExportedLevel, Numbers, weights_bytes
from spite.agents._levels import Level
from spite.agents._levels_file import LEVEL_AGENT, LEVELS_FORMAT
from spite.agents._skill import DIAL, Dial, skill_settings
from spite.agents.network._weights import NETWORK_SHAPE, Weights
from spite.agents.search._minds import FIRST_DISCARD_COSTS
from spite.engine._game import Game
from spite.engine._moves import NOTATION
from spite.engine._position import View
from spite.tuning._journal import seed_for

Json = dict[str, Any]

_CASES_A_KIND = 20
_CASE_GAMES = 20


def current_numbers(weights: Weights) -> Numbers:
    """Those that ``skilled`` plays with."""
    return Numbers(DIAL, FIRST_DISCARD_COSTS.tolist(), weights_bytes(weights.record))


def level_fields(level: Level, measured: Json, dial: Dial) -> Json:
    return {
        "rules": level.rules.to_dict(),
        "agent": LEVEL_AGENT,
        "params": dict(level.params),
        "target": level.target,
        "measured": measured,
        "settings": skill_settings(level.params, dial),
    }


def document_of(
    levels: Mapping[str, tuple[Level, Json]], numbers: Numbers, reference: str, provenance: Json
) -> Json:
    """``levels`` holds each level with what was measured of it."""
    return {
        "format": LEVELS_FORMAT,
        "reference": reference,
        "levels": {name: level_fields(*level, numbers.dial) for name, level in levels.items()},
        "provenance": provenance,
        "algorithm": ALGORITHM,
        "dial": {name: list(points) for name, points in numbers.dial.items()},
        "discard_costs": numbers.discard_costs,
        "conformance": [
            case
            for name, (level, _) in levels.items()
            for case in _cases(ExportedLevel(name, level, numbers))
        ],
        "network": NETWORK_SHAPE
        | {"sha256": numbers.sha256, "weights": base64.b64encode(numbers.weights).decode()},
    }


def _cases(agent: ExportedLevel) -> list[Json]:
    """Decisions from the level's own games: some of each kind, spread over all the games."""
    kinds: dict[str, list[Json]] = {}
    for view, seed, moves in _decisions(agent):
        case = {"level": agent.name, "view": dict(view), "seed": seed, "moves": moves}
        kinds.setdefault(_kind(view, moves), []).append(case)
    return [
        case
        for cases in kinds.values()
        for case in cases[:: max(len(cases) // _CASES_A_KIND, 1)][:_CASES_A_KIND]
    ]


def _kind(view: View, moves: list[str]) -> str:
    sizes, seat = [player["payoff_size"] for player in view["players"]], view["seat"]
    if sizes[seat] == 1:
        return "own last card"
    if sizes[(seat + 1) % len(sizes)] == 1:
        return "next player's last card"
    if view["stock_size"] < view.rules.hand:
        return "short stock"
    return "long plan" if len(moves) > 3 else "short plan"


def _decisions(agent: ExportedLevel) -> Iterator[tuple[View, int, list[str]]]:
    mind = agent._mind()
    for deal in range(_CASE_GAMES):
        seed = seed_for(deal, f"conformance {agent.name}")  # Over 32 bits, as the seeds of real games are.
        game = Game(agent._level.rules, seed=seed)
        while not game.over:
            moves = mind.plan(game._record["view"], seed)
            yield game.view(), seed, [NOTATION[move] for move in moves]
            for move in moves:
                game._play(move)
