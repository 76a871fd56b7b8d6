"""Reading the files that people write, however their editor saved them, and writing files atomically."""

import codecs
import json
import os
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from spite._errors import InputError, unknown

MEGABYTE = 1_000_000
MAX_FILE_BYTES = MEGABYTE

PathLike = str | os.PathLike[str]


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the name of a file or field in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def no_such_file(path: Path) -> InputError:
    """The error for a path that does not exist, with the nearest one that does."""
    missing = path
    with suppress(OSError):
        while missing.parent != missing and not missing.parent.exists():
            missing = missing.parent
        siblings = [entry.name for entry in missing.parent.iterdir()]
        for name in get_close_matches(missing.name, siblings, n=1):
            nearest = missing.parent / name / path.relative_to(missing)
            return InputError(f"{path}: no such file or folder; did you mean {str(nearest)!r}?")
    return InputError(f"{path}: no such file or folder")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise no_such_file(path) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB")
    return data


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # All our formats open with an ASCII character, whose other half is zero in UTF-16.
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8-sig"


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    data = read_bytes(path, limit)
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}{_quoted_line(text, str(error))}") from None


def _quoted_line(text: str, message: str) -> str:
    """The line that a TOML error points at, since its number alone does not name the field."""
    number = message.partition("at line ")[2].partition(",")[0]
    lines = text.split("\n")
    line = lines[int(number) - 1] if number.isdigit() else lines[-1]
    return f": {line.strip()[:60]!r}" if line.strip() else ""


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    text = read_text(path, limit)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None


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
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise InputError(f"format must be a whole number from 1, not {found!r}")
    if found > newest:
        raise InputError(f"format {found} is newer than this release reads ({newest}); upgrade the package")


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace ``path`` in one step, so that a crash or a full disk leaves the old file or the new."""
    # The leading dot hides a leftover from readers of Parquet folders.
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
