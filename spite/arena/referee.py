"""One game at a time, with every move written down: for agents that are not compiled, and for records."""

from contextlib import ExitStack
from operator import attrgetter

from spite.agents.base import Call, Fault, History
from spite.agents.batched import BATCH_GAMES, BatchPlayer
from spite.agents.compiled import EMPTY_PLAN as EMPTY_PLAN_CAUSE
from spite.agents.compiled import raised
from spite.agents.history import card_moved, history_entry
from spite.arena.batch import Batch, Forfeit
from spite.arena.failures import CannotStart
from spite.arena.lineup import Lineup
from spite.arena.loop import EMPTY_PLAN, ILLEGAL_PLAN, play_on, set_up, write_result
from spite.arena.watch import ENDING, IDLE, MOVING, STARTING, Breakdown
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.jit.decorators import Record
from spite.support.errors import IllegalMove, InputError


class Referee:
    """Sees the game of one ROW through."""

    def __init__(self, lineup: Lineup, record: Record, loop: Record, row: Record) -> None:
        set_up(record, lineup.addresses, row, loop)
        self._lineup, self._watch, self._loop, self._row = lineup, lineup.watch, loop, row
        self._game, self._number = Game.from_record(lineup.setup.rules, record), int(row["game"])
        self._agents = row["agents"][: self._game.rules.players].tolist()
        self._moves, self._movers, self._cards = bytearray(), bytearray(), bytearray()
        self._told = [0] * len(self._agents)  # By seat, the moves that it has been told of.
        self._seat = 0  # Whose call is under way, and so who is to blame for a fault.
        self._calls: list[Call] = []
        self._forfeit: Forfeit | None = None

    def play(self, breakdown: Breakdown | None) -> None:
        """Play to the end, which may be a forfeit. It raises Stopped if the loop is stopped."""
        lineup, agents = self._lineup, self._agents
        # A breakdown has in its log all the moves of the agents that might not repeat themselves.
        self._players = {
            seat: lineup.player(agent, agents[:seat].count(agent))
            for seat, agent in enumerate(agents)
            if (lineup.setup.agents[agent].is_batched if breakdown else agent not in lineup.planners)
        }
        self._watch.begin(self._number)
        with ExitStack() as stack:
            stack.callback(self._watch.call, IDLE)
            for player in self._players.values():
                stack.enter_context(player.seated())
            started = []
            try:
                for seat in self._players:
                    self._start(seat)
                    started.append(seat)
                self._take_turns() if breakdown is None else self._follow(breakdown)
            except (Fault, IllegalMove) as error:
                self._give_up(error)
            except InputError as error:  # A bot that had to be launched again.
                raise CannotStart(str(error), agents[self._seat]) from None
            lineup.supervisor.check_not_stopped()
            calls = (call for seat in started for call in self._players[seat].calls)
            self._calls = sorted(calls, key=attrgetter("move"))
            for seat in started:
                if (result := self._game.result) and not (self._forfeit and seat == self._seat):
                    self._watch.call(ENDING, agents[seat], seat)
                    self._players[seat].end(result)

    def report(self, batch: Batch, *, with_moves: bool) -> None:
        """Write the result into the row, and all else that is worth keeping into the batch."""
        write_result(self._game.record, self._row, len(self._moves))
        for seat, player in self._players.items():
            self._lineup.add_time(player, self._row["table"], self._agents[seat], self._movers.count(seat))
        if self._lineup.supervisor.wants_kept(self._calls):
            batch.calls[self._number] = self._calls
        if with_moves or self._forfeit or any(call.notes for call in self._calls):
            batch.moves[self._number] = bytes(self._moves)
        if self._forfeit:
            batch.forfeits.append(self._forfeit)

    def _start(self, seat: int) -> None:
        if isinstance(player := self._players[seat], BatchPlayer):
            player.row = self._lineup.setup.schedule.nth_at_table(self._number) % BATCH_GAMES
        self._turn_to(seat, STARTING)
        player.start(self._game.rules, seat, int(self._loop["seeds"][seat]))

    def _turn_to(self, seat: int, task: int) -> None:
        self._seat = seat
        self._watch.note(self._moves)
        self._watch.call(task, self._agents[seat], seat)

    def _take_turns(self) -> None:
        loop, limit = self._loop, int(self._loop["move_limit"])
        loop["keeps_log"] = 1
        while (seat := self._game.to_move) is not None and not loop["stop"] and len(self._moves) < limit:
            if player := self._players.get(seat):
                self._turn_to(seat, self._lineup.task_of(player))
                self._make(seat, parse_move(player.move_in(self._game, self._news_for(seat))))
                self._lineup.warm.add(player)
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
            self._seat = breakdown.seat
            raise Fault(breakdown.cause, breakdown.output)

    def _make(self, seat: int, move: int) -> None:
        card = card_moved(self._game, move)
        self._game.play_number(move)
        self._moves.append(move)
        self._movers.append(seat)
        self._cards.append(card)

    def _news_for(self, seat: int) -> History:
        told, self._told[seat] = self._told[seat], len(self._moves)
        return list(map(history_entry, self._movers[told:], self._moves[told:], self._cards[told:]))

    def _run_compiled_agents(self) -> None:
        loop, record = self._loop, self._game.record
        loop["moves"] = len(self._moves)
        try:
            status = play_on(record, loop)
        except Exception as error:
            raise Fault(raised(error)) from error
        finally:
            size, loop["logged"] = loop["logged"], 0
            self._moves += loop["logged_moves"][:size].tobytes()
            self._movers += loop["logged_seats"][:size].tobytes()
            self._cards += loop["logged_cards"][:size].tobytes()
            self._seat = int(record["view"]["seat"])
        if status == EMPTY_PLAN:
            raise Fault(EMPTY_PLAN_CAUSE)
        if status == ILLEGAL_PLAN:
            self._game.play_number(int(loop["logged_moves"][size]))  # This raises, with the reason.

    def _give_up(self, error: Fault | IllegalMove) -> None:
        seat, output = self._seat, ""
        if player := self._players.get(seat):
            output = player.dismiss()
            self._lineup.warm.discard(player)
        output = getattr(error, "output", "") or output
        self._forfeit = Forfeit(self._number, seat, self._agents[seat], str(error), output)
        self._game.forfeit(seat)
