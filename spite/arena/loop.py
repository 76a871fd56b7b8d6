"""The fast loop: whole games between compiled agents, without a return to Python."""

import numpy as np

from spite.agents.greedy import greedy_move, greedy_settings_at
from spite.arena.positions import take_position
from spite.arena.timing import TIMING, timed_plan, wants_timing
from spite.arena.watch import WATCH, note_plan
from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.ending import score, turns_taken
from spite.engine.legal import card_from
from spite.engine.moves import PASS, source_of
from spite.engine.play import FORESEEN, REFUSED, play, play_unchecked
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import GAME, IN_PLAY, NO_CARD
from spite.jit.clock import nanoseconds
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.planner import MAX_PLAN, PLANNER

# One game: what is to be played, and then what came of it.
ROW = np.dtype(
    [
        ("game", "i8"),
        ("deal", "i8"),
        ("table", "i4"),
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

LOG_ROOM = 4 * MAX_PLAN

# What the loop is to play, and where it stands.
LOOP = np.dtype(
    [
        ("seed", "i8"),
        ("seeds_by_deal", "i8"),  # Whether agents' seeds come from the deal's number and not the game's.
        ("positions", "i8"),  # The address of an array of GAME to start from.
        ("position_count", "i8"),  # With none, the cards are dealt.
        ("all_timings", "i8"),  # The address of an array of TIMING, by table and agent.
        ("watch", "i8"),  # The address of a WATCH, or 0.
        ("move_limit", "i8"),  # A watched game pauses after this many moves.
        ("done", "i8"),  # Rows played so far. The loop starts here, so it can go on after a stop.
        ("stop", "i8"),  # Another thread sets this to make the loop return.
        ("game", "i8"),
        ("agents", "i8", (MAX_PLAYERS,)),
        ("seeds", "i8", (MAX_PLAYERS,)),
        ("timings", "i8", (MAX_PLAYERS,)),  # By seat, the address of a TIMING.
        ("planners", "i8", (MAX_PLAYERS,)),  # By seat, the address of a PLANNER, or 0.
        ("moves", "i8"),  # Made so far in this game.
        ("timed", "i8"),  # Whether this game is in the sample that is timed.
        # The moves since Python last emptied the log, for records and for agents' `history`.
        ("keeps_log", "i8"),
        ("logged", "i8"),
        ("logged_moves", "u1", (LOG_ROOM,)),
        ("logged_seats", "u1", (LOG_ROOM,)),
        ("logged_cards", "u1", (LOG_ROOM,)),
    ],
    align=True,
)

# Why `play_on` returned. PAUSED covers a stop, a full log and the turn of an agent that is not compiled.
FINISHED, PAUSED, EMPTY_PLAN, ILLEGAL_PLAN = range(4)
_FOLLOWED = -1  # A plan was followed, and the loop goes on.

NO_LIMIT = 2**62
_QUICK_GAMES = 16  # If so many were played in time, the clock need not be read after each.
_GAME_BYTES, _TIMING_BYTES = GAME.itemsize, TIMING.itemsize

_game_at = record_reader(GAME)
_watch_at = record_reader(WATCH)
_planner_at = record_reader(PLANNER)
_timing_at = record_reader(TIMING)


@kernel
def play_rows(game: Record, planners: Array, rows: Array, loop: Record, deadline: int) -> None:
    """Play the rows from ``loop["done"]`` on, until the deadline has passed. ``planners`` are by agent.

    At a bad plan it returns, and at an agent's exception it raises, with ``done`` at that game.
    """
    while loop["done"] < len(rows):
        row = rows[loop["done"]]
        set_up(game, planners, row, loop)
        if play_on(game, loop) != FINISHED:
            return
        write_result(game, row, loop["moves"])
        loop["done"] += 1
        if _is_late(loop["done"], deadline):
            return


@helper
def _is_late(done: int, deadline: int) -> bool:
    return (done < _QUICK_GAMES or done % _QUICK_GAMES == 0) and nanoseconds() > deadline


@kernel
def set_up(game: Record, planners: Array, row: Record, loop: Record) -> None:
    """Deal the game of a row, and seat its agents."""
    if loop["position_count"]:
        position = _game_at(loop["positions"] + row["deal"] % loop["position_count"] * _GAME_BYTES)
        take_position(game, position, loop["seed"], row["deal"])
    else:
        deal(game, loop["seed"], row["deal"])
    _seat_agents(loop, planners, row, game["view"]["rules"]["players"])
    loop["game"], loop["move_limit"] = row["game"], NO_LIMIT
    loop["moves"] = loop["keeps_log"] = loop["logged"] = 0
    if loop["watch"]:
        _watch_at(loop["watch"])["logged"] = 0


@helper
def _seat_agents(loop: Record, planners: Array, row: Record, players: int) -> None:
    number = row["deal"] if loop["seeds_by_deal"] else row["game"]
    loop["timed"] = 0
    for seat in range(players):
        agent = row["agents"][seat]
        loop["seeds"][seat] = agent_seed(loop["seed"], number, seat)
        loop["agents"][seat], loop["planners"][seat] = agent, planners[agent]
        loop["timings"][seat] = loop["all_timings"] + (row["table"] * len(planners) + agent) * _TIMING_BYTES
        loop["timed"] |= wants_timing(_timing_at(loop["timings"][seat]), loop["seeds"][0])


@kernel
def play_on(game: Record, loop: Record) -> int:
    """Let the compiled agents move for as long as they can, and say why that ended."""
    is_plain = not (loop["timed"] or loop["keeps_log"])
    while game["ending"] == IN_PLAY:
        seat = game["view"]["seat"]
        if loop["stop"] or loop["planners"][seat] == 0 or log_is_full(loop):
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
    """Ask the mover for a plan, and make its moves for as long as they lead where it foresaw."""
    view = game["view"]
    timing, planner["seed"] = _timing_at(loop["timings"][view["seat"]]), loop["seeds"][view["seat"]]
    count = timed_plan(view, planner, timing) if loop["timed"] else call_at(planner["policy"], view, planner)
    made, status = 0, FORESEEN
    while made < min(count, MAX_PLAN) and status == FORESEEN:
        status = make_move(game, loop, int(np.int64(planner["plan"][made])))
        made += 1
    if loop["timed"]:
        timing["moves"] += made
    return EMPTY_PLAN if made == 0 else ILLEGAL_PLAN if status == REFUSED else _FOLLOWED


@helper
def make_move(game: Record, loop: Record, move: int) -> int:
    """``play``, with the count of moves and the log. A move that is refused lies just past the log's end."""
    if loop["keeps_log"]:
        view, place = game["view"], loop["logged"]
        loop["logged_moves"][place], loop["logged_seats"][place] = move, view["seat"]
        loop["logged_cards"][place] = card_from(view, source_of(move)) if move < PASS else NO_CARD
    status = play(game, move)
    if status != REFUSED:
        loop["moves"] += 1
        loop["logged"] += loop["keeps_log"]
    return status


@helper
def log_is_full(loop: Record) -> bool:
    """Whether a further plan might not fit."""
    return loop["logged"] > LOG_ROOM - MAX_PLAN


@kernel
def write_result(game: Record, row: Record, moves: int) -> None:
    view = game["view"]
    row["first"], row["winner"], row["ending"] = game["first"], game["winner"], game["ending"]
    row["turns"], row["moves"] = turns_taken(game), moves
    for seat in range(view["rules"]["players"]):
        row["left"][seat] = view["payoff_sizes"][seat]
        row["scores"][seat] = score(game, seat)
