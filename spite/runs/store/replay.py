"""Going through a stored game again: from its recorded moves, or else by having its agents play it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent, Call
from spite.agents.catalogue import BuiltIn, built_in_from
from spite.arena.arena import Arena
from spite.arena.batch import Batch
from spite.arena.positions import Positions, starting_game
from spite.arena.setup import Setup
from spite.engine.game import Game, Result
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules
from spite.engine.state import ENDINGS, NOBODY
from spite.jit.decorators import Record
from spite.runs.store.parts import DamagedPart, list_parts
from spite.runs.store.stored import StoredGames
from spite.support.errors import IllegalMove, InputError
from spite.support.files import PathLike
from spite.support.values import whole_number

_NOTE = "        | "


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay:
    """One game of a run, move by move. ``agents`` are the names by seat. Get one from ``replay``."""

    game: int
    rules: Rules
    agents: tuple[str, ...]
    moves: tuple[str, ...]
    result: Result
    _start: Game
    _forfeiter: int = NOBODY
    _cause: str = ""
    _calls: tuple[Call, ...] = ()

    def states(self) -> Iterator[Game]:
        """The game before each move and after the last, each an independent copy."""
        game = self._start.clone()
        for move in self.moves:
            yield game.clone()
            game.play(move)
        if self._forfeiter != NOBODY and not game.over:
            game.forfeit(self._forfeiter)
        yield game

    @property
    def positions(self) -> list[dict[str, Any]]:
        """The position JSON of each of the ``states``."""
        return [game.position() for game in self.states()]

    @property
    def notes(self) -> dict[int, list[str]]:
        """What agents noted, and why answers were refused, as text. The key is a place in ``moves``."""
        notes: dict[int, list[str]] = {}
        for call in self._calls:
            said = [*call.notes.items(), *[("no move", call.error)] * bool(call.error)]
            for name, value in said:
                notes.setdefault(call.move, []).append(_printable(f"{name}: {value}"))
        return notes

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "rules": self.rules.to_dict(),
            "agents": list(self.agents),
            "moves": list(self.moves),
            "positions": self.positions,
            "winner": self.result.winner,
            "ending": self.result.ending,
            "scores": list(self.result.scores),
            **(
                {"notes": [{"move": move, "lines": lines} for move, lines in notes.items()]}
                if (notes := self.notes)
                else {}
            ),
        }

    def text(self, *, board: bool = False) -> str:
        """A line for each turn. With ``board``, each comes after the table as it then stood."""
        *states, last = self.states()
        seats = ", ".join(f"seat {seat} is {name}" for seat, name in enumerate(self.agents))
        lines, mover = [f"Game {self.game}: {seats}", "", str(self._start), ""], None
        turns, notes, margin = 0, self.notes, 0
        for place, (game, move) in enumerate(zip(states, self.moves, strict=True)):
            if game.to_move != mover:
                if board and turns:
                    lines += ["", str(game), ""]
                mover, turns, view = game.to_move, turns + 1, game.view()
                own = view["players"][mover]
                hand = " ".join(map(str, view["hand"]))
                held = f"pay-off {own['payoff_top']:>2} ({own['payoff_size']:>2} left)  hand {hand:<14}"
                lines.append(f"{turns:>4}  seat {mover}  {held} ")
                margin = len(lines[-1])
            elif place in notes or lines[-1].startswith(_NOTE):
                lines.append(" " * margin)
            lines[-1] += f" {move}"
            lines += _indented(notes.get(place, []))
        lines += _indented(notes.get(len(self.moves), []))
        if self._cause:
            lines.append(f"      seat {self._forfeiter} forfeits: {self._cause}")
        return "\n".join([*lines, "", str(last)])

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Replay of game {self.game}: {len(self.moves)} moves>"


def _indented(notes: list[str]) -> list[str]:
    return [f"{_NOTE}{line}".rstrip() for note in notes for line in note.splitlines()]


def _printable(text: str) -> str:
    """An agent's words must not steer a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def replay(run: Any, game: int) -> Replay:
    """A game of a run, which is given as its folder or its result.

    A recorded or forfeited game can always be replayed. Any other is played again, which needs built-in
    agents whose play has not changed.
    """
    game = whole_number("game", game, 0)
    return next(replays(getattr(run, "folder", run), range(game, game + 1)))


def replays(folder: PathLike, games: range) -> Iterator[Replay]:
    run = StoredGames.open(folder)
    parts = list_parts(run.folder)
    missing = games.start
    for part in parts:
        missing = part.games.stop if missing in part.games else missing
    if missing in games:
        stored = f"its last game is {parts[-1].games.stop - 1}" if parts else "it has no games yet"
        raise InputError(f"{folder} has no game {missing}; {stored}")
    for part in parts:
        if wanted := range(max(games.start, part.games.start), min(games.stop, part.games.stop)):
            try:
                batch = part.read(run.decode)
            except DamagedPart as damage:
                raise InputError(f"{damage}. Run the same command into its folder to play it again") from None
            yield from (_replay_of(run, batch, game) for game in wanted)


def _replay_of(run: StoredGames, batch: Batch, game: int) -> Replay:
    row = batch.rows[game - batch.games.start]
    moves = batch.moves[game] if game in batch.moves else _played_again(run, row)
    forfeit = next((each for each in batch.forfeits if each.game == game), None)
    seats = slice(run.rules.players)
    scores, left = tuple(row["scores"][seats].tolist()), tuple(row["left"][seats].tolist())
    found = Replay(
        game=game,
        rules=run.rules,
        agents=tuple(run.names[agent] for agent in row["agents"][seats]),
        moves=tuple(NOTATION[move] for move in moves),
        result=Result(int(row["winner"]), ENDINGS[row["ending"]], scores, left, int(row["turns"])),
        _start=starting_game(run.rules, run.seed_of(game), int(row["deal"]), _position_of(run, row)),
        _forfeiter=forfeit.seat if forfeit else NOBODY,
        _cause=forfeit.cause if forfeit else "",
        _calls=tuple(batch.calls.get(game, ())),
    )
    if len(moves) != row["moves"] or not _ends_as_stored(found):
        raise InputError(
            f"game {game} of {run.folder} cannot be replayed: play has changed, and it now ends differently"
        )
    return found


def _position_of(run: StoredGames, row: Record) -> Positions:
    """Of the run's positions, only the one that this game starts from."""
    return [run.positions[row["deal"] % len(run.positions)]] if run.positions else []


def _ends_as_stored(found: Replay) -> bool:
    try:
        *_, last = found.states()
    except IllegalMove:
        return False
    return last.result == found.result


def _played_again(run: StoredGames, row: Record) -> bytes:
    game, seated = int(row["game"]), row["agents"][: run.rules.players].tolist()
    try:
        agents = [built_in_from(run.manifest["agents"][run.names[agent]]) for agent in seated]
    except InputError as error:
        raise InputError(
            f"game {game} of {run.folder} was not recorded, and {error}; use a larger --record"
        ) from None
    rows = run.schedule.rows(range(game, game + 1))
    rows["agents"][0, : len(agents)] = range(len(agents))
    setup = Setup(run.rules, tuple(agents), run.schedule, run.seed, game + 1, _position_of(run, row))
    with Arena(setup) as arena:
        return arena.play(rows).moves[game]


def can_play_again(agent: Agent) -> bool:
    """Whether a manifest holds all that it takes to make this agent."""
    from_file = any(parameter.path and agent.params[parameter.name] for parameter in agent.parameters)
    return type(agent) is BuiltIn and not from_file
