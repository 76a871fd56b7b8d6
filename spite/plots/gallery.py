"""All the pictures of a run, as files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spite.analysis.analysis import Analysis, stored_analyses
from spite.jit.decorators import announcing_compiles
from spite.optimizing.optimization import Optimization
from spite.plots.calibration_curves import calibration
from spite.plots.distributions import endings, lengths, scores
from spite.plots.findings import mistakes, rating, winning_chance
from spite.plots.game_course import draw_course
from spite.plots.matrix import win_rates
from spite.plots.picture import Picture
from spite.plots.progress import evidence, learning_curve
from spite.plots.strength import ratings, strength_vs_time
from spite.plots.subjects import best_first, loaded, nothing_yet
from spite.plots.sweeps import main_column, main_measure, sweep
from spite.runs.comparison import Comparison
from spite.runs.experiments.experiment import Experiment
from spite.runs.experiments.file import cell_name
from spite.runs.pooled import PooledRuns
from spite.runs.ratings.rating import Rating
from spite.runs.run import Run
from spite.runs.store.replay import replay
from spite.runs.tournament import Tournament
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically, writing_into
from spite.support.values import choice
from spite.training.training import Training
from spite.tuning.tuning import Tuning

FORMATS = ("png", "svg", "pdf")

_MOST_LINES = 12


def save(
    run: Any, *, out: PathLike | None = None, format: str = "png", game: int | None = None
) -> list[Path]:
    """Write every picture of a run into the folder ``out``, by default ``plots`` in the run's own.

    ``format`` is png, svg or pdf. ``game`` is the one whose course is drawn: by default the first, if it
    can be replayed.
    """
    format, run = choice("format", format, FORMATS), loaded(run)
    if not (found := pictures(run, game)):
        raise nothing_yet(run)
    if not isinstance(run, PooledRuns):
        found += [each for named in stored_analyses(run.folder).items() for each in analysis_pictures(*named)]
    folder = run.default_output("plots") if out is None else Path(out)
    paths = [folder / f"{picture.name}.{format}" for picture in found]
    with writing_into(folder):
        for picture, path in zip(found, paths, strict=True):
            write_atomically(path, picture.rendered(format))
    return paths


def pictures(run: Any, game: int | None = None) -> list[Picture]:
    """Those that the run has something to show in."""
    if isinstance(run, Experiment) and len(run.cells) == 1:
        run = run.cells[0][1]
    if isinstance(run, Tournament):
        return [*_each(run, *_of_tournament(run)), *_of_game(run, game)] if run.played else []
    if not isinstance(run, Run):
        raise InputError(f"expected a result or its folder, not {type(run).__name__}")
    if game is not None:
        raise InputError(
            f"{run.folder}: games are drawn from a tournament, or from one cell of an experiment"
        )
    if isinstance(run, Experiment):
        return list(_of_experiment(run)) if run.played else []
    if isinstance(run, Rating):
        return _each(run, rating) if run.played else []
    if isinstance(run, Tuning):
        return _each(run, *_of_tuning(run))
    if isinstance(run, Training | Optimization):
        steps = run.curve if isinstance(run, Training) else run.history
        return [] if steps.empty else _each(run, learning_curve)
    return []


def analysis_pictures(name: str, analysis: Analysis) -> list[Picture]:
    plots = [mistakes] if analysis.course.empty else [mistakes, winning_chance]
    return [Picture(f"{plot.__name__}-{name}", partial(plot, analysis)) for plot in plots]


def _each(run: Any, *plots: Callable[..., Any]) -> list[Picture]:
    return [Picture(plot.__name__, partial(plot, run)) for plot in plots]


def _of_tournament(run: Tournament) -> Iterator[Callable[..., Any]]:
    several = len(run.agents) > 1
    if isinstance(run, Comparison):
        yield evidence
    if several:
        yield from (ratings, win_rates)
    yield from (scores, lengths, endings)
    if several and (run.agents["seconds_per_move"] > 0).any():
        yield strength_vs_time


def _of_tuning(run: Tuning) -> Iterator[Callable[..., Any]]:
    if not run.points.empty:
        yield calibration
    if not run.cross_play.empty:
        yield win_rates
    if not run.endings.empty:
        yield from (scores, lengths, endings)


def _of_game(run: Tournament, game: int | None) -> list[Picture]:
    try:
        with announcing_compiles():
            found = replay(run, game or 0)
    except InputError:
        if game is None:
            return []
        raise
    return [Picture("course", partial(draw_course, found, best_first(run)))]


def _of_experiment(run: Experiment) -> Iterator[Picture]:
    """Each measure along the longest sweep, in a picture for each other setting if one would be crowded."""
    x = main_column(run)
    begun = [settings for settings, cell in run.cells if cell.played]
    others = [{name: value for name, value in settings.items() if name != x} for settings in begun]
    slices = {f"-{cell_name(where)}": where for where in others}
    if len(slices) == 1 or len(slices) * run.agents["agent"].nunique() <= _MOST_LINES:
        slices = {"": {}}
    for y in (main_measure(run), "turns", "stock_share"):
        for suffix, where in slices.items():
            yield Picture(f"sweep_{y}{suffix}", partial(sweep, run, x=x, y=y, where=where))
