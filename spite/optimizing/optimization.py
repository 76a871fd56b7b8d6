"""The result of optimizing an agent."""

from statistics import fmean
from typing import Any, ClassVar

from spite.agents.base import Agent
from spite.agents.naming import load_agent
from spite.engine.rules import Rules
from spite.runs.journal import JOURNAL, Journal
from spite.runs.manifest import reading_fields
from spite.runs.run import Fields, Run
from spite.runs.summary_text import rules_text
from spite.support.display import Block, DataFrame, Grid, frame, percent
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.migrations import rests_on_forfeits
from spite.support.parameters import Value, as_typed
from spite.support.values import seed_number, whole_number

AGENT_FILE = "agent.toml"
MAX_GENERATIONS = 10_000

_FAILURES_SHOWN = 3
_WRITE_AGAIN = "the same spite optimize command writes the agent file again"
_VERDICTS = {
    "better": "It is better than the agent that it started from.",
    "no better": "It is no better than the agent that it started from, as far as these games can tell.",
    "worse": "It is worse than the agent that it started from.",
}


def generation_key(number: int) -> str:
    return f"generation {number}"


def confirmation_key(generations: int, games: int) -> str:
    return f"confirmation after {generations} generations in {games} games"


def _value_text(value: Value | None) -> str:
    """A program that is given no value uses one of its own."""
    return "its own" if value is None else as_typed(value)


class Optimization(Run):
    """A finished or partial run of ``optimize``. Get one from there or from ``load_run``."""

    outputs = (JOURNAL, AGENT_FILE)
    ordered = ("parameters", "against")
    field_types: ClassVar[Fields] = {"agent": dict, "against": dict, "parameters": dict, "confirm": int}

    def __init__(self, folder: PathLike, agent: Agent | None = None) -> None:
        super().__init__(folder)
        self._agent, manifest = agent, self.manifest
        entries = Journal(self.folder, rests_on_forfeits).entries
        with reading_fields(self.folder):
            self.rules = Rules(**manifest["rules"])
            self._start = {name: each["start"] for name, each in manifest["parameters"].items()}
            self._name, self._against = manifest["agent"]["name"], ", ".join(manifest["against"])
            self.title = f"Optimizing {self._name}"
            self._planned = whole_number("generations", manifest["generations"], 1, MAX_GENERATIONS)
            self._seed = seed_number(manifest["seed"])
            keys = {number: generation_key(number) for number in range(1, self._planned + 1)}
            self._generations = {number: entries[key] for number, key in keys.items() if key in entries}
            self._confirmed = entries.get(confirmation_key(self._planned, manifest["confirm"]))

    @property
    def finished(self) -> bool:
        return self._confirmed is not None

    @property
    def params(self) -> dict[str, Value]:
        """The values found, or the starting ones if those proved worse. In a partial run, those so far."""
        stages = [{"params": self._start}, *self._generations.values()]
        return dict((self._confirmed or stages[-1])["params"])

    @property
    def agent(self) -> Agent:
        """The agent with those values."""
        if not self.finished:
            raise InputError(f"{self.folder}: the run is unfinished; the same command goes on with it")
        if self._agent:
            return self._agent
        try:
            agent = load_agent(self.folder / AGENT_FILE)
        except InputError as error:
            raise InputError(f"{error}; {_WRITE_AGAIN}") from None
        if not self.params.items() <= agent.params.items():
            raise InputError(f"{self.folder / AGENT_FILE}: lacks the values that were found; {_WRITE_AGAIN}")
        return agent

    @property
    def confirmation(self) -> dict[str, Any] | None:
        """On fresh deals: its ``win_rate``, and its ``gain`` over the starting agent's, with intervals.

        Values that gave way to the starting ones are under ``rejected``.
        """
        return self._confirmed and {key: value for key, value in self._confirmed.items() if key != "params"}

    @property
    def verdict(self) -> str | None:
        """``"better"``, ``"no better"`` or ``"worse"`` than the starting agent, by the gain's interval."""
        if self._confirmed is None:
            return None
        low, high = self._confirmed["gain_interval"]
        return "better" if low > 0 else "worse" if high < 0 else "no better"

    @property
    def history(self) -> DataFrame:
        """A row a generation: its candidates' mean ``score`` and ``win_rate``, then ``params.NAME``."""
        return frame(self._history())

    def _history(self) -> list[dict[str, Any]]:
        return [
            {"generation": number, "score": fmean(each["scores"]), "win_rate": fmean(each["win_rates"])}
            | {f"params.{name}": value for name, value in each["params"].items()}
            for number, each in self._generations.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "folder": str(self.folder),
            "agent": self._name,
            "against": list(self.manifest["against"]),
            "rules": self.rules.to_dict(),
            "seed": self._seed,
            "finished": self.finished,
            "start": self._start,
            "params": self.params,
            "verdict": self.verdict,
            "confirmation": self.confirmation,
            "failures": self._failures(),
            "agent_file": self._file(),
            "history": self._history(),
        }

    def _failures(self) -> list[dict[str, Any]]:
        """The candidates that could not start or forfeited games, each with its first fault."""
        return [
            {"generation": number, **failure}
            for number, each in self._generations.items()
            for failure in each.get("failures", ())
        ]

    def _failures_text(self) -> list[str]:
        failures = self._failures()
        tried = sum(len(each["scores"]) for each in self._generations.values())
        lines = []
        for each in failures:
            values = ", ".join(f"{name}={as_typed(value)}" for name, value in each["params"].items())
            lines.append(f"- {values}: {each['cause']}")
        heading = f"{len(failures):,} of {tried:,} candidates failed, and got the worst score:"
        return ["\n".join([heading, *list(dict.fromkeys(lines))[:_FAILURES_SHOWN]])] if failures else []

    def _file(self) -> str | None:
        return str(self.folder / AGENT_FILE) if (self.folder / AGENT_FILE).exists() else None

    def description(self) -> str:
        return f"Optimized from {self._name} with seed {self._seed}. {self._evidence(' ')}"

    def _evidence(self, separator: str) -> str:
        found = self._confirmed
        assert found is not None and self.verdict
        kept = " So the agent file keeps the starting values." * ("rejected" in found)
        low, high = (100 * end for end in found["gain_interval"])
        return (
            f"In {found['games']:,} games on fresh deals the result wins {percent(found['win_rate'])} "
            f"against {self._against}, a gain of {100 * found['gain']:+z.1f} points "
            f"(95% interval {low:+z.1f} to {high:+z.1f}).{separator}{_VERDICTS[self.verdict]}{kept}"
        )

    def blocks(self) -> list[Block]:
        count = self.count_text(len(self._generations), self._planned)
        generations = "generation" if self._planned == 1 else "generations"
        found = (self._confirmed or {}).get("rejected", self.params)
        rows = [[name, _value_text(self._start[name]), _value_text(value)] for name, value in found.items()]
        blocks: list[Block] = [
            f"{count} {generations} of {self._name}, {rules_text(self.rules)}, seed {self._seed}",
            Grid(["parameter", "start", "found" if self.finished else "so far"], rows),
        ]
        if self.verdict:
            blocks.append(self._evidence("\n"))
        blocks += self._failures_text()
        if file := self._file():
            blocks.append(
                f"The agent file is {file}" if self.finished else f"{file} holds an earlier result."
            )
        return blocks
