"""What a tuning run keeps of a match besides its win rate."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from spite.engine.state import ENDINGS
from spite.runs.matches import MatchResult
from spite.stats.summary import MEASURES
from spite.stats.tally import DRAWN, LOST, WON, Histogram

AGENT, OPPONENT = 0, 1


def _stored_as(name: str, make: Callable[[], Any] = int) -> Any:
    return field(default_factory=make, metadata={"name": name})


@dataclass
class Counts:
    """The first is the agent's, and the rest its opponent's."""

    agents_score: Histogram = _stored_as("score", Histogram)
    nanoseconds: int = _stored_as("opponent nanoseconds")
    timed_moves: int = _stored_as("opponent timed moves")
    endings: Counter[str] = _stored_as("ending", Counter)
    wins: Counter[str] = _stored_as("opponent wins", Counter)  # By ending.
    draws: Counter[str] = _stored_as("opponent draws", Counter)
    losses: Counter[str] = _stored_as("opponent losses", Counter)
    score: Histogram = _stored_as("opponent score", Histogram)
    margin: Histogram = _stored_as("opponent margin", Histogram)
    turns: Histogram = _stored_as("opponent turns", Histogram)

    @classmethod
    def of(cls, result: MatchResult) -> "Counts":
        sides, batch = result.summary.tally.pairings, result.batch
        agent, opponent = sides[AGENT, OPPONENT], sides[OPPONENT, AGENT]
        by_ending = (opponent.results.sum(axis=1), *opponent.results.T[[WON, DRAWN, LOST]])
        endings, wins, draws, losses = (Counter(dict(zip(ENDINGS, each, strict=True))) for each in by_ending)
        timing = batch.nanoseconds[0, OPPONENT], batch.timed_moves[0, OPPONENT]
        return cls(
            agent.histograms["score"],
            *timing,
            endings,
            wins,
            draws,
            losses,
            *(opponent.histograms[each] for each in MEASURES),
        )

    def stored(self) -> dict[str, int]:
        """As the journal holds them: flat, with each entry of a counter under ``"NAME VALUE"``."""
        flat: dict[str, int] = {}
        for each in fields(self):
            name, held = each.metadata["name"], getattr(self, each.name)
            flat |= (
                {f"{name} {value}": n for value, n in held.items()}
                if isinstance(held, Counter)
                else {name: held}
            )
        return {name: int(count) for name, count in flat.items() if count}

    @classmethod
    def summed(cls, parts: Iterable[Mapping[str, int]]) -> "Counts":
        """The total of some that were ``stored``."""
        total, by_name = cls(), {each.metadata["name"]: each.name for each in fields(cls)}
        for key, count in (entry for part in parts for entry in part.items()):
            if key in by_name:
                vars(total)[by_name[key]] += count
            else:
                name, _, value = key.rpartition(" ")
                counter = getattr(total, by_name[name])
                counter[int(value) if isinstance(counter, Histogram) else value] += count
        return total
