"""The fast loop: whole games between compiled agents, without a return to Python."""

import numpy as np

from spite.agents.greedy import greedy_move, greedy_settings_at
from spite.arena.cpu_clock import cpu_nanoseconds
from spite.arena.positions import take_position
from spite.arena.watch import MOVING, WATCH
from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.ending import score, turns_taken
from spite.engine.legal import card_from
from spite.engine.moves import FROM_PILE, PASS, source_of
from spite.engine.play import REFUSED, play
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import GAME, IN_PLAY, NO_CARD, discard_at
from spite.jit.clock import nanoseconds
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.planner import MAX_PLAN, PLANNER, follow_plan

# One game: what is to be played, and then what came of it.
ROW = np.dtype(
    [
        ("game", "i8"),
        ("deal", "i8"),
        ("agents", "i2", (MAX_PLAYERS,)),  # By seat: an index into the agents of the run.
        ("first", "i1"),
        ("winner", "i1"),
        ("ending", "i1"),
        ("turns", "i4"),
        ("moves", "i4"),
        ("left", "i2", (MAX_PLAYERS,)),
        ("scores", "i4", (MAX_PLAYERS,)),
    ],
    align=True,
)

# One agent of the run.
ENTRANT = np.dtype(
    [
        ("planner", "i8"),  # The address of its planner, or 0 if it is not compiled.
        ("nanoseconds", "i8"),  # What its timed moves took.
        ("timed_moves", "i8"),
    ],
    align=True,
)

_TAPE_ROOM = 2 * MAX_PLAN
LOOP = np.dtype(
    [
        ("seed", "i8"),
        ("seeds_by_deal", "i8"),  # Whether agents' seeds come from the deal's number and not the game's.
        ("positions", "i8"),  # The address of an array of GAME to start from.
        ("position_count", "i8"),  # With none, the cards are dealt.
        ("watch", "i8"),  # The address of a WATCH, or 0.
        ("move_limit", "i8"),  # A watched game pauses after this many moves.
        ("done", "i8"),  # Rows played so far. The loop starts here, so it can go on after a stop.
        ("stop", "i8"),  # Another thread sets this to make the loop return.
        ("game", "i8"),
        ("agents", "i8", (MAX_PLAYERS,)),
        ("seeds", "i8", (MAX_PLAYERS,)),
        ("entrants", "i8", (MAX_PLAYERS,)),  # By seat, the address of an ENTRANT.
        ("planners", "i8", (MAX_PLAYERS,)),  # By seat, the address of a PLANNER, or 0.
        ("moves", "i8"),  # Made so far in this game.
        ("timed", "i8"),  # Whether this game is in the sample that is timed.
        ("taping", "i8"),  # Whether its moves are put on the tape.
        ("refused", "i8"),  # The illegal move after ILLEGAL_PLAN.
        ("taped", "i8"),
        ("tape", "u1", (_TAPE_ROOM,)),
        ("tape_seats", "u1", (_TAPE_ROOM,)),
        ("tape_cards", "u1", (_TAPE_ROOM,)),
    ],
    align=True,
)

# Why `play_on` returned. PAUSED covers a stop, a full tape and the turn of an agent that is not compiled.
FINISHED, PAUSED, EMPTY_PLAN, ILLEGAL_PLAN = range(4)

# Reading the clock costs as much as a greedy move, so after the first moves few games are timed.
_ALWAYS_TIMED_MOVES = 500
_ONE_GAME_IN = 1024
_SLOWEST_CLOCK = 1000  # Nanoseconds. A reading that took longer was interrupted.
# The CPU clock is slow to read, so quick agents go by the wall clock, without any long wait for a core.
_QUICK_MOVE, _LONGEST_QUICK_PLAN = 1000, 50_000

_NO_LIMIT = 2**62
_GAME_BYTES = GAME.itemsize

_game_at = record_reader(GAME)
_watch_at = record_reader(WATCH)
_planner_at = record_reader(PLANNER)
_entrant_at = record_reader(ENTRANT)


@kernel
def play_rows(game: Record, entrants: Array, rows: Array, loop: Record) -> None:
    """Play the rows from ``loop["done"]`` on. ``entrants`` holds the address of each agent's ENTRANT.

    At a bad plan it returns, and at an agent's exception it raises, with ``done`` at that game.
    """
    while loop["done"] < len(rows):
        row = rows[loop["done"]]
        set_up(game, entrants, row, loop)
        if play_on(game, loop) != FINISHED:
            return
        write_result(game, row)
        row["moves"] = loop["moves"]
        loop["done"] += 1


@kernel
def set_up(game: Record, entrants: Array, row: Record, loop: Record) -> None:
    """Deal the game of a row, and seat its agents."""
    if loop["position_count"]:
        position = _game_at(loop["positions"] + row["deal"] % loop["position_count"] * _GAME_BYTES)
        take_position(game, position, loop["seed"], row["deal"])
    else:
        deal(game, loop["seed"], row["deal"])
    loop["game"], loop["move_limit"] = row["game"], _NO_LIMIT
    number = row["deal"] if loop["seeds_by_deal"] else row["game"]
    fewest_timed = _ALWAYS_TIMED_MOVES
    for seat in range(game["view"]["rules"]["players"]):
        loop["seeds"][seat] = agent_seed(loop["seed"], number, seat)
        loop["agents"][seat] = row["agents"][seat]
        loop["entrants"][seat] = entrants[row["agents"][seat]]
        entrant = _entrant_at(loop["entrants"][seat])
        loop["planners"][seat] = entrant["planner"]
        fewest_timed = min(fewest_timed, entrant["timed_moves"])
    # A seed picks the sample, since every nth game could fall in step with the tables.
    loop["timed"] = fewest_timed < _ALWAYS_TIMED_MOVES or loop["seeds"][0] % _ONE_GAME_IN == 0
    loop["moves"] = loop["taping"] = loop["taped"] = 0
    if loop["watch"]:
        _watch_at(loop["watch"])["taped"] = 0


@kernel
def play_on(game: Record, loop: Record) -> int:
    """Let the compiled agents move for as long as they can, and say why that ended."""
    view, timed, taping = game["view"], loop["timed"], loop["taping"]
    while game["ending"] == IN_PLAY:
        seat, played = view["seat"], game["played"]
        if loop["stop"] or loop["planners"][seat] == 0 or loop["taped"] > _TAPE_ROOM - MAX_PLAN:
            return PAUSED
        if loop["watch"]:
            if loop["moves"] >= loop["move_limit"]:
                return PAUSED
            _tell_watch(_watch_at(loop["watch"]), loop, seat)
        planner = _planner_at(loop["planners"][seat])
        if planner["is_greedy"] and not (timed | taping):
            made = _play_greedy_turn(game, greedy_settings_at(planner["memory"]))
            loop["moves"] += made
            if made:
                continue
        planner["seed"] = loop["seeds"][seat]
        count = _timed_plan(view, planner, loop) if timed else call_at(planner["policy"], view, planner)
        if taping:
            _put_cards_on_tape(loop, view, planner["plan"], min(count, MAX_PLAN))
        made = follow_plan(game, planner, count)
        if made == 0:
            # Whatever came before an illegal move was a play to the centre, and the game counts those.
            made = game["played"] - played
            _put_on_tape(loop, seat, made)
            loop["refused"] = planner["plan"][made]
            return ILLEGAL_PLAN if count > 0 else EMPTY_PLAN
        if timed:
            _entrant_at(loop["entrants"][seat])["timed_moves"] += made
        if taping:
            _put_on_tape(loop, seat, made)
        loop["moves"] += made
    return FINISHED


@helper
def _tell_watch(watch: Record, loop: Record, seat: int) -> None:
    watch["calls"] += 1
    watch["task"], watch["agent"], watch["seat"] = MOVING, loop["agents"][seat], seat
    watch["game"], watch["moves"], watch["batch_size"] = loop["game"], loop["moves"], 0


@helper
def _play_greedy_turn(game: Record, settings: Record) -> int:
    """greedy decides faster than a call is made, so it is compiled into the loop. Return its moves."""
    moves, turn = 0, game["turn"]
    while game["turn"] == turn and game["ending"] == IN_PLAY:
        if play(game, greedy_move(game["view"], settings)) == REFUSED:
            break
        moves += 1
    return moves


@helper
def _timed_plan(view: Record, planner: Record, loop: Record) -> int:
    entrant = _entrant_at(loop["entrants"][view["seat"]])
    is_quick = entrant["nanoseconds"] < _QUICK_MOVE * entrant["timed_moves"]
    before, start = _now(is_quick), _now(is_quick)
    count = call_at(planner["policy"], view, planner)
    taken = _now(is_quick) - start - min(start - before, _SLOWEST_CLOCK)
    entrant["nanoseconds"] += min(taken, _LONGEST_QUICK_PLAN) if is_quick else taken
    return count


@helper
def _now(is_quick: bool) -> int:
    return nanoseconds() if is_quick else cpu_nanoseconds()


@helper
def _put_cards_on_tape(loop: Record, view: Record, plan: Array, count: int) -> None:
    """The card that each move will take, if the plan is followed that far."""
    for index in range(count):
        move = int(np.int64(plan[index]))
        source, card = source_of(move), NO_CARD
        if source < FROM_PILE:
            card = card_from(view, source)
        elif move < PASS:
            depth = view["depths"][view["seat"], source - FROM_PILE]
            for earlier in range(index):
                depth -= source_of(int(np.int64(plan[earlier]))) == source
            card = discard_at(view, view["seat"], source - FROM_PILE, max(depth, 0))
        loop["tape_cards"][loop["taped"] + index] = card


@helper
def _put_on_tape(loop: Record, seat: int, made: int) -> None:
    plan = _planner_at(loop["planners"][seat])["plan"]
    for index in range(made):
        loop["tape"][loop["taped"]], loop["tape_seats"][loop["taped"]] = plan[index], seat
        loop["taped"] += 1


@kernel
def write_result(game: Record, row: Record) -> None:
    view = game["view"]
    row["first"], row["winner"], row["ending"] = game["first"], game["winner"], game["ending"]
    row["turns"] = turns_taken(game)
    for seat in range(view["rules"]["players"]):
        row["left"][seat] = view["payoff_sizes"][seat]
        row["scores"][seat] = score(game, seat)
