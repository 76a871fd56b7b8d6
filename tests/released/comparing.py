"""What counts as a break. A later release may add keys, and may neither remove nor change any."""

# Names and flags that went, each as the end of its path: ("Game", "play", "move"). Each has its upgrade
# step in the changelog. Nothing that was stored belongs here.
ANNOUNCED: set[tuple[str, ...]] = set()


def breaks(old, new, path=()):
    """A sentence for each way in which ``new`` fails to keep what ``old`` did."""
    where = " > ".join(path)
    if not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield f"{where}: was {old!r:.200}, and is now {new!r:.200}"
        return
    for key, value in old.items():
        if any((*path, key)[-len(end) :] == end for end in ANNOUNCED):
            continue
        if key in new:
            yield from breaks(value, new[key], (*path, key))
        else:
            yield f"{where}: {key!r} is gone"
