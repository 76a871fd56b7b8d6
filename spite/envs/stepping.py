"""The kernels of the batched environment."""

import numpy as np

from spite.engine.cards import KING
from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.encoding import count_face_down, reward, write_mask, write_observation
from spite.engine.legal import is_legal
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, TO_PILE, source_of, target_of
from spite.engine.play import REFUSED, play
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import BY_FORFEIT, GAME, IN_PLAY, seat_after
from spite.jit.decorators import Array, Record, helper, kernel, subroutine
from spite.jit.native import call_at, record_reader
from spite.search.planner import PLANNER, follow_plan

NONE_FAILED = -1
NO_ACTION, RESIGN = -1, -2  # In place of an action.
NO_OPPONENT = -1
# No agent has the seeds of these seats, so they are free for the environment's own draws.
_OPPONENT_DRAW, _SEAT_DRAW = MAX_PLAYERS, MAX_PLAYERS + 1
_SEEDS = 2**53

# An opponent of the pool. It plays the games whose draw is below its `share` and no earlier member's.
MEMBER = np.dtype([("planner", "i8"), ("share", "f8")], align=True)  # One in Python has the planner 0.
# A game, and what the environment keeps beside it.
SLOT = np.dtype(
    [
        ("seed", "i8"),
        ("deal", "i8"),
        ("first_member", "i8"),  # The members of its pool, among those of all pools.
        ("end_of_members", "i8"),
        ("opponent", "i8"),
        ("learner", "i8"),
        ("stage", "i8"),  # How far it has got in the present step.
        ("is_new", "i8"),  # Whether it was dealt in this step.
        ("face_down", "i2", (KING + 1,)),
        ("game", GAME),
    ],
    align=True,
)
TO_ACT, TO_DEAL, WAITING, ANSWERED = range(4)
_planner_at = record_reader(PLANNER)


@helper
def plan_in(slot: Record, planner: Record) -> int:
    """Have a planner make its plan for the seat to move, and return the number of moves."""
    view = slot["game"]["view"]
    planner["seed"] = agent_seed(slot["seed"], slot["deal"], view["seat"])
    return call_at(planner["policy"], view, planner)


@kernel
def resign_if_illegal(slots: Array, actions: Array) -> int:
    """Put RESIGN in place of each illegal action, and return the first game that has one, if any."""
    first = NONE_FAILED
    for index in range(len(slots)):
        if not is_legal(slots[index]["game"]["view"], actions[index]):
            actions[index], first = RESIGN, index if first == NONE_FAILED else first
    return first


@kernel
def draw_opponents(slots: Array, members: Array) -> None:
    for index in range(len(slots)):
        _draw_opponent(slots[index], members)


@kernel
def advance(slots: Array, members: Array, actions: Array, step: tuple[Array, ...], finals: Array) -> int:
    """Play an action, NO_ACTION or RESIGN in each game. Fill in ``step``, whose ``done`` and rewards are 0.

    If games are left waiting, call it again without actions once they are answered. ``finals`` gets the last
    observation of a game that ends. Return the game in which an opponent broke the rules, if any.
    """
    observations, masks, seats, _, _, _, left = step
    for index in range(len(slots)):
        slot = slots[index]
        game, view = slot["game"], slot["game"]["view"]
        if len(actions):
            slot["learner"], slot["is_new"] = view["seat"], False
            if actions[index] == RESIGN:
                game["ending"], game["winner"] = BY_FORFEIT, seat_after(view, view["seat"])
            elif actions[index] != NO_ACTION:
                _play_and_count(game, actions[index], slot["face_down"])
        elif slot["stage"] == TO_ACT:
            continue
        while True:
            if slot["stage"] == TO_DEAL:
                _deal_next(slot, index, len(slots))
                _draw_opponent(slot, members)
            if not _opponent_replies(slot, members):
                return index
            if slot["stage"] == WAITING or game["ending"] == IN_PLAY:
                break
            if not slot["is_new"]:  # A game that ends before the learner moves is skipped.
                _write_ending(game, slot["learner"], step, index)
                _write_final(game, slot["learner"], slot["face_down"], finals[index])
            slot["stage"] = TO_DEAL
        if slot["stage"] == WAITING:
            continue
        if not slot["is_new"]:
            _write_left(view, left[index])
        seats[index] = view["seat"]
        write_observation(view, slot["face_down"], observations[index])
        write_mask(view, masks[index])
    return NONE_FAILED


@kernel
def play_each(slots: Array, rows: Array, actions: Array) -> int:
    """Play an action in each of these rows and no more. Return the place of one that is refused, if any."""
    for place in range(len(rows)):
        slot = slots[rows[place]]
        if not _play_and_count(slot["game"], actions[place], slot["face_down"]):
            return place
    return NONE_FAILED


@helper
def _play_and_count(game: Record, move: int, face_down: Array) -> bool:
    """Make a move and keep ``face_down`` true. A count of the table would take longer than all the rest."""
    view = game["view"]
    seat, set_aside = view["seat"], view["set_aside_size"]
    if play(game, move) == REFUSED:
        return False
    source, target = source_of(move), target_of(move)
    finished_stack = target < TO_PILE and view["heights"][target] == 0
    if finished_stack or view["set_aside_size"] != set_aside:
        count_face_down(view, face_down)
    elif source < FROM_PILE:
        face_down[view["payoff_tops"][seat] if source == FROM_PAYOFF else source] -= 1
    return True


@subroutine
def _deal_next(slot: Record, index: int, size: int) -> None:
    """The learner's seat goes round, so sooner or later it starts. The seed draws where it begins."""
    slot["deal"] += size
    deal(slot["game"], slot["seed"], slot["deal"])
    count_face_down(slot["game"]["view"], slot["face_down"])
    place = agent_seed(slot["seed"], 0, _SEAT_DRAW) + index + slot["deal"] // size
    slot["learner"] = place % slot["game"]["view"]["rules"]["players"]
    slot["stage"], slot["is_new"] = TO_ACT, True


@helper
def _draw_opponent(slot: Record, members: Array) -> None:
    draw, slot["opponent"] = agent_seed(slot["seed"], slot["deal"], _OPPONENT_DRAW) / _SEEDS, NO_OPPONENT
    for member in range(slot["first_member"], slot["end_of_members"]):
        if draw < members[member]["share"]:
            slot["opponent"] = member
            return


@helper
def _opponent_replies(slot: Record, members: Array) -> bool:
    """Let any opponent play until the learner is to move or the game is over. False at an illegal plan.

    For one in Python the game is left WAITING, also at its end, of which that opponent has to hear.
    """
    game, view, learner = slot["game"], slot["game"]["view"], slot["learner"]
    if slot["stage"] != ANSWERED:
        if slot["opponent"] == NO_OPPONENT or (view["seat"] == learner and game["ending"] == IN_PLAY):
            return True
        if members[slot["opponent"]]["planner"] == 0:
            slot["stage"] = WAITING
            return True
    while view["seat"] != learner and game["ending"] == IN_PLAY:
        planner = _planner_at(members[slot["opponent"]]["planner"])
        if follow_plan(game, planner, plan_in(slot, planner)) == 0:
            return False
    count_face_down(view, slot["face_down"])
    slot["stage"] = TO_ACT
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
