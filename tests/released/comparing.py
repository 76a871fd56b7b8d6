"""What counts as a break. A later release may add keys, and may neither remove nor change any."""

import math

# The ends of the paths that may change, each with its reason.
MAY_CHANGE = {
    ("advise", "parameters", "agent", "default"): "advice comes from the strongest player of the day",
    ("advise", "--agent", "default"): "advice comes from the strongest player of the day",
    ("tune", "parameters", "tolerance", "default"): "a run stores the tolerance that it was made with",
    ("tune", "--tolerance", "default"): "a run stores the tolerance that it was made with",
    ("train", "parameters", "games", "default"): "it follows the shipped weights",
}

# Wrong results that were corrected, by release, observer and subject: how the sentences about them begin.
# Intervals next to a clean sweep were not monotone in the result, and are now a little wider.
CORRECTED = {
    ("0.1.0", "run_opens", "tournament"): (
        "as JSON > agents > 1 > interval > 1",
        "as JSON > agents > 1 > clean_interval > 1",
    ),
    ("0.1.0", "run_opens", "three-players"): tuple(
        f"as JSON > ratings > {row} > interval" for row in range(3)
    ),
    ("0.1.0", "search_goes_on", "tuning"): ("journal > cross-play > 0 > low",),
}

REQUIRED = "required"  # The one list that may shrink, and must not grow: what a caller has to give.
_ROUNDING = 1e-6  # Statistics are floats, whose last digits depend on the machine.


def breaks(old, new, path=()):
    """A sentence for each way in which ``new`` fails to keep what ``old`` did."""
    where = " > ".join(map(str, path)) or "the result"
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if any((*path, key)[-len(end) :] == end for end in MAY_CHANGE):
                continue
            if key in new:
                yield from breaks(value, new[key], (*path, key))
            else:
                yield f"{where}: {key!r} is gone"
    elif isinstance(old, list) and isinstance(new, list) and path[-1:] == (REQUIRED,):
        yield from (f"{where}: {name!r} is new, and has no default" for name in new if name not in old)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from breaks(*pair, (*path, index))
    elif not _is_same(old, new):
        yield f"{where}: was {old!r:.200}, and is now {new!r:.200}"


def _is_same(old, new):
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
    return old == new
