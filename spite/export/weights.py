"""Weights as text that gzips to little more than their entropy. player/weights.js reads it.

Nearly every weight is one character, which gzip's Huffman codes then fit. Base64 would smear them.
"""

import base64
from functools import cache

from spite.network.architecture import Architecture
from spite.support.fields import Json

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


def network_as_text(network: Architecture, fields: Json) -> Json:
    """The constants that hold the ``network`` field of an export. Each layer has a string for each row."""
    record = network.record(base64.b64decode(fields["weights"]))
    rows = {name: record[name].reshape(-1, record[name].shape[-1]) for name in network.layers.names or ()}
    layers = {name: ["".join(map(_spelling, row)) for row in each.tolist()] for name, each in rows.items()}
    return {"DIGITS": DIGITS, "BASE": BASE, "LAYERS": layers}
