"""One game at a time, with every move written down: for agents that are not compiled, and for records."""

from collections.abc import Mapping
from contextlib import ExitStack

from spite.agents.base import Fault, History, Player
from spite.agents.compiled import EMPTY_PLAN as EMPTY_PLAN_CAUSE
from spite.agents.compiled import raised
from spite.agents.history import card_moved, history_entry
from spite.arena.loop import EMPTY_PLAN, ILLEGAL_PLAN, play_on
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.jit.decorators import Record
from spite.support.errors import IllegalMove


class Referee:
    """Sees a dealt game through. ``players`` holds, by seat, the agents that ``loop`` has no planner for."""

    def __init__(self, game: Game, loop: Record, players: Mapping[int, Player]) -> None:
        self._game, self._loop, self._players = game, loop, players
        self._told = dict.fromkeys(players, 0)
        self.moves = bytearray()
        self.movers = bytearray()
        self._cards = bytearray()
        self.seat = 0  # Whose call is under way, and so who is to blame for a fault.
        self.fault: Fault | None = None

    def play(self) -> None:
        """Play to the end, which may be a forfeit, or until the loop is stopped."""
        with ExitStack() as stack:
            for player in self._players.values():
                stack.enter_context(player.seated())
            started = []
            try:
                for seat, player in self._players.items():
                    self.seat = seat
                    player.start(self._game.rules, seat, int(self._loop["seeds"][seat]))
                    started.append(seat)
                self._take_turns()
            except (Fault, IllegalMove) as error:
                self._forfeit(error)
            if result := self._game.result:
                for seat in started:
                    if self.fault is None or seat != self.seat:
                        self._players[seat].end(result)

    def _take_turns(self) -> None:
        self._loop["taping"] = 1
        while (seat := self._game.to_move) is not None and not self._loop["stop"]:
            self.seat = seat
            if seat in self._players:
                self._ask(seat)
            else:
                self._run_compiled_agents()

    def _ask(self, seat: int) -> None:
        move = parse_move(self._players[seat].move_in(self._game, self._news_for(seat)))
        card = card_moved(self._game, move)
        self._game._play(move)
        self._cards.append(card)
        self.moves.append(move)
        self.movers.append(seat)

    def _news_for(self, seat: int) -> History:
        told, self._told[seat] = self._told[seat], len(self.moves)
        return list(map(history_entry, self.movers[told:], self.moves[told:], self._cards[told:]))

    def _run_compiled_agents(self) -> None:
        loop, record = self._loop, self._game._record
        try:
            status = play_on(record, loop)
        except Exception as error:
            raise Fault(raised(error)) from error
        finally:
            taped, loop["taped"] = loop["taped"], 0
            self.moves += loop["tape"][:taped].tobytes()
            self.movers += loop["tape_seats"][:taped].tobytes()
            self._cards += loop["tape_cards"][:taped].tobytes()
            self.seat = int(record["view"]["seat"])
        if status == EMPTY_PLAN:
            raise Fault(EMPTY_PLAN_CAUSE)
        if status == ILLEGAL_PLAN:
            self._game._play(int(loop["refused"]))  # This raises, with the reason.

    def _forfeit(self, error: Fault | IllegalMove) -> None:
        output = self._players[self.seat].dismiss() if self.seat in self._players else ""
        self.fault = Fault(str(error), getattr(error, "output", "") or output)
        self._game.forfeit(self.seat)
