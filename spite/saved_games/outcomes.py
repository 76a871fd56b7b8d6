"""How people fared at the table, with the games that they left.

People leave when they are losing, so finished games alone flatter them. Counting a game that was left as a
loss errs the other way. It counts here as its winning chance at that point, and so does a resigned one.
"""

from dataclasses import dataclass
from functools import cached_property

from spite.analysis.judge import TurnJudge
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.saved_games.saved import HUMAN, SavedGame, person, points_of
from spite.saved_games.store import stored_games
from spite.support.files import PathLike


@dataclass(frozen=True)
class Outcome:
    player: str  # The same for every spelling of a person's name.
    opponent: str
    rules: Rules
    points: float  # The person's: 1, 0.5 or 0, or the winning chance if the game was not played to its end.
    ending: str  # "finished", "resigned" or "unfinished".
    helped: bool  # By hints, or by an earlier try at the same deal.


class WinningChance:
    """The person's, in games that are not over."""

    @cached_property
    def _judge(self) -> TurnJudge:
        return TurnJudge()

    def at(self, game: Game) -> float:
        chance = self._judge.chance(game)
        return chance if game.to_move == HUMAN else 1 - chance


def outcomes(data: PathLike | None) -> list[Outcome]:
    """Those of the games in a table's data folder, but for the games in which the person never moved."""
    games, chance = stored_games(data), WinningChance()
    return [
        Outcome(
            player=person(game.player),
            opponent=game.opponent,
            rules=game.rules,
            points=_points(game, chance),
            ending="resigned" if game.resigned else "finished" if game.result else "unfinished",
            helped=game.hints > 0 or game.is_practice,
        )
        for game in games
        if game.person_has_moved or (game.result and not game.resigned)
    ]


def _points(saved: SavedGame, chance: WinningChance) -> float:
    if saved.result and not saved.resigned:
        return points_of(saved.result, HUMAN)
    return chance.at(saved.game_at(saved.last))
