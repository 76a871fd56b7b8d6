"""Measuring a plan in sampled worlds that had no part in choosing it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spite.analysis.chances import split_value, spread_of
from spite.analysis.endings import PUBLIC_COUNTERS
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.loading import load_view, unseen_cards
from spite.engine.moves import parse_move
from spite.engine.play import play
from spite.engine.sampling import sample_world
from spite.engine.state import IN_PLAY, NOBODY, new_game, seat_after
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, new_record
from spite.search.afterstate import CARD, WIN, lead_of
from spite.search.planner import Planner
from spite.search.rollouts import JOB, play_out
from spite.search.state import WON, search_at

# The longer the worlds are played, the less of the network's own taste is left in the result.
ROUNDS = 4

_JOB = np.dtype([*JOB.descr, *((counter, "i8") for counter in PUBLIC_COUNTERS)], align=True)
_OUTCOME = np.dtype([("lead", "f8"), ("chance", "f8"), ("opened", "f8")], align=True)


@dataclass(frozen=True)
class Prospects:
    """Means over the worlds."""

    lead: float  # At the end of the game, in pay-off cards.
    chance: float  # Of winning.
    opened: float  # The chance that the next player plays a pay-off card in their next turn.


def prospects(game: Game, moves: Sequence[str], player: Planner, worlds: range) -> Prospects:
    """What comes of legal moves, with a searching ``player`` in every seat. Plans share their worlds."""
    seen, job = load_view(game.view(), game.rules), new_record(_JOB)
    job["seed"], job["first_world"] = zlib.crc32(seen.tobytes()), worlds.start
    job["unseen"] = unseen_cards(seen)
    job["turns"], job["length"] = ROUNDS * game.rules.players, len(moves)
    job["plan"][: len(moves)] = [parse_move(move) for move in moves]
    for counter in PUBLIC_COUNTERS:
        job[counter] = game.record[counter]
    outcomes = np.zeros(len(worlds), _OUTCOME)
    _try_plan(seen, new_game(game.rules), player.record, job, outcomes)
    return Prospects(*(float(outcomes[name].mean()) for name in ("lead", "chance", "opened")))


@kernel
def _try_plan(view: Record, world: Record, player: Record, job: Record, outcomes: Array) -> None:
    seat, turn = view["seat"], job["turn"]
    rival = seat_after(view, seat)
    for index in range(len(outcomes)):
        sample_world(view, job["unseen"], world, agent_seed(job["seed"], job["first_world"] + index, 0))
        world["turn"], world["passes"], world["played"] = turn, job["passes"], job["played"]
        for step in range(job["length"]):
            play(world, job["plan"][step])
        play_out(world, player, turn + 2 - world["turn"])
        outcomes[index]["opened"] = world["view"]["payoff_sizes"][rival] < view["payoff_sizes"][rival]
        play_out(world, player, turn + job["turns"] - world["turn"])
        outcomes[index]["lead"], outcomes[index]["chance"] = _standing(world, player, seat)


@helper
def _standing(world: Record, player: Record, seat: int) -> tuple[float, float]:
    """The lead and the winning chance of a seat that is to move, unless the game is over."""
    view = world["view"]
    if world["ending"] != IN_PLAY:
        chance = (
            1 / view["rules"]["players"] if world["winner"] == NOBODY else 1.0 * (world["winner"] == seat)
        )
        return 1.0 * lead_of(view, seat), chance
    call_at(player["policy"], view, player)
    search = search_at(player["memory"])
    best = search["candidates"][search["best"]]
    if best["certainty"] == WON:
        return (best["value"] - WIN) / CARD, 1.0
    return split_value(best["value"] / CARD, spread_of(view))
