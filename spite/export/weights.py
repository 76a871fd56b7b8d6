"""Weights as text that gzips to little more than their entropy. player/learned/weights.js reads it.

Nearly every weight is one character, which gzip's Huffman codes then fit. Base64 would smear them.
"""

from functools import cache

import numpy as np

from spite.agents.levels.exported import Network
from spite.network.learned.architecture import LEARNED
from spite.support.errors import InputError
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


def network_as_text(network: Network) -> Json:
    """The constants of player/data.d.ts that hold a network."""
    if network.architecture is not LEARNED:
        raise InputError(
            f"these levels play the network of {network.architecture.player}, which has no JavaScript any "
            "more. A module that was written earlier goes on working, and .json can still be exported. For a "
            "new module, tune again: --agent graded:network=large is the strongest"
        )
    weights = LEARNED.resized(network.record, network.units)
    hidden = weights["hidden"].astype(int).ravel()
    step = max(int(np.gcd.reduce(hidden)), 1)  # Training may have rounded them.
    layers = {"HIDDEN": "".join(map(_spelling, (hidden // step).tolist())), "HIDDEN_STEP": step}
    return {"DIGITS": DIGITS, "BASE": BASE, **layers, "OUTPUT": weights["output"].tolist()}
