"""A probe shows what an agent's code and parameters do not, such as that its model has been retrained.

The agent plays one turn in each of some fixed positions, and then does so again. The probe holds those
turns, and a hash of each file that it was seen to read.
"""

import math
import statistics
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from spite.agents.base import Call, Fault
from spite.agents.catalogue import BuiltIn
from spite.agents.data_files import digest_of
from spite.arena.arena import Arena
from spite.arena.setup import make_setup
from spite.arena.watch import IDLE
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.support.errors import InputError

FORFEIT = "a forfeit"

# Stored probes rest on these three.
_SEED = 0x50524F4245
_POSITIONS = 200
_TURNS_A_DEAL = 100

_SAMPLE_GAMES = 60  # Of greedy's, for the length of a game.

# A slow agent, which may be paid for by the call, gets only the first few positions.
_SECONDS, _FEWEST_POSITIONS = 1.0, 4
_SHARE_OF_BUDGET = 0.02  # Of the calls that are left, for the first tries.
_CALLS_A_TURN = 4  # To be expected.
_LARGEST_FILE = 2**30

_MANY_POSITIONS = 100  # An agent that repeats itself in so many is not expected to differ in any by chance.
_CHANCE = 1e-4  # Of taking an unchanged agent that chooses at random for a changed one.


@dataclass(frozen=True)
class Probe:
    turns: Sequence[Sequence[str]] = ()  # For each position, the moves of the first and the second try.
    files: dict[str, str] = field(default_factory=dict)  # Hashes, by name.
    paths: dict[str, str] = field(default_factory=dict)  # Where those files are. This is not stored,
    # and nor is what a game is likely to take, for one seat.
    calls_a_game: float = 0.0
    seconds_a_game: float = 0.0

    @property
    def repeats_itself(self) -> bool:
        return all(first == second for first, second in self.turns)

    @property
    def is_brief(self) -> bool:
        """Whether an agent that chooses at random could have repeated itself in it by luck."""
        return len(self.turns) < _MANY_POSITIONS

    def change_since(self, old: "Probe") -> str | None:
        """What shows that this is another agent than the ``old`` one, if anything does."""
        for name in sorted(self.files.keys() & old.files.keys()):
            if self.files[name] != old.files[name]:
                return f"it reads {name}, which has other contents"
        both = list(zip(old.turns, self.turns, strict=False))
        # Four tries that fall into two equal pairs can do so in three ways. For one agent, each is as likely.
        paired = [(was, now) for was, now in both if sorted(map([*was, *now].count, [*was, *now])) == [2] * 4]
        changed = [(was[0], now[0]) for was, now in paired if was[0] == was[1]]
        if old.repeats_itself and self.repeats_itself:
            is_sure = len(changed) >= (1 if len(both) >= _MANY_POSITIONS else 2)
        else:
            is_sure = _chance_of_at_least(len(changed), len(paired), 1 / 3) < _CHANCE
        if not is_sure:
            return None
        was, now = changed[0]
        return f"it plays otherwise in {len(changed)} of {len(both)} test positions, such as {now} for {was}"


def _chance_of_at_least(hits: int, tries: int, chance: float) -> float:
    return sum(math.comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(hits, tries + 1))


def probe(arena: Arena, agent: int) -> Probe:
    """An agent that has hung or crashed its process is not asked again."""
    found = Probe() if arena.breakdowns else _probe_turns(arena, agent)
    by_player = {} if arena.breakdowns else arena.lineup.player(agent).files_read()
    for name, path in (arena.setup.agents[agent].files_read() | by_player).items():
        with suppress(OSError, InputError):  # It may have looked for a file that is not there.
            if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
                found.files[name], found.paths[name] = digest_of(path), str(path)
    return found


def _probe_turns(arena: Arena, agent: int) -> Probe:
    """It is asked through the player that it has in the arena, so that no model is loaded twice."""
    player, (positions, moves_a_seat) = arena.lineup.player(agent), _positions(arena.setup.rules)
    if (ledger := arena.supervisor.ledger) and (left := ledger.calls_left()) is not None:
        positions = positions[: int(left * _SHARE_OF_BUDGET / _CALLS_A_TURN)]
    calls: list[Call] = []

    def turn_in(number: int) -> str:
        arena.watch.begin(number)
        try:
            return " ".join(arena.play_turn(agent, positions[number][0].clone(), number))
        except Fault:
            return FORFEIT
        finally:
            calls.extend(player.calls)

    with player.seated():
        first = _first_tries(turn_in, len(positions))
        turns = [(moves, turn_in(number)) for number, moves in enumerate(first)]
    arena.watch.call(IDLE)
    arena.supervisor.check_not_stopped()
    player.seconds = 0.0
    seconds = statistics.median(call.seconds for call in calls) if calls else 0.0
    moves = sum(len(each.split()) for tries in turns for each in tries if each != FORFEIT)
    calls_a_game = moves_a_seat * (len(calls) / moves * _share_of_greedy(first, positions) if moves else 1)
    return Probe(turns, calls_a_game=calls_a_game, seconds_a_game=seconds * calls_a_game)


def _first_tries(turn_in: Callable[[int], str], positions: int) -> list[str]:
    tries: list[str] = []
    began = time.monotonic()
    for number in range(positions):
        moves = turn_in(number)
        is_late = time.monotonic() - began > _SECONDS
        if is_late and moves == FORFEIT:  # It may have run out of time, which costs too much to repeat.
            break
        tries.append(moves)
        if number == 0:  # That turn may have loaded a model.
            began = time.monotonic()
        elif is_late and len(tries) >= _FEWEST_POSITIONS:
            break
    return tries


def _share_of_greedy(turns: Sequence[str], positions: Sequence[tuple[Game, int]]) -> float:
    """How many moves an agent is likely to make in a game, for each of greedy's.

    A longer turn than greedy's only spends cards that greedy had saved, which its own games would lack.
    Shorter turns make for more of them, and the square root fits that for agents from random to lookahead.
    """
    lengths = [(len(turn.split()), greedys) for turn, (_, greedys) in zip(turns, positions, strict=False)]
    return math.sqrt(sum(map(min, lengths)) / sum(greedys for _, greedys in lengths))


@lru_cache(maxsize=4)
def _positions(rules: Rules) -> tuple[list[tuple[Game, int]], float]:
    """Some of greedy's turns, and how many moves a seat makes in its games.

    They are mixed so that even the first few come from every phase.
    """
    games, turns = (_greedy_turns(rules, deal) for deal in count()), list[tuple[Game, int]]()
    while len(turns) < _POSITIONS:
        turns += next(games)
    order = sorted(range(len(turns)), key=lambda number: zlib.crc32(b"%d" % number))
    setup = make_setup(["greedy"] * 2, (), rules, _SEED, record=_SAMPLE_GAMES)
    moves = Arena(setup).play(setup.schedule.rows(range(_SAMPLE_GAMES))).rows["moves"].mean()
    return [turns[number] for number in order[:_POSITIONS]], float(moves) / rules.players


def _greedy_turns(rules: Rules, deal: int) -> Iterator[tuple[Game, int]]:
    """The start of each turn in a game against itself, and its number of moves."""
    greedy, game = BuiltIn("greedy").new_planner(), Game(rules, seed=_SEED, deal=deal)
    while not game.over and (turn := int(game.record["turn"])) < _TURNS_A_DEAL:
        start, moves = game.clone(), 0
        while not game.over and game.record["turn"] == turn:
            game.play_number(greedy.plan(game.record["view"], _SEED)[0])
            moves += 1
        yield start, moves
