"""The sections of a report that show what ``spite analyse`` found."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spite.analysis.analysis import stored_analyses
from spite.plots.gallery import Picture, analysis_pictures
from spite.support.display import Block


def analysis_sections(
    folder: Path, block: Callable[[Block], str], figure: Callable[[Picture], str]
) -> Iterator[tuple[str, str]]:
    """The heading as text and the body as HTML, for each analysis that is stored in a run's folder."""
    for name, analysis in stored_analyses(folder).items():
        parts = [*map(block, analysis.summary()), *map(figure, analysis_pictures(name, analysis))]
        yield f"Where {analysis.agent} loses cards", "".join([*parts, analysis.boards_html()])
