"""The fast loop: whole games between compiled agents, without a return to Python."""

import numpy as np

from spite.agents.greedy import greedy_move, greedy_settings_at
from spite.arena.move_log import MOVE_LOG, is_full, log_cards, log_moves
from spite.arena.positions import take_position
from spite.arena.timing import ENTRANT, timed_plan, wants_timing
from spite.arena.watch import WATCH, note_plan
from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.ending import score, turns_taken
from spite.engine.play import play_unchecked
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.planner import PLANNER, follow_plan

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

# What the loop is to play, and where it stands.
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
        ("refused", "i8"),  # The illegal move after ILLEGAL_PLAN.
        ("log", MOVE_LOG),
    ],
    align=True,
)

# Why `play_on` returned. PAUSED covers a stop, a full log and the turn of an agent that is not compiled.
FINISHED, PAUSED, EMPTY_PLAN, ILLEGAL_PLAN = range(4)
_FOLLOWED = -1  # A plan was followed, and the loop goes on.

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
    _seat_agents(loop, entrants, row, game["view"]["rules"]["players"])
    loop["game"], loop["moves"], loop["move_limit"] = row["game"], 0, _NO_LIMIT
    loop["log"]["is_kept"] = loop["log"]["size"] = 0
    if loop["watch"]:
        _watch_at(loop["watch"])["logged"] = 0


@helper
def _seat_agents(loop: Record, entrants: Array, row: Record, players: int) -> None:
    number = row["deal"] if loop["seeds_by_deal"] else row["game"]
    loop["timed"] = 0
    for seat in range(players):
        loop["seeds"][seat] = agent_seed(loop["seed"], number, seat)
        loop["agents"][seat] = row["agents"][seat]
        loop["entrants"][seat] = entrants[row["agents"][seat]]
        entrant = _entrant_at(loop["entrants"][seat])
        loop["planners"][seat] = entrant["planner"]
        loop["timed"] |= wants_timing(entrant, loop["seeds"][0])


@kernel
def play_on(game: Record, loop: Record) -> int:
    """Let the compiled agents move for as long as they can, and say why that ended."""
    is_plain = not (loop["timed"] or loop["log"]["is_kept"])
    while game["ending"] == IN_PLAY:
        seat = game["view"]["seat"]
        if loop["stop"] or loop["planners"][seat] == 0 or is_full(loop["log"]):
            return PAUSED
        if loop["watch"]:
            if loop["moves"] >= loop["move_limit"]:
                return PAUSED
            note_plan(_watch_at(loop["watch"]), loop, seat)
        planner = _planner_at(loop["planners"][seat])
        if is_plain and planner["is_greedy"]:
            _play_greedy_turn(game, planner, loop)
            continue
        status = _play_plan(game, planner, loop)
        if status != _FOLLOWED:
            return status
    return FINISHED


@helper
def _play_greedy_turn(game: Record, planner: Record, loop: Record) -> None:
    """greedy decides faster than a call is made or a move is checked, so it is compiled into the loop."""
    moves, turn, settings = 0, game["turn"], greedy_settings_at(planner["memory"])
    while game["turn"] == turn and game["ending"] == IN_PLAY:
        play_unchecked(game, greedy_move(game["view"], settings))
        moves += 1
    loop["moves"] += moves


@helper
def _play_plan(game: Record, planner: Record, loop: Record) -> int:
    """Ask the mover for a plan, and follow it."""
    view, log, played = game["view"], loop["log"], game["played"]
    seat = view["seat"]
    entrant, planner["seed"] = _entrant_at(loop["entrants"][seat]), loop["seeds"][seat]
    count = timed_plan(view, planner, entrant) if loop["timed"] else call_at(planner["policy"], view, planner)
    if log["is_kept"]:
        log_cards(log, view, planner["plan"], count)
    made = follow_plan(game, planner, count)
    if made == 0:
        # Whatever came before an illegal move was a play to the centre, and the game counts those.
        made = game["played"] - played
        log_moves(log, seat, planner["plan"], made)
        loop["refused"] = planner["plan"][made]
        return ILLEGAL_PLAN if count > 0 else EMPTY_PLAN
    if loop["timed"]:
        entrant["timed_moves"] += made
    if log["is_kept"]:
        log_moves(log, seat, planner["plan"], made)
    loop["moves"] += made
    return _FOLLOWED


@kernel
def write_result(game: Record, row: Record) -> None:
    view = game["view"]
    row["first"], row["winner"], row["ending"] = game["first"], game["winner"], game["ending"]
    row["turns"] = turns_taken(game)
    for seat in range(view["rules"]["players"]):
        row["left"][seat] = view["payoff_sizes"][seat]
        row["scores"][seat] = score(game, seat)
