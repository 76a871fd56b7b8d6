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

_DISTRIBUTIONS = (scores, lengths, endings)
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
    found += [picture for _, drawn in analysis_pictures(run) for picture in drawn]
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
        return [*_each(run), *_of_game(run, game)] if run.played else []
    if not isinstance(run, Run):
        raise InputError(f"expected a result or its folder, not {type(run).__name__}")
    if game is not None:
        raise InputError(
            f"{run.folder}: games are drawn from a tournament, or from one cell of an experiment"
        )
    if isinstance(run, Experiment):
        return list(_of_experiment(run)) if run.played else []
    return _each(run)


def analysis_pictures(run: Run) -> Iterator[tuple[Analysis, list[Picture]]]:
    """Those in the folder of pooled runs are of the first run only, and are left out."""
    for name, analysis in ({} if isinstance(run, PooledRuns) else stored_analyses(run.folder)).items():
        plots = [mistakes] if analysis.course.empty else [mistakes, winning_chance]
        yield analysis, [Picture(f"{plot.__name__}-{name}", partial(plot, analysis)) for plot in plots]


def _each(run: Run) -> list[Picture]:
    return [Picture(plot.__name__, partial(plot, run)) for plot, shows in _plots_of(run).items() if shows]


def _plots_of(run: Run) -> dict[Callable[..., Any], bool]:
    """Those of its kind, each with whether the run has something for it to show."""
    match run:
        case Tournament():
            several = len(run.agents) > 1
            return {
                evidence: isinstance(run, Comparison),
                **dict.fromkeys((ratings, win_rates), several),
                **dict.fromkeys(_DISTRIBUTIONS, True),
                strength_vs_time: several and run.agents["seconds_per_move"].max() > 0,
            }
        case Tuning():
            found = {calibration: not run.points.empty, win_rates: not run.cross_play.empty}
            return found | dict.fromkeys(_DISTRIBUTIONS, not run.endings.empty)
        case Rating():
            return {rating: run.played > 0}
        case Training():
            return {learning_curve: not run.curve.empty}
        case Optimization():
            return {learning_curve: not run.history.empty}
    return {}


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
