"""Opening the folder of any kind of run."""

from collections.abc import Sequence
from typing import Any

import spite
from spite.runs.manifest import read_manifest
from spite.runs.run import Run
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.values import whole_number


def load_run(
    folder: PathLike | Sequence[PathLike],
    *more: PathLike,
    anchor: str | None = None,
    match_to: int | None = None,
) -> Any:
    """The result of the finished or partial run in a folder, as the call that made it returned it.

    Several folders of tournaments, comparisons or experiments are pooled into one tournament.
    ``anchor`` names the agent whose rating is 0. With ``match_to``, each of the ``pairings`` also has
    ``match_win_rate``, between ``match_low`` and ``match_high``: how often ``a`` is first to that total.
    """
    given = [*folder, *more] if isinstance(folder, list | tuple) else [folder, *more]
    folders: list[Any] = [each.folder if isinstance(each, Run) else each for each in given]
    if not folders:
        raise InputError("name the folder of at least one run")
    points = None if match_to is None else whole_number("match_to", match_to, 1)
    run, *others = map(_opened, folders)
    if others:
        from spite.runs.pooled import PooledRuns

        run = PooledRuns([run, *others])
    if anchor is not None or points is not None:
        run.summarize(anchor=anchor, match_to=points)
    return run


def _opened(folder: PathLike) -> Run:
    kind = read_manifest(folder)["kind"]
    found = getattr(spite, kind.capitalize(), None)  # Only this kind's code is imported.
    if not (isinstance(found, type) and issubclass(found, Run)):
        raise InputError(f"{folder}: this release cannot show a run of the kind {kind!r}")
    return found.load(folder)
