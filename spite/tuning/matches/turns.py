"""How a level's turns look to the player who watches them: its odd turns, and a typical one."""

from collections import Counter
from collections.abc import Iterator
from statistics import median_high

from spite.analysis.odd_turns import ODD_TURNS, odd_turns
from spite.analysis.turns import Turn, is_play, split_turns, turn_from
from spite.analysis.wording import plan_text
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.runs.matches import MatchResult
from spite.support.fields import Json

TYPICAL = "typical"


def turns_seen(result: MatchResult) -> Json:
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
