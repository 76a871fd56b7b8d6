"""The course of one game."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes

from spite.plots.subjects import best_first, of_kind
from spite.plots.text import labels
from spite.plots.theme import MARKERS, canvas_with_legend, captioned, colours, legend, whole_ticks
from spite.runs.store.replay import Replay, replay
from spite.runs.summary_text import rules_text
from spite.runs.tournament import Tournament

_DASHES = ("-", "--", ":", "-.", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1)))  # For seats of the same agent.
_ENDINGS = {
    "payoff": "with the last pay-off card",
    "stock": "when the stock runs out",
    "blocked": "when everybody passes",
    "limit": "at the turn limit",
    "forfeit": "by forfeit",
}


def course(result: Any, *, game: int = 0, ax: Axes | None = None) -> Axes:
    """Each seat's pay-off cards, turn by turn, in one ``game`` of a run or in a ``Replay``."""
    if isinstance(result, Replay):
        return draw_course(result, result.agents, ax)
    result = of_kind(result, Tournament)
    return draw_course(replay(result, game), best_first(result), ax)


def draw_course(game: Replay, roster: Sequence[str], ax: Axes | None) -> Axes:
    """With the colours that the agents have among all those of the ``roster``."""
    texts = labels(f"seat {seat}: {name}" for seat, name in enumerate(game.agents))
    ax, colour, handles = canvas_with_legend(ax, texts), colours(roster), []
    piles = list(zip(*_piles_by_turn(game), strict=True))
    for seat, (name, left, marker) in enumerate(zip(game.agents, piles, cycle(MARKERS))):
        dashes = _DASHES[game.agents[:seat].count(name)]
        look: dict[str, Any] = {"color": colour[name], "linestyle": dashes, "marker": marker, "linewidth": 2}
        handles += ax.step(range(len(left)), left, where="post", markevery=[-1], clip_on=False, **look)
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    whole_ticks(ax.xaxis)
    whole_ticks(ax.yaxis)
    legend(ax, handles, texts)
    outcome = "A draw" if game.result.winner < 0 else f"Seat {game.result.winner} wins"
    caption = f"{outcome} {_ENDINGS[game.result.ending]}; {rules_text(game.rules)}."
    return captioned(ax, f"The course of game {game.game}", caption, "turn", "pay-off cards left")


def _piles_by_turn(game: Replay) -> list[list[int]]:
    """The size of each pay-off pile before each turn, and at the end."""
    sizes, mover = [], -1
    for state in game.states():
        if state.to_move != mover:
            mover = -1 if state.to_move is None else state.to_move
            sizes.append([player["payoff_size"] for player in state.view(0)["players"]])
    return sizes
