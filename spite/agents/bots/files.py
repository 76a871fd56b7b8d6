"""The files that a bot depends on. What another program opens cannot be seen, so they are found by name."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from spite.agents.data_files import digest_of
from spite.agents.user.imports import Places, imported_files, imported_names
from spite.support.errors import InputError
from spite.support.files import MEGABYTE

_CODE_FILE = re.compile(r"\.([cm]?js|ts|py|rb|pl|php|lua|jl|r|sh|jar|dll|exe|wasm)$", re.IGNORECASE)
# A path at the end of a string, which a compiled program closes with a zero. A shell needs no quotes.
_IN_A_STRING = re.compile(r"(?<![\w./-])[\w./-]++(?=[\"'`\0])")
_IN_A_SHELL = re.compile(r"[\w./-]+")


def code_hashes(words: Sequence[str], folder: Path) -> dict[str, str]:
    """Hashes of the programs and scripts that a command names. Other files may be its logs."""
    hashes: dict[str, str] = {}
    for word in (words[0], *filter(_CODE_FILE.search, words)):
        with suppress(OSError, InputError):
            hashes |= {word: digest_of(folder / word)} if (folder / word).is_file() else {}
    return hashes


def named_files(words: Sequence[str], folder: Path) -> dict[str, Path]:
    """The files that these words name, and those that the code among them names. Hidden ones are left out."""
    found: dict[str, Path] = {}
    unread = [folder / name for word in words for name in (word, word.partition("=")[2])]
    while unread:
        path = Path(os.path.normpath(unread.pop()))
        name = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
        with suppress(OSError):
            if name not in found and "/." not in f"/{name}" and path.is_file():
                found[name] = path
                is_code = path == folder / words[0] or _CODE_FILE.search(name)
                unread += _named_in(path, folder) if is_code and path.stat().st_size <= MEGABYTE else ()
    return found


def _named_in(script: Path, folder: Path) -> Iterator[Path]:
    """The paths that it may mean, beside it or in the folder where it runs."""
    text = script.read_text(errors="replace")
    for name in set((_IN_A_SHELL if script.suffix == ".sh" else _IN_A_STRING).findall(text)):
        if "." in name:  # A bare word is too likely to be the name of a file by chance.
            yield from (place / name.lstrip("/") for place in (script.parent, folder))
        if name.startswith("."):  # As in require("./brain").
            yield script.parent / f"{name}{script.suffix}"
    if script.suffix == ".py":
        places = Places(script)
        modules = imported_files(imported_names(text, places.package), places.find)
        yield from (Path(module.path) for module in modules.values())
