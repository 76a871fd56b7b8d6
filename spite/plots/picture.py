"""A plot as the bytes of a file."""

import io
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib import style as styles

from spite.plots.fonts import left_to_viewer
from spite.plots.theme import PhoneSheet, Sheet

_DOTS_AN_INCH = 160
# Without dates and random names, the same run gives the same files. Journals refuse Type 3 fonts.
_SETTINGS = {"svg.hashsalt": "spite", "pdf.fonttype": 42}
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Picture:
    name: str
    draw: Callable[..., Any]  # It takes ``ax``.

    def rendered(self, format: str, *, for_phone: bool = False) -> bytes:
        data = io.BytesIO()
        with styles.context(["default", _SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            sheet = (PhoneSheet if for_phone else Sheet)(layout="constrained")
            with left_to_viewer() if format == "svg" else nullcontext() as characters:
                self.draw(ax=sheet.add_subplot())
            with rc_context({"svg.fonttype": "none" if characters else "path"}):
                sheet.savefig(
                    data, format=format, dpi=_DOTS_AN_INCH, metadata=_METADATA[format], bbox_inches="tight"
                )
        return data.getvalue()
