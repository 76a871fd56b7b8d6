"""The games that describe tuned levels: turn by turn, against other players, and on equal piles."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

from spite.agents.base import Agent
from spite.agents.naming import load_agent
from spite.analysis.odd_turns import ODD_TURNS, odd_turns
from spite.analysis.turns import Turn, is_play, split_turns, turn_from
from spite.analysis.wording import plan_text
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules
from spite.runs.matches import MatchResult, play_matches
from spite.support.display import Records
from spite.support.fields import Json
from spite.tuning.matches.journal import Entry
from spite.tuning.matches.measuring import Request, StoredMatches, games_for
from spite.tuning.task.goals import Goal
from spite.tuning.task.task import Task

OTHER_PLAYERS = ("random", "greedy", "lookahead", "learned")
TYPICAL = "typical"

_SHARE = 1 / 20  # Of the games that confirm an even match, for each of these.
_LEAST_GAMES, _MOST_GAMES = 200, 1000
_RECORDED_GAMES = 100
_LEAST_IF_SLOW = 40  # A user's own agent may be.


def add_evidence(task: Task, matches: StoredMatches, levels: Mapping[Goal, Agent], reference: Agent) -> None:
    """Play and note all that the report shows of the ``levels``, which come easiest first."""
    journal, games = matches.journal, _match_games(task)
    if Entry.TURNS not in journal.entries:
        journal.add(Entry.TURNS, _turns(task, matches, levels, reference))

    def records(stage: str, pairings: Iterable[tuple[Agent, Agent, Rules]]) -> Records:
        matches.announce(stage)
        requests = []
        for level, other, rules in pairings:
            purpose = f"{stage}: {level.name} against {other.name} on piles of {rules.payoff}"
            requests.append(Request(purpose, level, other, rules, games, repeatable=True))
        return [
            {"payoff": each.rules.payoff, "level": each.agent.name, "opponent": each.opponent.name}
            | measured.fields()
            for each, measured in zip(requests, matches.measure(requests), strict=True)
        ]

    others, agents = [load_agent(name) for name in OTHER_PLAYERS], levels.values()
    cross_play = [(level, other, goal.rules) for goal, level in levels.items() for other in others]
    journal.add(Entry.CROSS_PLAY, records("cross-play", cross_play))
    piles = [replace(next(iter(levels)).rules, payoff=size) for size in _piles(levels)]
    on_equal = [(level, reference, rules) for rules in piles for level in agents]
    neighbours = [(harder, easier, rules) for rules in piles for easier, harder in pairwise(agents)]
    journal.add(Entry.EQUAL_PILES, [records("equal piles", on_equal), records("neighbours", neighbours)])


def evidence_games(task: Task) -> float:
    levels = len(task.goals)
    return (levels * len(OTHER_PLAYERS) + len(_piles(task.goals)) * (2 * levels - 1)) * _match_games(task)


def _match_games(task: Task) -> float:
    least = _LEAST_GAMES if task.tuned.is_skill else _LEAST_IF_SLOW
    return min(max(round(_SHARE * games_for(0.5, task.tolerance)), least), _MOST_GAMES)


def _piles(goals: Iterable[Goal]) -> list[int]:
    """The smallest, a middle and the largest of the levels' sizes."""
    sizes = sorted({goal.rules.payoff for goal in goals})
    return sorted({sizes[0], sizes[len(sizes) // 2], sizes[-1]})


def _turns(task: Task, matches: StoredMatches, levels: Mapping[Goal, Agent], reference: Agent) -> Json:
    """By level, how its turns look in games against the reference."""
    matches.announce("odd turns")
    games = min(_match_games(task), _RECORDED_GAMES)
    requests = [
        Request(f"turns: {goal.name}", level, reference, goal.rules, games, repeatable=True)
        for goal, level in levels.items()
    ]
    recorded = [replace(request.match(task.seed), record=True) for request in requests]
    results = play_matches(matches.workers, recorded)
    return {goal.name: _turns_seen(result) for goal, result in zip(levels, results, strict=True)}


def _turns_seen(result: MatchResult) -> Json:
    """Of a level's recorded match: its odd turns a game, the first of each kind, and a typical turn."""
    counts, examples, lengths, by_length = Counter[str](), dict[str, Turn](), list[int](), dict[int, Turn]()
    for turns in turns_by_game(result):
        for kind, turn in odd_turns(turns):
            counts[kind] += 1
            examples.setdefault(kind, turn.part(len(turn.moves) - 1))
        # Typical is a turn from the middle of a game that plays the median number of cards, if it plays any.
        for turn in turns[len(turns) // 2 :]:
            if is_play(turn.moves[0]):
                lengths.append(len(turn.moves))
                by_length.setdefault(len(turn.moves), turn)
    if lengths:
        examples[TYPICAL] = by_length[median_high(lengths)]
    games = len(result.batch.rows)
    return {
        "games": games,
        "odd_turns": {kind: counts[kind] / games for kind in ODD_TURNS},
        "examples": {kind: _shown(turn) for kind, turn in examples.items()},
    }


def turns_by_game(result: MatchResult) -> Iterator[list[Turn]]:
    """Those of the match's agent, not of its opponent."""
    for row in result.batch.rows:
        start = Game(result.setup.rules, seed=result.setup.seed, deal=int(row["deal"]))
        whole = turn_from(start, [NOTATION[move] for move in result.batch.moves[int(row["game"])]])
        yield [turn for turn in split_turns(whole.states, whole.moves) if row["agents"][turn.seat] == 0]


def _shown(turn: Turn) -> Json:
    before, after = (dict(turn.states[at].view(turn.seat)) for at in (0, -1))
    return {"before": before, "moves": plan_text(turn), "after": after}
