"""Weights as text that gzips to little more than their entropy. player/learned/network.js reads it.

Nearly every weight is one character, which gzip's Huffman codes then fit. Base64 would smear them.
"""

import base64
from functools import cache
from typing import Any

import numpy as np

# The printable characters that need no escape in a string or in a page's script element.
DIGITS = "".join(each for each in map(chr, range(ord("!"), ord("~") + 1)) if each not in '"\\<')
BASE = 84


@cache
def _spelling(weight: int) -> str:
    quotient, remainder = divmod(2 * weight if weight >= 0 else -2 * weight - 1, BASE)
    text = DIGITS[remainder]
    while quotient:
        quotient, digit = divmod(quotient - 1, len(DIGITS) - BASE)
        text = DIGITS[BASE + digit] + text
    return text


def network_as_text(network: dict[str, Any]) -> dict[str, Any]:
    """The ``network`` of an export, with a string for each row."""
    rows = np.frombuffer(base64.b64decode(network["weights"]), "<i2").reshape(-1, network["units"])
    *hidden, output = ("".join(map(_spelling, row)) for row in rows.tolist())
    return {"units": network["units"], "digits": DIGITS, "base": BASE, "output": output, "hidden": hidden}
