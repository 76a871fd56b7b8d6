"""A plot as the bytes of a file."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib import style as styles

from spite.plots.fonts import ask_for_a_font
from spite.plots.theme import PhoneSheet, Sheet

_DOTS_AN_INCH = 160
_NO_GLYPH = "Glyph .* missing"
# Without dates and random names, the same run gives the same files. Journals refuse Type 3 fonts.
_SETTINGS = {"svg.hashsalt": "spite", "pdf.fonttype": 42}
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Picture:
    name: str
    draw: Callable[..., Any]  # It takes ``ax``.

    def rendered(self, format: str, *, for_phone: bool = False) -> bytes:
        with warnings.catch_warnings(record=True) as warned:
            warnings.filterwarnings("always", _NO_GLYPH)
            data = self._saved(format, for_phone)
            lacks_glyphs = any(re.match(_NO_GLYPH, str(each.message)) for each in warned)
            if lacks_glyphs and format == "svg":  # As text, since its viewer has fonts of its own.
                return self._saved(format, for_phone, {"svg.fonttype": "none"})
        if lacks_glyphs:
            ask_for_a_font()
        return data

    def _saved(self, format: str, for_phone: bool, *settings: dict[str, Any]) -> bytes:
        data = io.BytesIO()
        with styles.context(["default", _SETTINGS, *settings]):
            sheet = (PhoneSheet if for_phone else Sheet)(layout="constrained")
            self.draw(ax=sheet.add_subplot())
            sheet.savefig(
                data, format=format, dpi=_DOTS_AN_INCH, metadata=_METADATA[format], bbox_inches="tight"
            )
        return data.getvalue()
