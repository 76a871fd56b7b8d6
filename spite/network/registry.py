"""Every network that a release has played."""

from collections.abc import Mapping
from typing import Any

from spite.network.architecture import Architecture
from spite.network.expert.architecture import EXPERT
from spite.network.learned.architecture import LEARNED
from spite.support.errors import InputError

ARCHITECTURES = (LEARNED, EXPERT)


def architecture_of(
    stated: Mapping[str, Any], place: str = "the weights are for another network: "
) -> Architecture:
    """The one whose shape a file states, with any units. In a refusal, ``place`` precedes a field."""
    known = {each.shape["inputs"]: each for each in ARCHITECTURES}
    found = known.get(str(stated.get("inputs")), ARCHITECTURES[0])
    for name, expected in found.shape.items():
        if stated.get(name) != expected and name != "units":
            raise InputError(
                f"{place}{name} is {stated.get(name)!r:.60}, and this release plays {expected!r}"
            )
    return found
