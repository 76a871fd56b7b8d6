"""The kernels of the batched environment."""

import numpy as np

from spite.engine.cards import KING
from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.encoding import count_face_down, reward, write_mask, write_observation
from spite.engine.legal import is_legal
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, TO_PILE, source_of, target_of
from spite.engine.play import play
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import BY_FORFEIT, IN_PLAY, seat_after
from spite.jit.decorators import Array, Record, helper, kernel, subroutine
from spite.jit.native import call_at, record_reader
from spite.search.planner import PLANNER, follow_plan

NONE_FAILED = -1
NO_ACTION, RESIGN = -1, -2  # In place of an action.
NO_OPPONENT = -1
# No agent has the seeds of these seats, so they are free for the environment's own draws.
_OPPONENT_DRAW, _SEAT_DRAW = MAX_PLAYERS, MAX_PLAYERS + 1
_SEEDS = 2**53

BATCH = np.dtype(
    [
        ("seed", "i8"),
        ("size", "i8"),
        ("waiting", "i8"),  # The games that wait for an opponent in Python.
    ],
    align=True,
)
# An opponent of the pool. It plays the games whose draw is below its `share` and no earlier member's.
MEMBER = np.dtype([("planner", "i8"), ("share", "f8")], align=True)  # One in Python has the planner 0.
# What the batch keeps beside each game.
SLOT = np.dtype(
    [
        ("deal", "i8"),
        ("face_down", "i2", (KING + 1,)),
        ("first_member", "i8"),  # The members of its pool, among those of all pools.
        ("end_of_members", "i8"),
    ],
    align=True,
)
# How far each game has got in the present step.
PROGRESS = np.dtype(
    [("stage", "i8"), ("learner", "i8"), ("opponent", "i8"), ("is_new", "i8")],  # is_new: dealt in this step.
    align=True,
)
TO_ACT, TO_DEAL, WAITING, ANSWERED = range(4)
_planner_at = record_reader(PLANNER)


@kernel
def first_illegal(games: Array, actions: Array) -> int:
    for index in range(len(games)):
        if not is_legal(games[index]["view"], actions[index]):
            return index
    return NONE_FAILED


@kernel
def resign_if_illegal(games: Array, actions: Array, illegal: Array) -> None:
    for index in range(len(games)):
        illegal[index] = not is_legal(games[index]["view"], actions[index])
        actions[index] = RESIGN if illegal[index] else actions[index]


@kernel
def draw_opponents(batch: Record, slots: Array, progress: Array, members: Array) -> None:
    for index in range(len(slots)):
        progress[index]["opponent"] = _drawn_opponent(batch, slots[index], members)


@kernel
def advance(
    batch: Record, state: tuple[Array, ...], actions: Array, step: tuple[Array, ...], finals: Array
) -> int:
    """Play a legal action or NO_ACTION in each game. Fill in ``step``, whose ``done`` and rewards are zero.

    If games are left waiting, call it again without actions once they are answered. ``finals`` gets the last
    observation of a game that ends. Return the game in which an opponent broke the rules, if any.
    """
    games, slots, progresses, members = state
    observations, masks, seats, _, _, _, left = step
    batch["waiting"] = 0
    for index in range(len(games)):
        game, slot, progress = games[index], slots[index], progresses[index]
        view = game["view"]
        if len(actions):
            progress["learner"], progress["is_new"] = view["seat"], False
            _play_and_count(game, actions[index], slot["face_down"])
        elif progress["stage"] == TO_ACT:
            continue
        while True:
            if progress["stage"] == TO_DEAL:
                _deal_next(game, batch, slot, progress, index)
                progress["opponent"] = _drawn_opponent(batch, slot, members)
            if not _opponent_replies(game, batch, slot, progress, members):
                return index
            if progress["stage"] == WAITING or game["ending"] == IN_PLAY:
                break
            if not progress["is_new"]:  # A game that ends before the learner moves is skipped.
                _write_ending(game, progress["learner"], step, index)
                _write_final(game, progress["learner"], slot["face_down"], finals[index])
            progress["stage"] = TO_DEAL
        if progress["stage"] == WAITING:
            batch["waiting"] += 1
            continue
        if not progress["is_new"]:
            _write_left(view, left[index])
        seats[index] = view["seat"]
        write_observation(view, slot["face_down"], observations[index])
        write_mask(view, masks[index])
    return NONE_FAILED


@kernel
def play_foreseen(games: Array, slots: Array, actions: Array) -> None:
    """Play actions that neither reveal a card nor end the turn. NO_ACTION stands for none."""
    for index in range(len(games)):
        _play_and_count(games[index], actions[index], slots[index]["face_down"])


@helper
def _play_and_count(game: Record, move: int, face_down: Array) -> None:
    """Make a move and keep ``face_down`` true. A count of the table would take longer than all the rest."""
    view = game["view"]
    seat, set_aside = view["seat"], view["set_aside_size"]
    if move == NO_ACTION:
        return
    if move == RESIGN:
        game["ending"], game["winner"] = BY_FORFEIT, seat_after(view, seat)
        return
    source, target = source_of(move), target_of(move)
    play(game, move)
    finished_stack = target < TO_PILE and view["heights"][target] == 0
    if finished_stack or view["set_aside_size"] != set_aside:
        count_face_down(view, face_down)
    elif source < FROM_PILE:
        face_down[view["payoff_tops"][seat] if source == FROM_PAYOFF else source] -= 1


@subroutine
def _deal_next(game: Record, batch: Record, slot: Record, progress: Record, index: int) -> None:
    """The learner's seat goes round, so sooner or later it starts. The seed draws where it begins."""
    slot["deal"] += batch["size"]
    deal(game, batch["seed"], slot["deal"])
    count_face_down(game["view"], slot["face_down"])
    place = agent_seed(batch["seed"], 0, _SEAT_DRAW) + index + slot["deal"] // batch["size"]
    progress["learner"] = place % game["view"]["rules"]["players"]
    progress["stage"], progress["is_new"] = TO_ACT, True


@helper
def _drawn_opponent(batch: Record, slot: Record, members: Array) -> int:
    draw = agent_seed(batch["seed"], slot["deal"], _OPPONENT_DRAW) / _SEEDS
    for member in range(slot["first_member"], slot["end_of_members"]):
        if draw < members[member]["share"]:
            return member
    return NO_OPPONENT


@helper
def _opponent_replies(game: Record, batch: Record, slot: Record, progress: Record, members: Array) -> bool:
    """Let any opponent play until the learner is to move or the game is over. False at an illegal plan.

    For one in Python the game is left WAITING, also at its end, of which that opponent has to hear.
    """
    view, learner = game["view"], progress["learner"]
    if progress["stage"] != ANSWERED:
        if progress["opponent"] == NO_OPPONENT or (view["seat"] == learner and game["ending"] == IN_PLAY):
            return True
        if members[progress["opponent"]]["planner"] == 0:
            progress["stage"] = WAITING
            return True
    while view["seat"] != learner and game["ending"] == IN_PLAY:
        planner = _planner_at(members[progress["opponent"]]["planner"])
        planner["seed"] = agent_seed(batch["seed"], slot["deal"], view["seat"])
        if follow_plan(game, planner, call_at(planner["policy"], view, planner)) == 0:
            return False
    count_face_down(view, slot["face_down"])
    progress["stage"] = TO_ACT
    return True


@helper
def _write_left(view: Record, left: Array) -> None:
    for seat in range(view["rules"]["players"]):
        left[seat] = view["payoff_sizes"][seat]


@helper
def _write_ending(game: Record, learner: int, step: tuple[Array, ...], index: int) -> None:
    _, _, _, rewards, done, seat_rewards, left = step
    players = game["view"]["rules"]["players"]
    done[index], rewards[index] = True, reward(game["winner"], learner, players)
    for seat in range(players):
        seat_rewards[index, seat] = reward(game["winner"], seat, players)
    _write_left(game["view"], left[index])


@subroutine
def _write_final(game: Record, learner: int, face_down: Array, observation: Array) -> None:
    """The game is over and about to be dealt again, so its view may be turned to the learner."""
    view = game["view"]
    if view["seat"] != learner:
        view["seat"], view["hand"] = learner, game["hands"][learner]
    count_face_down(view, face_down)
    write_observation(view, face_down, observation)
