"""Keeping a run to the agents that it began with, also where their code and parameters do not tell."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from spite.agents.data_files import digest_of
from spite.arena.probe import Probe
from spite.arena.setup import Setup
from spite.runs.manifest import MANIFEST
from spite.support.errors import InputError, located
from spite.support.fields import Json, check_format
from spite.support.files import read_json, write_atomically
from spite.workers.workers import Workers

PROBES = "probes.json"
_FORMAT = 1
_MAX_BYTES = 50_000_000
_BRIEF_PROBES = 4

Probes = Sequence[Probe | None]  # In the order of the run's agents. None is for one that needs no probe.


@contextmanager
def same_agents(folder: Path, workers: Workers, setup: Setup) -> Iterator[None]:
    """Refuse a folder whose run had other agents, or else store their probes if it has none yet.

    Enter it before a new run's manifest is written, and stay in it while the run is played.
    """
    now = workers.probes(setup)
    if not any(now):
        yield
        return
    kept = refuse_changed_agents(folder, workers, setup) or now
    _write(folder, setup.names, kept)
    try:
        yield
    finally:
        # A file that changes in play is the agent's own, such as a tally that it reads and later writes.
        _write(folder, setup.names, list(map(_without_changing_files, kept, now)))


def refuse_changed_agents(folder: Path, workers: Workers, setup: Setup) -> Probes:
    """Return the run's stored probes, which are none for a new run."""
    stored = stored_probes(folder, len(setup.agents)) if (folder / MANIFEST).exists() else ()
    for agent, old in enumerate(stored):
        if old and (change := _change(workers, setup, agent, old)):
            name = setup.names[agent]
            raise InputError(
                f"{folder} holds a different run: {name} has changed since, for {change}. "
                "Choose another folder"
            )
    return stored


def _change(workers: Workers, setup: Setup, agent: int, old: Probe) -> str | None:
    """An agent that chooses at random may seem changed in a brief probe, but not in several."""
    for attempt in range(_BRIEF_PROBES):
        new = workers.probes(setup, afresh=attempt > 0)[agent]
        change = new and new.change_since(old)
        if (
            not (new and change)
            or not (new.is_brief or old.is_brief)
            or replace(new, turns=()).change_since(old)
        ):
            break
    return change or None


def stored_probes(folder: Path, agents: int | None = None) -> Probes:
    """``agents`` is how many the run has, if that is known."""
    if not (path := folder / PROBES).exists():
        return ()
    stored = read_json(path, _MAX_BYTES)
    with located(path):
        try:
            check_format(stored["format"], _FORMAT)
            probes = [each and _read(each) for each in stored["agents"]]
        except InputError:
            raise
        except (LookupError, TypeError, ValueError):
            probes = []
        if not probes or agents not in (None, len(probes)):
            raise InputError("is damaged. Restore it from a copy, or delete it if no agent has changed")
    return probes


def _read(fields: Json) -> Probe:
    return Probe([(str(first), str(second)) for first, second in fields["turns"]], dict(fields["files"]))


def _write(folder: Path, names: Sequence[str], probes: Probes) -> None:
    agents = [
        probe and {"name": name, "files": probe.files, "turns": probe.turns}
        for name, probe in zip(names, probes, strict=True)
    ]
    text, path = json.dumps({"format": _FORMAT, "agents": agents}) + "\n", folder / PROBES
    if not path.exists() or path.read_bytes() != text.encode():
        write_atomically(path, text)


def _without_changing_files(kept: Probe | None, now: Probe | None) -> Probe | None:
    if not (kept and now):
        return kept
    files = dict(kept.files)
    for name, path in now.paths.items():
        with suppress(InputError):  # It may be only on a cluster's workers.
            if digest_of(Path(path)) != now.files[name]:
                files.pop(name, None)
    return replace(kept, files=files)
