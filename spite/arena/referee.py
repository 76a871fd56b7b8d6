"""One game at a time, with every move written down: for agents that are not compiled, and for records."""

from collections.abc import Mapping
from contextlib import ExitStack
from operator import attrgetter

from spite.agents.base import Call, Fault, History, Player
from spite.agents.compiled import EMPTY_PLAN as EMPTY_PLAN_CAUSE
from spite.agents.compiled import raised
from spite.agents.history import card_moved, history_entry
from spite.arena.loop import EMPTY_PLAN, ILLEGAL_PLAN, play_on
from spite.arena.watch import ENDING, IDLE, MOVING, STARTING, Breakdown, Watch
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.jit.decorators import Record
from spite.support.errors import IllegalMove


class Referee:
    """Sees a dealt game through. ``players`` holds, by seat, the agents that ``loop`` has no planner for.

    ``warm`` is the set of players that have made a move, and so need no more time to start up.
    """

    def __init__(
        self, game: Game, loop: Record, players: Mapping[int, Player], watch: Watch, warm: set[Player]
    ) -> None:
        self._game, self._loop, self._players, self._watch, self._warm = game, loop, players, watch, warm
        self._agents = loop["agents"].tolist()
        self._told = dict.fromkeys(players, 0)
        self.moves = bytearray()
        self.movers = bytearray()
        self._cards = bytearray()
        self.calls: list[Call] = []
        self.seat = 0  # Whose call is under way, and so who is to blame for a fault.
        self.fault: Fault | None = None

    def play(self, breakdown: Breakdown | None = None) -> None:
        """Play to the end, which may be a forfeit, or until the loop is stopped."""
        self._watch.begin(int(self._loop["game"]))
        with ExitStack() as stack:
            stack.callback(self._watch.call, IDLE)
            for player in self._players.values():
                stack.enter_context(player.seated())
            started = []
            try:
                for seat, player in self._players.items():
                    self._turn_to(seat, STARTING)
                    player.start(self._game.rules, seat, int(self._loop["seeds"][seat]))
                    started.append(seat)
                self._take_turns() if breakdown is None else self._follow(breakdown)
            except (Fault, IllegalMove) as error:
                self._forfeit(error)
            calls = (call for seat in started for call in self._players[seat].calls)
            self.calls = sorted(calls, key=attrgetter("move"))
            if (result := self._game.result) and not self._loop["stop"]:
                for seat in started:
                    if self.fault is None or seat != self.seat:
                        self._watch.call(ENDING, self._agents[seat], seat)
                        self._players[seat].end(result)

    def _turn_to(self, seat: int, task: int) -> None:
        self.seat = seat
        self._watch.note(self.moves)
        self._watch.call(task, self._agents[seat], seat)

    def _take_turns(self) -> None:
        loop, limit = self._loop, int(self._loop["move_limit"])
        loop["log"]["is_kept"] = 1
        while (seat := self._game.to_move) is not None and not loop["stop"] and len(self.moves) < limit:
            if player := self._players.get(seat):
                self._turn_to(seat, MOVING if player in self._warm else STARTING)
                self._make(seat, parse_move(player.move_in(self._game, self._news_for(seat))))
                self._warm.add(player)
            elif loop["planners"][seat]:
                self._turn_to(seat, MOVING)
                self._run_compiled_agents()
            else:
                return  # Only after a breakdown, past the end of its log.

    def _follow(self, breakdown: Breakdown) -> None:
        for move in breakdown.logged:
            self._make(int(self._game.record["view"]["seat"]), move)
        self._loop["move_limit"] = breakdown.moves
        self._take_turns()
        if not self._game.over:
            self.seat = breakdown.seat
            raise Fault(breakdown.cause, breakdown.output)

    def _make(self, seat: int, move: int) -> None:
        card = card_moved(self._game, move)
        self._game.play_number(move)
        self.moves.append(move)
        self.movers.append(seat)
        self._cards.append(card)

    def _news_for(self, seat: int) -> History:
        told, self._told[seat] = self._told[seat], len(self.moves)
        return list(map(history_entry, self.movers[told:], self.moves[told:], self._cards[told:]))

    def _run_compiled_agents(self) -> None:
        loop, record = self._loop, self._game.record
        loop["moves"] = len(self.moves)
        try:
            status = play_on(record, loop)
        except Exception as error:
            raise Fault(raised(error)) from error
        finally:
            log = loop["log"]
            size, log["size"] = log["size"], 0
            self.moves += log["moves"][:size].tobytes()
            self.movers += log["seats"][:size].tobytes()
            self._cards += log["cards"][:size].tobytes()
            self.seat = int(record["view"]["seat"])
        if status == EMPTY_PLAN:
            raise Fault(EMPTY_PLAN_CAUSE)
        if status == ILLEGAL_PLAN:
            self._game.play_number(int(loop["refused"]))  # This raises, with the reason.

    def _forfeit(self, error: Fault | IllegalMove) -> None:
        output = ""
        if player := self._players.get(self.seat):
            output = player.dismiss()
            self._warm.discard(player)
        self.fault = Fault(str(error), getattr(error, "output", "") or output)
        self._game.forfeit(self.seat)
