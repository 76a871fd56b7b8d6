"""Names in scripts that matplotlib's own font lacks, such as Chinese and Japanese."""

from functools import cache

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

from spite.support.progress import notice

FALLBACKS = (
    *(
        "Noto Sans CJK JP",
        "Noto Sans Devanagari",
        "Noto Sans Thai",
        "WenQuanYi Zen Hei",
        "Droid Sans Fallback",
    ),
    *("Hiragino Sans", "Arial Unicode MS"),  # macOS.
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),  # Windows.
)


def add_fonts(artist: Artist) -> None:
    """matplotlib takes each character from the first of a text's fonts that has it."""
    known = font_manager.get_font_names()
    installed = [family for family in FALLBACKS if family in known]  # It would warn of each other one.
    for text in artist.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily([*text.get_fontfamily(), *installed])


@cache
def ask_for_a_font() -> None:
    notice(
        "Some characters of these names are drawn as boxes. Draw SVG files, or install a font such as "
        f"Noto Sans CJK and delete matplotlib's list of fonts, in {matplotlib.get_cachedir()}."
    )
