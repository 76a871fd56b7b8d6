"""The kernels of the batched environment."""

import numpy as np

from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.encoding import TARGET_WORDS, count_face_down, reward, write_mask, write_observation
from spite.engine.legal import is_legal
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, TO_PILE, source_of, target_of
from spite.engine.play import play
from spite.engine.rules import KING
from spite.engine.state import IN_PLAY
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.planner import PLANNER, follow_plan

NONE_FAILED = -1

BATCH = np.dtype(
    [
        ("seed", "i8"),
        ("size", "i8"),
        ("opponent", "i8"),  # The address of its planner, or 0 if the caller plays every seat.
        ("targets", "i8", (TARGET_WORDS,)),
    ],
    align=True,
)
# What the batch keeps beside each game.
SLOT = np.dtype([("deal", "i8"), ("face_down", "i2", (KING + 1,))], align=True)
_planner_at = record_reader(PLANNER)


@kernel
def first_illegal(games: Array, actions: Array) -> int:
    for index in range(len(games)):
        if not is_legal(games[index]["view"], actions[index]):
            return index
    return NONE_FAILED


@kernel
def advance(games: Array, slots: Array, batch: Record, actions: Array, step: tuple[Array, ...]) -> int:
    """Play a legal action in each game and fill in ``step``, whose ``done`` and rewards are zero.

    With no actions, start every game afresh. Return the game in which the opponent broke the rules, if any.
    """
    observations, masks, seats, rewards, done, seat_rewards, left = step
    starting = len(actions) == 0
    for index in range(len(games)):
        game, slot = games[index], slots[index]
        view = game["view"]
        if not starting:
            actor, players = view["seat"], view["rules"]["players"]
            _play_and_count(game, actions[index], slot["face_down"])
            if not _opponent_replies(game, batch, slot["deal"], actor):
                return index
            for seat in range(players):
                left[index, seat] = view["payoff_sizes"][seat]
            if game["ending"] != IN_PLAY:
                done[index] = True
                rewards[index] = reward(game["winner"], actor, players)
                for seat in range(players):
                    seat_rewards[index, seat] = reward(game["winner"], seat, players)
        if (starting or done[index]) and not _next_deal(game, batch, slot, index):
            return index
        if starting or done[index] or batch["opponent"]:
            count_face_down(view, slot["face_down"])
        seats[index] = view["seat"]
        write_observation(view, slot["face_down"], observations[index])
        write_mask(view, batch["targets"], masks[index])
    return NONE_FAILED


@helper
def _play_and_count(game: Record, move: int, face_down: Array) -> None:
    """Make a move and keep ``face_down`` true. A count of the table would take longer than all the rest."""
    view = game["view"]
    seat, set_aside = view["seat"], view["set_aside_size"]
    source, target = source_of(move), target_of(move)
    play(game, move)
    finished_stack = target < TO_PILE and view["heights"][target] == 0
    if finished_stack or view["set_aside_size"] != set_aside:
        count_face_down(view, face_down)
    elif source < FROM_PILE:
        face_down[view["payoff_tops"][seat] if source == FROM_PAYOFF else source] -= 1


@helper
def _next_deal(game: Record, batch: Record, slot: Record, index: int) -> bool:
    """Deal until the learner gets a move. Its seat goes round, so sooner or later it starts."""
    while True:
        slot["deal"] += batch["size"]
        deal(game, batch["seed"], slot["deal"])
        learner = (index + slot["deal"] // batch["size"]) % game["view"]["rules"]["players"]
        if not _opponent_replies(game, batch, slot["deal"], learner):
            return False
        if game["ending"] == IN_PLAY:
            return True


@helper
def _opponent_replies(game: Record, batch: Record, number: int, learner: int) -> bool:
    """Let any opponent play until the learner is to move or the game is over. False at an illegal plan."""
    view = game["view"]
    while batch["opponent"] and view["seat"] != learner and game["ending"] == IN_PLAY:
        planner = _planner_at(batch["opponent"])
        planner["seed"] = agent_seed(batch["seed"], number, view["seat"])
        if follow_plan(game, planner, call_at(planner["policy"], view, planner)) == 0:
            return False
    return True
