"""What a tuning run keeps in its journal. The keys are part of the stored format, and only made here."""

from collections import Counter
from enum import StrEnum
from pathlib import Path

from spite.engine.state import ENDINGS
from spite.runs.journal import Journal
from spite.runs.matches import MatchResult
from spite.stats.summary import MEASURES
from spite.stats.tally import DRAWN, LOST, WON, Histogram
from spite.support import migrations

_AGENT, _OPPONENT = 0, 1
RESULTS = {"wins": WON, "draws": DRAWN, "losses": LOST}


class Entry(StrEnum):
    MATCH = "match"  # One for each piece of a match.
    LEVEL = "level"  # These two are by level.
    COURSE = "course"
    REFERENCE = "reference"
    PROBLEMS = "problems"
    TURNS = "turns"
    CROSS_PLAY = "cross-play"
    EQUAL_PILES = "equal piles"

    def of(self, name: str) -> str:
        return f"{self}: {name}"


def tuning_journal(folder: Path) -> Journal:
    journal = Journal(folder)
    journal.entries = migrations.tuning_journal(journal.entries)
    return journal


class Counts(Counter[str]):
    """Numbers of games under keys such as "ending stock", "opponent wins stock" and "opponent turns 54".

    They are flat, so that the journal can hold them and those of several matches add up.
    """

    @classmethod
    def of(cls, result: MatchResult) -> "Counts":
        sides, batch = result.summary.tally.pairings, result.batch
        agent, opponent = sides[_AGENT, _OPPONENT], sides[_OPPONENT, _AGENT]
        counts = {
            "opponent nanoseconds": batch.nanoseconds[0, _OPPONENT],
            "opponent timed moves": batch.timed_moves[0, _OPPONENT],
        }
        for ending, games in zip(ENDINGS, opponent.results, strict=True):
            counts[f"ending {ending}"] = games.sum()
            counts |= {f"opponent {name} {ending}": games[column] for name, column in RESULTS.items()}
        histograms = {f"opponent {each}": opponent.histograms[each] for each in MEASURES}
        for name, histogram in (histograms | {"score": agent.histograms["score"]}).items():
            counts |= {f"{name} {value}": games for value, games in histogram.items()}
        return cls({key: int(count) for key, count in counts.items() if count})

    def histogram(self, name: str) -> Histogram:
        """Of the agent's "score", or of "opponent score", "opponent margin" or "opponent turns"."""
        start = f"{name} "
        return Histogram({int(key[len(start) :]): n for key, n in self.items() if key.startswith(start)})
