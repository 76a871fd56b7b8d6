"""Reading the files that people write, however their editor saved them, and writing files atomically."""

import errno
import json
import os
import re
import time
import tomllib
from collections.abc import Iterator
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

# Strings and comments. An unclosed one is matched too, or the search would start again at each of its quotes.
_QUOTED = re.compile(
    r"""  "{3} (?: \\.? | [^\\"] | "(?!"") )*+ "{0,5}  |  '{3} .*? (?: '{3,5} | \Z )
        | " (?: \\. | [^"\\\n]++ )*+ "?  |  ' [^'\n]*+ '?  |  \# [^\n]*+  """,
    re.DOTALL | re.VERBOSE,
)
_BRACKET = re.compile(r"[\[\]{}]")
_TOO_LONG = {
    rf"\b\w{{{MAX_DIGITS + 1}}}": f"a number or key is over the limit of {MAX_DIGITS} characters",
    rf"\.(?:[^.,=\n]*+\.){{{MAX_KEY_PARTS - 1}}}": f"a key is over the limit of {MAX_KEY_PARTS} dotted parts",
}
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
        _check_limits(text)
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}{_quoted_line(text, str(error))}") from None


def _check_limits(text: str) -> None:
    """Refuse TOML or JSON that is empty, or that would take its parser undue time, memory or depth."""
    if not text.strip():
        raise InputError("is empty")
    bare = _QUOTED.sub(lambda quoted: '"' + "\n" * quoted[0].count("\n"), text)
    for place, problem in _past_limits(bare):
        line = bare.count("\n", 0, place) + 1
        raise InputError(f"line {line}: {problem}")


def _past_limits(bare: str) -> Iterator[tuple[int, str]]:
    for pattern, problem in _TOO_LONG.items():
        if found := re.search(pattern, bare):
            yield found.start(), problem
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            yield bracket.start(), f"brackets are nested past the limit of {MAX_NESTING} deep"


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
    _check_limits(text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None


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
