"""The one judge of turns, behind hints, reviews and ``spite analyse``.

The judging agent chooses a plan from the mover's view, on sampled worlds of its own. Where that differs
from what was played, both plans are measured on other worlds. Measuring on the same ones would count the
luck that made a plan look best.
"""

import threading
from dataclasses import dataclass, replace

from spite.agents.catalogue import BUILT_INS, BuiltIn
from spite.agents.plans import Judge
from spite.analysis.chances import split_value, spread_of
from spite.analysis.endings import may_end, winning_plan
from spite.analysis.kinds import Option, diagnosis, phase_of, waiting_reason
from spite.analysis.reviews import Decision, TurnReview
from spite.analysis.turns import Turn, is_payoff, is_play, rest_of, sources, turn_from
from spite.analysis.worlds import Prospects, prospects
from spite.engine.game import Game
from spite.search.settings import MAX_BUDGET

JUDGE = "master"

# A person waits for a hint, and could not tell why one holds back a pay-off card that fits.
_CHOOSING = {"worlds": 256, "eager": True}
_WORLDS = range(64)
_SECOND_WORLDS = range(_WORLDS.stop, _WORLDS.stop + 256)
_WORTH_WAITING = 0.1  # The cards that passing up a way to the pay-off card has to gain.

_of_thread = threading.local()


@dataclass(frozen=True)
class Advice:
    """The judge's plan. ``why_wait`` is a sentence if it passes up a way to the pay-off card."""

    plan: Turn
    wins: bool = False  # For certain.
    why_wait: str = ""


class TurnJudge:
    """The same turn always gets the same review. Get one from ``own_judge``."""

    def __init__(self) -> None:
        network = BUILT_INS[JUDGE].network
        assert network is not None
        searcher = BuiltIn(network.player)
        self._chooser = Judge(BuiltIn(JUDGE).with_params(**_CHOOSING))
        self._valuer = Judge(searcher)
        self._player = searcher.with_params(nodes=60, beam=1, finalists=2).new_planner()
        self._wide = Judge(searcher.with_params(nodes=MAX_BUDGET, beam=0))
        self._discarder = Judge(searcher.with_params(nodes=1, beam=1, eager=False, finalists=4))

    def chance(self, game: Game) -> float:
        """The mover's chance of winning between strong players, with a draw as a share of a win."""
        best = self._valuer.ranked(game.view(), limit=1)[0]
        if best.verdict == "wins" or winning_plan(game):
            return 1.0
        if best.verdict != "open" or may_end(game):  # The end is near enough to be played out.
            return prospects(game, best.moves, self._player, _SECOND_WORLDS).chance
        return split_value(best.value, spread_of(game.record["view"]))[1]

    def advice(self, game: Game) -> Advice:
        best = self._chooser.ranked(game.view(), limit=1)[0]
        if winning := best.moves if best.verdict == "wins" else winning_plan(game):
            return Advice(turn_from(game, winning), wins=True)
        plan = turn_from(game, best.moves)
        return Advice(plan) if is_play(best.moves[-1]) else self._wait_or_pay(plan)

    def continuation(self, turn: Turn) -> tuple[Advice, tuple[str, ...]]:
        """The advice for a turn that has got so far, and its remaining moves. A plan once begun goes on."""
        begun = turn.part(sum(len(plan.moves) for plan in turn.plans()))
        advice = self.advice(begun.states[0])
        if begun.moves and (rest := rest_of(advice.plan, begun)):
            return advice, rest
        advice = self.advice(begun.states[-1]) if begun.moves else advice
        return advice, advice.plan.moves

    def decisions(self, turn: Turn) -> list[Decision]:
        """The plans that differ from the judge's, measured once. The noise in their losses cancels out."""
        decisions = []
        for plan in turn.plans():
            advice = self.advice(plan.states[0])
            if plan.effect == advice.plan.effect:
                continue
            if advice.wins and (turn.is_won or (plan.goes_on and self.advice(plan.states[-1]).wins)):
                continue
            if not advice.wins and self._comes_to_the_same(advice.plan, turn.part(plan.at - turn.at)):
                break
            decisions.append(self._decision(plan, advice))
        return decisions

    def review(self, turn: Turn) -> TurnReview:
        """A turn as people are shown it, with each apparent mistake measured again."""
        decisions = (self.measured_again(each) if each.is_mistake else each for each in self.decisions(turn))
        chance = self.chance(turn.states[0])
        return TurnReview(seat=turn.seat, at=turn.at, chance_before=chance, decisions=tuple(decisions))

    def measured_again(self, decision: Decision) -> Decision:
        """On more and other worlds, for a decision that was singled out by its first measurement."""
        played, better = (
            prospects(decision.start, moves, self._player, _SECOND_WORLDS)
            for moves in (decision.played, decision.better)
        )
        loss, chance_lost = _costs(played, better, decision.kind)
        return replace(decision, loss=loss, chance_lost=chance_lost)

    def option(self, plan: Turn, worlds: range = _WORLDS) -> Option:
        return Option(plan, prospects(plan.states[0], plan.moves, self._player, worlds))

    def best_ending(self, game: Game) -> tuple[str, ...]:
        """The best move that ends the turn at once. Empty if the rules force a play."""
        plans = self._discarder.ranked(game.view())
        return next((plan.moves for plan in plans if not is_play(plan.moves[0])), ())

    def _wait_or_pay(self, waiting: Turn) -> Advice:
        """A way to the pay-off card is passed up only where other worlds confirm that waiting is better."""
        game = waiting.states[0]
        way = next((plan for plan in self._wide.ranked(game.view()) if is_payoff(plan.moves[-1])), None)
        if way is None:
            return Advice(waiting)
        pay, wait = (self.option(plan, _SECOND_WORLDS) for plan in (turn_from(game, way.moves), waiting))
        is_unsafe = way.verdict in ("unsafe", "loses")
        if is_unsafe or wait.prospects.lead - pay.prospects.lead >= _WORTH_WAITING:
            return Advice(waiting, why_wait=waiting_reason(pay, wait, is_unsafe=is_unsafe))
        return Advice(pay.plan)

    def _comes_to_the_same(self, better: Turn, rest: Turn) -> bool:
        """Whether the judge, going on through the cards that it reveals, ends the turn as the mover did."""
        while sources(better.moves) <= sources(rest.moves):
            if not better.goes_on:
                return better.effect == rest.effect
            more = self.advice(better.states[-1]).plan
            better = Turn(better.states + more.states[1:], better.moves + more.moves)
        return False

    def _decision(self, plan: Turn, advice: Advice) -> Decision:
        played, better = self.option(plan), self.option(advice.plan)
        if advice.wins:
            kind, reason = "missed_win", "The game could be won for certain in this turn."
        else:
            kind, reason = diagnosis(played, better, lambda: self._blames_discard(plan, advice.plan))
        loss, chance_lost = _costs(played.prospects, better.prospects, kind)
        return Decision(
            at=plan.at,
            start=plan.states[0],
            played=plan.moves,
            better=advice.plan.moves,
            loss=loss,
            chance_lost=chance_lost,
            kind=kind,
            phase=phase_of(plan.states[0].view()),
            reason=reason,
        )

    def _blames_discard(self, plan: Turn, advised: Turn) -> bool:
        """Whether, by the network, another discard after the same plays would make up most of the gap."""
        ending = self.best_ending(plan.states[-2]) or plan.moves[-1:]
        made, mended, best = (
            self._discarder.weigh(plan.states[0].view(), moves).value
            for moves in (plan.moves, plan.moves[:-1] + ending, advised.moves)
        )
        return mended > made and mended - made >= best - mended


def own_judge() -> TurnJudge:
    """That of this thread, since a judge keeps scratch space."""
    if not hasattr(_of_thread, "judge"):
        _of_thread.judge = TurnJudge()
    return _of_thread.judge


def _costs(played: Prospects, better: Prospects, kind: str) -> tuple[float, float]:
    """In cards of lead, and in winning chance."""
    best_chance = 1.0 if kind == "missed_win" else better.chance
    return better.lead - played.lead, best_chance - played.chance
