"""An export of levels as JSON data. levels.schema.json describes it."""

from collections.abc import Iterator, Mapping

from spite.agents.levels.dials import skill_settings
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData, Network
from spite.agents.levels.file import LEVELS_FORMAT
from spite.agents.levels.level import Level
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.position import View
from spite.engine.seeds import seed_for
from spite.support.fields import Json

_CASES_A_KIND = 20
_CASE_GAMES = 20


def document_of(
    levels: Mapping[str, tuple[Level, Json]], numbers: LevelData | None, reference: str, provenance: Json
) -> Json:
    """``levels`` holds each level with what was measured of it. Without ``numbers`` they only name agents."""
    fields = {
        name: {
            "rules": level.rules.to_dict(),
            "agent": level.agent,
            "params": dict(level.params),
            "target": level.target,
            "measured": measured,
            **({"settings": skill_settings(level.params, numbers.dial)} if numbers else {}),
        }
        for name, (level, measured) in levels.items()
    }
    document = {"format": LEVELS_FORMAT, "reference": reference, "levels": fields, "provenance": provenance}
    if numbers is None:
        return document
    agents = [ExportedLevel(name, level, numbers) for name, (level, _) in levels.items()]
    return document | {
        "algorithm": ALGORITHM,
        **numbers.fields(),
        "conformance": [case for agent in agents for case in _cases(agent)],
        **({"network": numbers.weights.fields()} if isinstance(numbers.weights, Network) else {}),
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
    planner = agent.new_planner()
    for deal in range(_CASE_GAMES):
        seed = seed_for(deal, f"conformance {agent.name}")  # Over 32 bits, as the seeds of real games are.
        game = Game(agent.level.rules, seed=seed)
        while not game.over:
            moves = planner.plan(game.record["view"], seed)
            yield game.view(), seed, [NOTATION[move] for move in moves]
            for move in moves:
                game.play_number(move)
