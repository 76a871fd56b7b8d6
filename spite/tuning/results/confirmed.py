"""The confirmed levels of a tuning run, with all that is needed to play or export them."""

import json
from dataclasses import asdict
from pathlib import Path

from spite.agents.base import Agent
from spite.agents.levels.dials import DIALS, RETIRED_DIALS
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData, Network
from spite.agents.levels.file import level_data_in
from spite.agents.levels.level import Level
from spite.agents.naming import load_agent
from spite.arena.setup import make_setup
from spite.network.weights import Weights
from spite.runs.manifest import differences, reading_fields
from spite.runs.probes import stored_probes
from spite.support.display import for_json
from spite.support.errors import InputError, unknown
from spite.support.fields import Json
from spite.tuning.results.tables import TuningTables
from spite.tuning.task.tuned_agent import AGENT_FILE, WEIGHTS_FILE
from spite.workers.workers import Workers

_WRITE_AGAIN = "the same spite tune command, with this folder as --out, writes it again"


class ConfirmedLevels:
    def __init__(self, found: TuningTables, tuned_agent: Agent | None) -> None:
        """The call that made the run has the agent that was tuned, even if no file does."""
        self._found, self._tuned_agent = found, tuned_agent

    def levels(self) -> dict[str, tuple[Level, Json]]:
        """Each with what was measured of it. Levels that failed are left out, but none may be unfinished."""
        found = self._found
        if found.problems and not found.tuned:
            raise InputError(f"{found.folder}: has no levels, since {'; '.join(found.problems)}")
        if found.missing and not found.problems:
            raise InputError(
                f"{found.folder}: the run is unfinished, with {', '.join(found.missing)} not confirmed; "
                "the same spite tune command with this folder as --out goes on with it"
            )
        others = self._own_agent().params if found.is_own_dial else {}
        return {
            name: (
                Level(found.rules[name], each["target"], others | found.tuned[name]["params"], found.agent),
                for_json({key: each[key] for key in ("win_rate", "low", "high", "games")}),
            )
            for name, each in zip(found.tuned, found.levels, strict=True)
        }

    def agent(self, name: str) -> Agent:
        levels = self.levels()
        if name not in levels:
            raise unknown("level", name, levels)
        if (data := self.data()) is not None:
            return ExportedLevel(name, levels[name][0], data)
        return self._own_agent().with_params(**self._found.tuned[name]["params"]).named(name)

    def data(self) -> LevelData | None:
        """The dial and the weights that the levels were tuned with. None for a dial of the user's own."""
        found = self._found
        if found.is_own_dial:
            return None
        with reading_fields(found.folder):
            algorithm = found.manifest["algorithm"]
        if found.agent not in DIALS | RETIRED_DIALS or algorithm != ALGORITHM:
            raise InputError(f"{found.folder}: the levels were tuned by a later release; upgrade the package")
        network = self._network() if "weights" in found.player else None
        with reading_fields(found.folder):
            return level_data_in(found.manifest, network)

    def _network(self) -> Network:
        found = self._found
        path = found.folder / Path(str(found.manifest.get("weights_file", WEIGHTS_FILE))).name
        try:
            weights = Weights.read_any(path)
        except InputError as error:
            raise InputError(f"{error}; {_WRITE_AGAIN}") from None
        if found.player["weights"] != weights.sha256:
            raise InputError(f"the levels were tuned with other weights than those in {path}; {_WRITE_AGAIN}")
        return Network.of(weights)

    def provenance(self) -> Json:
        found = self._found
        with reading_fields(found.folder):
            return {
                "version": found.manifest["versions"]["spite"],
                "seed": found.seed,
                "games": found.played,
                "tolerance": found.tolerance,
                "created": found.manifest["created"],
                "reference": found.reference_identity,
                "note": found.note,
                **({"dial": asdict(found.dial)} if found.is_own_dial else {}),
                **({"players": found.players} if found.players else {}),
            }

    def _own_agent(self) -> Agent:
        """The agent that was tuned, if it is still the same."""
        if (dial := self._found.player.get("dial")) in RETIRED_DIALS:  # The name in its file has passed on.
            return load_agent(dial, **self._found.player["params"])
        if self._tuned_agent is None:
            path = self._found.folder / AGENT_FILE
            try:
                agent = load_agent(path)
            except InputError as error:
                raise InputError(f"{error}; if {self._found.agent} is in a file, {_WRITE_AGAIN}") from None
            # A path is spelt from the run's folder now.
            stored = self._found.player
            paths = {
                each.name: stored.get("params", {}).get(each.name) for each in agent.parameters if each.path
            }
            identity = json.loads(json.dumps(agent.identity() | {"params": agent.params | paths}))
            if change := next(differences(stored, identity, "agent"), None) or self._change_in_play(agent):
                raise InputError(
                    f"{self._found.agent} has changed since it was tuned in {self._found.folder}: {change}. "
                    "Undo the change, or tune it again into another folder"
                )
            self._tuned_agent = agent
        return self._tuned_agent

    def _change_in_play(self, agent: Agent) -> str | None:
        """What its code does not show, such as new weights. ``tune`` probed it in the middle of its dial."""
        found, dial = self._found, self._found.dial
        old = next(iter(stored_probes(found.folder)[1:]), None)  # The first is the reference's.
        if old is None:
            return None
        middle, rules = agent.with_params(**{dial.name: dial.value_at(0.5)}), next(iter(found.rules.values()))
        setup = make_setup([middle, middle], (), rules, found.seed)
        with Workers(jobs=1) as workers:
            workers.start(setup)
            (new,) = workers.probes(setup)
        return new.change_since(old) if new else None
