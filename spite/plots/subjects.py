"""What a plot is given: a result of the right kind, its folder, or several to pool."""

import os
from collections.abc import Iterable
from typing import Any

from spite.loading import load_run
from spite.runs.experiments.experiment import Experiment
from spite.runs.summary_text import rules_text
from spite.runs.tournament import Tournament
from spite.support.errors import InputError


def loaded(run: Any) -> Any:
    return load_run(run) if isinstance(run, str | os.PathLike | list | tuple) else run


def of_kind(run: Any, *kinds: type) -> Any:
    run = loaded(run)
    if Tournament in kinds and isinstance(run, Experiment):
        if len(run.cells) > 1:
            raise InputError("this plot shows one cell of an experiment: pass experiment.cells[0][1], say")
        if not run.cells:
            raise nothing_yet(run)
        run = run.cells[0][1]
    if not isinstance(run, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise InputError(f"this plot takes a result of the kind {wanted}, not {type(run).__name__}")
    if isinstance(run, Tournament | Experiment) and not run.played:
        raise nothing_yet(run)
    return run


def nothing_yet(run: Any) -> InputError:
    return InputError(f"{run.folder}: the run has nothing to draw yet")


def best_first(result: Tournament) -> list[str]:
    return list(result.ratings["agent"])


def basis(result: Tournament) -> str:
    """What a picture of a tournament rests on."""
    games = f"{result.played:,} games{'' if result.finished else ' so far'}"
    return f"{games}, {rules_text(result.rules)}.{caveat(result.agents['agent'])}"


def caveat(names: Iterable[str]) -> str:
    return " casual is a model, not fitted to people." if "casual" in list(names) else ""
