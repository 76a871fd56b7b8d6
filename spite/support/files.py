"""Reading the files that people write, however their editor saved them, and writing files atomically."""

import errno
import json
import os
import re
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from spite.support.errors import InputError, SpiteError, located

MEGABYTE = 1_000_000
MAX_FILE_BYTES = MEGABYTE
MAX_JSON_VALUES = 10_000_000
MAX_NESTING = 32
MAX_KEY_PARTS = 16
MAX_DIGITS = 400

_TOO_LARGE = 10**MAX_DIGITS
# The parser's time and memory grow with the square of a key's dotted parts: 8,000 of them take 250 MB.
_LONG_KEY = re.compile(
    rf"""(?: \. [ \t]*+ (?: [\w-]++ | "(?: \\. | [^"\\\n] )*+" | '[^'\n]*+' ) [ \t]*+ ){{{MAX_KEY_PARTS}}}""",
    re.VERBOSE,
)
_FAULTS_OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)  # Not of the path that was named.
_WAITS_FOR_READERS = (0.01, 0.05, 0.25, 1.0)  # Seconds.

PathLike = str | os.PathLike[str]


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
    except ValueError as error:
        raise InputError(f"{str(path)!r}: cannot be read: {error}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES, *, errors: str = "strict") -> str:
    data = read_bytes(path, limit)
    try:
        text = data.decode(json.detect_encoding(data), errors)  # UTF-8, 16 or 32, with or without a mark.
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    with located(path):
        if key := _LONG_KEY.search(text):
            line = text.count("\n", 0, key.start()) + 1
            raise InputError(f"line {line}: a key is over the limit of {MAX_KEY_PARTS} dotted parts")
        try:
            return _parsed(text, tomllib.loads)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not valid TOML: {error}{_quoted_line(text, str(error))}") from None


def _quoted_line(text: str, message: str) -> str:
    """The line that a TOML error points at, since its number alone does not name the field."""
    number = message.partition("at line ")[2].partition(",")[0]
    lines = text.split("\n")
    line = lines[int(number) - 1] if number.isdigit() else lines[-1]
    return f": {line.strip()[:60]!r}" if line.strip() else ""


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    text = read_text(path, limit)
    with located(path):
        return parse_json(text)


def count_values(text: str) -> None:
    """Refuse JSON of too many values before any is built, since each takes far more memory than text."""
    if len(text) > MAX_JSON_VALUES and sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise InputError(f"holds more than the limit of {MAX_JSON_VALUES:,} values")


def parse_json(text: str) -> Any:
    count_values(text)
    try:
        return _parsed(text, json.loads)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from None


def _parsed(text: str, parse: Callable[[str], Any]) -> Any:
    """Data within the limits, so that any code may walk it or print it."""
    if not text.strip():
        raise InputError("is empty")
    too_deep = InputError(f"its data is nested past the limit of {MAX_NESTING} deep")
    too_long = InputError(f"a number is over the limit of {MAX_DIGITS} digits")
    try:
        level = [data := parse(text)]
    except RecursionError:
        raise too_deep from None
    except ValueError as error:  # A fault of syntax is a subclass. Python itself refuses 4,300 digits.
        raise (too_long if type(error) is ValueError else error) from None
    for _ in range(MAX_NESTING):
        if any(type(each) is int and abs(each) >= _TOO_LARGE for each in level):
            raise too_long
        nests = [each for each in level if type(each) in (dict, list)]
        level = [item for each in nests for item in (each.values() if type(each) is dict else each)]
    if level:
        raise too_deep
    return data


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace ``path`` in one step, so that a crash or a full disk leaves the old file or the new."""
    # The leading dot hides a leftover from readers of Parquet folders.
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while any program has either file open, as virus scanners do for a moment."""
    for seconds in _WAITS_FOR_READERS if os.name == "nt" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


@contextmanager
def writing_into(folder: Path) -> Iterator[None]:
    """Make a folder that the user named, and put any failure to write there in one line."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except FileExistsError:
        raise InputError(f"{folder}: is a file, not a folder") from None
    except OSError as error:
        kind = SpiteError if error.errno in _FAULTS_OF_THE_DISK else InputError
        raise kind(f"{folder}: cannot be written to: {error.strerror}") from None
