"""Counting a level's mistakes in recorded games, as a player without handicaps sees them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from spite.agents.levels.manners import count_manners
from spite.agents.plans import Judge
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.play import FORESEEN
from spite.engine.position import View
from spite.runs.matches import MatchResult
from spite.tuning.counts import OPPONENT

BLUNDER = 1.0  # Pay-off cards of expected lead that one decision gives away.
MISTAKES = ("blunders", "missed_wins", "unsafe_turns", "passed_payoffs")

_NOT_AT_RISK = ("open", "wins")


@dataclass(frozen=True)
class _Decision:
    """Moves up to a discard or a newly revealed card."""

    view: View
    moves: list[str]
    passes_payoff: bool  # It ends the turn while the pay-off card fits.


def count_mistakes(played: MatchResult, judge: Judge) -> dict[str, int]:
    """Totals for the match's opponent: its MISTAKES and manners, with its games, turns and moves."""
    counts = Counter(dict.fromkeys((*MISTAKES, "games", "turns", "moves"), 0))
    rules, seed = played.setup.rules, played.setup.seed
    for row in played.batch.rows:
        seats = [seat for seat in range(rules.players) if row["agents"][seat] == OPPONENT]
        game = Game(rules, seed=seed, deal=int(row["deal"]))
        moves = played.batch.moves[int(row["game"])]
        manners = count_manners(game.clone(), moves, seats)
        counts.update({name: manners[name] for name in ("idle_turns", "absurd_discards")})
        decisions = _decisions(game, moves)
        turns = [list(turn) for _, turn in groupby(decisions, lambda decision: decision.view["seat"])]
        counts["games"] += len(seats)
        for turn in turns:
            if (seat := turn[0].view["seat"]) in seats:
                counts.update(_mistakes_of(turn, judge, has_won=turn is turns[-1] and row["winner"] == seat))
    return dict(counts)


def _decisions(game: Game, moves: bytes) -> Iterator[_Decision]:
    view, plan = game.view(), []
    for move in moves:
        plan.append(NOTATION[move])
        passes_payoff = "-C" not in plan[-1] and any(each[0] == "P" for each in game.legal_moves())
        if game.play_number(move) != FORESEEN:
            yield _Decision(view, plan, passes_payoff)
            if not game.over:
                view, plan = game.view(), []


def _mistakes_of(turn: list[_Decision], judge: Judge, *, has_won: bool) -> dict[str, int]:
    """A win or a safe ending may take several decisions, so those are judged by the whole turn."""
    best = [judge.ranked(decision.view, limit=1)[0] for decision in turn]
    made = [judge.weigh(decision.view, decision.moves) for decision in turn]
    could_be_safe = any(plan.verdict in _NOT_AT_RISK for plan in best)
    return {
        "turns": 1,
        "moves": sum(len(decision.moves) for decision in turn),
        "blunders": sum(ideal.value - real.value >= BLUNDER for ideal, real in zip(best, made, strict=True)),
        "missed_wins": not has_won and any(plan.verdict == "wins" for plan in best),
        "unsafe_turns": could_be_safe and made[-1].verdict == "unsafe",
        "passed_payoffs": turn[-1].passes_payoff,
    }
