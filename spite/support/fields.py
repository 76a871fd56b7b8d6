"""The named fields of a file or message, however they were spelt, and the version of its format."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from spite.support.errors import InputError, shown, unknown

Json = dict[str, Any]


def plain_name(name: str) -> str:
    """A field or choice without the differences of case, space and hyphen that carry no meaning."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def known_fields(table: Mapping[str, Any], known: Collection[str], what: str = "field") -> dict[str, Any]:
    """``table`` with its keys spelt as in ``known``. An unknown or repeated key is an error."""
    spellings = {plain_name(name): name for name in known}
    fields: dict[str, Any] = {}
    for key, value in table.items():
        name = key if key in known else spellings.get(plain_name(str(key)))
        if name is None:
            raise unknown(what, str(key), known)
        if name in fields:
            raise InputError(f"{what} {name!r} is given twice")
        fields[name] = value
    return fields


def check_format(found: object, newest: int) -> None:
    """Refuse a stored format version that this release cannot read."""
    if isinstance(found, float) and found.is_integer():  # Some writers of JSON have only one kind of number.
        found = int(found)
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise InputError(f"format must be a whole number from 1, not {shown(found)}")
    if found > newest:
        raise InputError(
            f"format {shown(found)} is newer than this release reads ({newest}); upgrade the package"
        )


def check_format_of(table: Mapping[str, Any], newest: int) -> None:
    """For a file that may leave its format out. Do this first: a newer one may have unknown fields."""
    versions = (value for key, value in table.items() if plain_name(str(key)) == "format")
    check_format(next(versions, 1), newest)


def fields_of(
    data: object, needed: Collection[str], optional: Collection[str] = (), place: str = ""
) -> dict[str, Any]:
    """The fields of a JSON object. ``place`` is its path in the file, for messages."""
    if not isinstance(data, Mapping):
        expected = f"{place} must be" if place else "expected"
        raise InputError(f"{expected} an object with {', '.join(needed)}, not {data!r:.60}")
    fields = known_fields(data, (*needed, *optional), f"field in {place}:" if place else "field")
    for name in needed:
        if name not in fields:
            raise InputError(f"{place}.{name} is missing".lstrip("."))
    return fields


def list_of(name: str, value: object, length: int) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or len(value) != length:
        raise InputError(f"{name} must be a list of {length}, not {value!r:.60}")
    return value
