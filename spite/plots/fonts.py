"""Names in scripts that matplotlib's own font lacks, such as Chinese and Japanese."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from spite.support.progress import notice

_left_to_viewer: ContextVar[set[str] | None] = ContextVar("left_to_viewer", default=None)
_found: list[tuple[str, FT2Font]] = []  # The families that have been of use, so that a name stays in one.


def add_fonts(artist: Artist) -> None:
    """Give each text the installed fonts that have the characters which its own lacks."""
    for text in artist.findobj(Text):
        families = (_family_with(each) for each in text.get_text() if _is_lacking(each))
        if needed := [family for family in dict.fromkeys(families) if family]:
            text.set_fontfamily([*text.get_fontfamily(), *needed])
            text.set_fontweight("normal")  # Few of them have a bold.


def drawable(text: str) -> str:
    """With its code point for each character that no installed font has, rather than an empty box."""
    missing = {each for each in text if _is_lacking(each) and not _family_with(each)}
    if (left := _left_to_viewer.get()) is not None:
        left |= missing
        return text
    if missing:
        _ask_for_a_font()
    return "".join(f"U+{ord(each):04X} " if each in missing else each for each in text)


@contextmanager
def left_to_viewer() -> Iterator[set[str]]:
    """Keep the characters that no font here has, and collect them. An SVG's viewer has fonts of its own."""
    token = _left_to_viewer.set(characters := set[str]())
    try:
        yield characters
    finally:
        _left_to_viewer.reset(token)


def _is_lacking(character: str) -> bool:
    if character.isascii() or not character.isprintable():
        return False
    return not font_manager.get_font(font_manager.findfont(FontProperties())).get_char_index(ord(character))


@cache
def _family_with(character: str) -> str | None:
    for family, font in _found:
        if font.get_char_index(ord(character)):
            return family
    for path in _installed():
        with suppress(OSError, RuntimeError):  # A damaged font, or one of bitmaps.
            font = FT2Font(path)
            # The last resort of macOS has every character, as a box.
            if font.get_char_index(ord(character)) and "lastresort" not in font.family_name.lower():
                font_manager.fontManager.addfont(path)  # Its own list may be older than the font.
                _found.append((font.family_name, font))
                return font.family_name
    return None


@cache
def _installed() -> list[str]:
    """Those without serifs first, to go with the rest of a plot."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("serif" in path.lower(), path))


@cache
def _ask_for_a_font() -> None:
    notice(
        "No installed font has all the characters of these names, so plots show their code points. "
        "Install one, such as Noto Sans CJK, or draw SVG files."
    )
