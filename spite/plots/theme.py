"""The one look of all the plots. It is set on the axes, so matplotlib's own settings stay as they are."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator

from spite.plots.fonts import add_fonts
from spite.plots.text import NAME_WIDTH, inches, labels, wrapped

INK, MUTED, RULE, GRID = "#222222", "#666666", "#b5b5b5", "#e9e9e9"
MARKERS = "osD^vPX<>phd"
WIDTH, HEIGHT = 6.4, 4.0  # Inches, without the room for names.
SMALL, NORMAL, LARGE = 8.5, 10, 12  # Points.

PHONE_WIDTH = 3.7  # Inches, all in all: text then keeps its size on a screen of 390 pixels.

_TITLE_WIDTH, _CAPTION_WIDTH = 56, 84  # Characters.
_PHONE_TITLE_WIDTH, _PHONE_CAPTION_WIDTH, _PHONE_NAME_WIDTH = 28, 46, 13
_LINE = 0.16  # Inches.
_MARGINS = 1.35  # Inches above and below the rows.

# From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
_BUILT_IN_COLOURS = {
    "learned": "#0072b2",
    "greedy": "#e69f00",
    "lookahead": "#009e73",
    "montecarlo": "#d55e00",
    "casual": "#56b4e9",
    "graded": "#cc79a7",
    "easy": "#999933",
    "medium": "#cc6677",
    "hard": "#332288",
    "random": "#999999",
    "cheater": "#000000",
}
_OTHER_COLOURS = ("#882255", "#6699cc", "#997700", "#44aa99", "#ee8866", "#aa4499", "#117733", "#661100")
SERIES_COLOURS = (*_OTHER_COLOURS, *_BUILT_IN_COLOURS.values())  # For lines that stand for no one agent.


class Sheet(Figure):
    """A figure for a file. pyplot knows nothing of it, and the plot on it chooses its size."""


class PhoneSheet(Sheet):
    """The same for a narrow screen. Its width is fixed, and legends go below."""


def is_for_phone(ax: Axes | None) -> bool:
    return ax is not None and isinstance(ax.figure, PhoneSheet)


def row_labels(ax: Axes | None, names: Iterable[str]) -> list[str]:
    return labels(names, _PHONE_NAME_WIDTH if is_for_phone(ax) else NAME_WIDTH)


def colours(names: Iterable[str]) -> dict[str, str]:
    """The colour of each of a run's agents.

    A built-in agent has its own. Any other's follows from its name, and gives way only to avoid a clash.
    """
    names = list(names)
    found = {name: _BUILT_IN_COLOURS[name] for name in names if name in _BUILT_IN_COLOURS}
    for name in sorted(set(names) - set(found)):
        start = zlib.crc32(name.encode(errors="replace")) % len(_OTHER_COLOURS)
        choices = (*_OTHER_COLOURS[start:], *_OTHER_COLOURS[:start], *SERIES_COLOURS)
        found[name] = next((each for each in choices if each not in found.values()), choices[0])
    return {name: found[name] for name in names}


def markers(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(MARKERS)))


def style(ax: Axes) -> Axes:
    """Give axes of your own the look of these plots."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(RULE)
    ax.tick_params(which="both", color=RULE, labelcolor=INK, labelsize=NORMAL)
    ax.grid(color=GRID, linewidth=0.8)
    ax.set_axisbelow(True)
    return ax


def canvas(ax: Axes | None, width: float = WIDTH, height: float = HEIGHT) -> Axes:
    """The user's axes, or new ones of this size."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    elif isinstance(ax.figure, Sheet):
        ax.figure.set_size_inches(PHONE_WIDTH if is_for_phone(ax) else width, height)
    return style(ax)


def canvas_with_rows(
    ax: Axes | None, names: Sequence[str], row_height: float = 0.38, beside: float = 0
) -> Axes:
    """Axes with a labelled row for each name, the first at the top and at y = 0. ``beside`` widens them."""
    texts = row_labels(ax, names)
    ax = canvas(ax, WIDTH + inches(texts) + beside, _MARGINS + row_height * max(len(names), 2))
    ax.set_yticks(range(len(names)), texts)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.grid(False, axis="y")
    ax.spines["left"].set_visible(False)
    return ax


def canvas_with_legend(ax: Axes | None, texts: Sequence[str]) -> Axes:
    """Axes with room for ``legend`` on their right."""
    lines = sum(text.count("\n") + 1.4 for text in texts)
    beside = HEIGHT if is_for_phone(ax) else _MARGINS + _LINE * lines
    return canvas(ax, WIDTH + inches(texts), max(HEIGHT, beside))


def legend(ax: Axes, handles: Sequence[Artist], texts: Sequence[str]) -> None:
    # Some releases of matplotlib leave out a label that starts with an underscore.
    texts = [f"\N{ZERO WIDTH SPACE}{text}" if text.startswith("_") else text for text in texts]
    look: dict[str, Any] = {"frameon": False, "fontsize": NORMAL - 1}
    if not isinstance(sheet := ax.figure, PhoneSheet):
        ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1, 1), **look)
        return
    columns = 2 if inches(texts) < PHONE_WIDTH / 2 - 0.5 else 1
    sheet.legend(handles, texts, loc="outside lower center", ncols=columns, **look)
    lines = sum(text.count("\n") + 1.4 for text in texts) / columns
    sheet.set_figheight(sheet.get_figheight() + _LINE * lines)


def in_percent(ax: Axes) -> None:
    ax.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):zg}%")


def whole_ticks(axis: Axis, most: int | Literal["auto"] = "auto") -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10]))


def baseline(ax: Axes, level: float) -> None:
    ax.axhline(level, color=MUTED, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1)


def note(ax: Axes, text: str, at: tuple[float, float], offset: tuple[float, float], **look: Any) -> None:
    """Small words, so many points away from a place."""
    look = {"va": "center", "fontsize": SMALL, "color": INK, **look}
    ax.annotate(text, at, offset, textcoords="offset points", **look)


def captioned(ax: Axes, title: str, caption: str, x: str = "", y: str = "") -> Axes:
    """Label the axes, and say underneath what the picture rests on."""
    if isinstance(sheet := ax.figure, PhoneSheet):
        _caption_sheet(sheet, ax, title, caption, (x, y))
        return ax
    ax.set_title(wrapped(title, _TITLE_WIDTH), fontsize=LARGE, fontweight="bold", color=INK, pad=10)
    ax.set_xlabel(wrapped(x, _CAPTION_WIDTH) or " ", fontsize=NORMAL, color=INK)
    ax.set_ylabel(wrapped(y, _TITLE_WIDTH), fontsize=NORMAL, color=INK)
    below = {"xycoords": ax.xaxis.label, "ha": "center", "va": "top", "annotation_clip": False}
    note(ax, wrapped(caption, _CAPTION_WIDTH), (0.5, 0), (0, -6), color=MUTED, **below)
    add_fonts(ax)
    return ax


def _caption_sheet(sheet: PhoneSheet, ax: Axes, title: str, caption: str, axes: tuple[str, str]) -> None:
    """Both go above, and across the whole sheet, since names leave the axes only a part of its width."""
    title, caption = wrapped(title, _PHONE_TITLE_WIDTH), wrapped(caption, _PHONE_CAPTION_WIDTH)
    lines = caption.count("\n") + 1
    heading = sheet.suptitle(title + "\n" * lines, fontsize=LARGE, fontweight="bold", color=INK)
    look: dict[str, Any] = {"ha": "center", "va": "bottom", "fontsize": SMALL + 0.5, "color": MUTED}
    sheet.add_artist(Annotation(caption, (0.5, 0), xycoords=heading, linespacing=1.4, **look))
    sheet.set_figheight(sheet.get_figheight() + _LINE * (lines + title.count("\n")))
    ax.set_xlabel(wrapped(axes[0], _PHONE_TITLE_WIDTH), fontsize=NORMAL, color=INK)
    ax.set_ylabel(wrapped(axes[1], _PHONE_CAPTION_WIDTH), fontsize=NORMAL, color=INK)
    if ax.get_xscale() == "linear" and isinstance(locator := ax.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(nbins=4)
    add_fonts(sheet)
