"""The one judge of turns, behind hints, reviews and ``spite analyse``.

The judging agent chooses a plan from the mover's view, on sampled worlds of its own. Where that differs
from what was played, both plans are measured on other worlds. Measuring on the same ones would count the
luck that made a plan look best.
"""

from collections import Counter
from dataclasses import dataclass, replace

from spite.agents.catalogue import BUILT_INS, BuiltIn
from spite.agents.plans import Judge, Plan
from spite.analysis.chances import split_value, spread_of
from spite.analysis.kinds import Option, diagnosis, missed_win_reason, passing_up_reason, phase_of
from spite.analysis.reviews import Decision, TurnReview
from spite.analysis.turns import Turn, is_payoff, is_play, rest_of, same_position, turn_from
from spite.analysis.worlds import prospects
from spite.engine.game import Game
from spite.engine.position import View
from spite.search.settings import MAX_BUDGET

JUDGE = "master"

# A person waits for a hint, and could not tell why one holds back a pay-off card that fits.
_CHOOSING = {"worlds": 256, "eager": True}
_WORLDS = range(64)
_SECOND_WORLDS = range(_WORLDS.stop, _WORLDS.stop + 512)
_NOTICEABLE = 0.05  # Cards.


@dataclass(frozen=True)
class Hint:
    """Moves up to a discard or a newly revealed card. ``reason`` says why they pass up a pay-off card."""

    moves: tuple[str, ...]
    reason: str = ""


class TurnJudge:
    """It keeps scratch space, so each thread needs its own. The same turn always gets the same review."""

    def __init__(self) -> None:
        network = BUILT_INS[JUDGE].network
        assert network is not None
        searcher = BuiltIn(network.player)
        self._chooser = Judge(BuiltIn(JUDGE).with_params(**_CHOOSING))
        self._player = searcher.with_params(nodes=60, beam=1, finalists=2).new_planner()
        self._wide = Judge(searcher.with_params(nodes=MAX_BUDGET, beam=0))
        self._discarder = Judge(searcher.with_params(nodes=1, beam=1, eager=False, finalists=4))

    def hint(self, turn: Turn) -> Hint:
        """What to play next, in a turn that has got so far. A plan that was begun is finished."""
        begun = turn.part(sum(len(plan.moves) for plan in turn.plans()))
        game, moves = begun.states[-1], self._advice(begun.states[0]).moves
        if begun.moves:
            moves = rest_of(turn_from(begun.states[0], moves), begun) or self._advice(game).moves
        return Hint(moves, "" if is_play(moves[-1]) else self._why_not_pay(game, moves))

    def review(self, turn: Turn) -> TurnReview:
        start, seat = turn.states[0], turn.seat
        first, decisions = self._advice(start), []
        for plan in turn.plans():
            advice = first if plan.at == turn.at else self._advice(plan.states[0])
            rest, better = turn.part(plan.at - turn.at), turn_from(plan.states[0], advice.moves)
            if same_position(plan.states[-1], better.states[-1], seat):
                continue
            if self._comes_to_the_same(better, rest) or (advice.verdict == "wins" and _is_won(turn)):
                break
            decisions.append(self._decision(plan, better, misses_win=advice.verdict == "wins"))
        chance = _chance(first, start)
        return TurnReview(
            seat=seat, at=turn.at, moves=turn.moves, chance_before=chance, decisions=(*decisions,)
        )

    def measured_again(self, decision: Decision) -> Decision:
        """On more and other worlds, for a decision that was singled out by its first measurement."""
        played, better = (
            prospects(decision.view, moves, self._player, _SECOND_WORLDS)
            for moves in (decision.played, decision.better)
        )
        return replace(decision, loss=better.lead - played.lead, chance_lost=better.chance - played.chance)

    def _advice(self, game: Game) -> Plan:
        return self._chooser.ranked(game.view(), limit=1)[0]

    def _comes_to_the_same(self, better: Turn, rest: Turn) -> bool:
        """Whether the judge, going on through the cards that it reveals, ends the turn as the mover did."""
        seat, spare = rest.seat, _sources(rest.moves)
        while not _sources(better.moves) - spare:
            spare, game = spare - _sources(better.moves), better.states[-1]
            if game.to_move != seat:
                return same_position(game, rest.states[-1], seat)
            better = turn_from(game, self._advice(game).moves)
        return False

    def _option(self, plan: Turn, worlds: range = _WORLDS) -> Option:
        return Option(plan, prospects(plan.states[0].view(), plan.moves, self._player, worlds))

    def _decision(self, plan: Turn, advised: Turn, *, misses_win: bool) -> Decision:
        view, played, better = plan.states[0].view(), self._option(plan), self._option(advised)
        loss = better.prospects.lead - played.prospects.lead
        if misses_win:
            kind, reason = "missed_win", missed_win_reason(better)
        else:
            kind, reason = diagnosis(played, better, lambda: self._blames_discard(view, plan, advised))
            reason = reason if loss >= _NOTICEABLE else "It does about as well as the judge's own choice."
        return Decision(
            at=plan.at,
            view=view,
            played=plan.moves,
            better=advised.moves,
            loss=loss,
            chance_lost=better.prospects.chance - played.prospects.chance,
            kind=kind,
            phase=phase_of(view),
            reason=reason,
        )

    def _blames_discard(self, view: View, plan: Turn, advised: Turn) -> bool:
        """Whether, by the network, another discard after the same plays would make up most of the gap."""
        discards = [
            each for each in self._discarder.ranked(plan.states[-2].view()) if not is_play(each.moves[0])
        ]
        made, mended, best = (
            self._discarder.weigh(view, moves).value
            for moves in (plan.moves, (*plan.moves[:-1], *discards[0].moves), advised.moves)
        )
        return mended > made and mended - made >= best - mended

    def _why_not_pay(self, game: Game, moves: tuple[str, ...]) -> str:
        way = next((plan for plan in self._wide.ranked(game.view()) if is_payoff(plan.moves[-1])), None)
        if way is None:
            return ""
        if way.verdict in ("unsafe", "loses"):
            return "The pay-off card can be reached, but the next player could then win."
        options = (self._option(turn_from(game, each), _SECOND_WORLDS) for each in (way.moves, moves))
        return passing_up_reason(*options)


def _sources(moves: tuple[str, ...]) -> Counter[str]:
    return Counter(move.partition("-")[0] for move in moves)


def _is_won(turn: Turn) -> bool:
    result = turn.states[-1].result
    return result is not None and result.winner == turn.seat


def _chance(plan: Plan, game: Game) -> float:
    if plan.verdict == "wins":
        return 1.0
    if plan.verdict in ("loses", "unsafe"):
        return 0.0
    return split_value(plan.value, spread_of(game.record["view"]))[1]
