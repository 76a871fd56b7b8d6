"""Follow a page of the manual in the working folder, from top to bottom: ``python follow_page.py PAGE``.

It saves the page's files, and runs its Python, `spite` and `node`. A tutorial runs in full, and must print
what the page shows. Other pages play fewer games. Commands run in this process, to save their start-up.
"""

import io
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path

from manual import blocks, commands

from spite.cli.app import build_app

# Of two equal options, the later one counts.
SMALLER = {
    "tournament": "--games 6 --jobs 1",
    "compare": "--games 20 --jobs 1",
    "run": "--games 4 --jobs 1",
    "rate": "--games 40 --jobs 1",
    "analyse": "--games 1 --jobs 1",
    "check": "--games 1",
    "dataset": "--games 4 --jobs 1",
    "deals": "--deals 4 --games 4 --jobs 1",
    "optimize": "--generations 1 --games 2 --confirm 20 --jobs 1",
    "tune": "--tolerance 0.1 --jobs 1",
}
# These never end, are slow however small they are, or need the reader's own files or machines. They are only
# parsed, and so is the rest of their block, which may need their output.
NOT_RUN = re.compile(
    r"^(?!spite|node|cd)|^spite (play|train|bench)\b|--cluster|--observed|\.onnx|llm\.py|cmd:node bot\.mjs"
)


def run_block(text, in_full):
    """What its commands print."""
    runnable = takewhile(lambda words: in_full or not NOT_RUN.search(" ".join(words)), commands(text))
    return "".join(run(words, in_full) for words in runnable)


def run(words, in_full):
    if words[0] == "cd":
        os.chdir(words[1])
        return ""
    if words[0] != "spite":
        return subprocess.check_output(words, text=True)
    smaller = [] if in_full else SMALLER.get(words[1], "").split()
    with redirect_stdout(io.StringIO()) as printed:
        status = build_app()([*words[1:], *smaller], prog_name="spite", standalone_mode=False)
    assert not status, words
    return printed.getvalue()


def check_shown(shown, printed):
    """The lines shown must begin lines that were printed, in order. Times may differ."""
    lines = map(_comparable, printed.splitlines())
    for line in filter(None, map(_comparable, shown.splitlines())):
        assert any(each.startswith(line) for each in lines), f"{line!r} is not in:\n{printed}"


def _comparable(line):
    return " ".join(re.sub(r"[\d.]+ [nµm]s\b", "TIME", line).split())


def follow(page):
    is_tutorial = page.name.startswith("tutorial")
    names, printed = {"__name__": "__main__"}, ""
    for file, language, text in blocks(page):
        if file:
            Path(file).write_text(text, "utf-8")
        if language == "python":
            with redirect_stdout(io.StringIO()) as output:
                exec(text, names)
            printed = output.getvalue()
        elif language == "sh":
            printed = run_block(text, is_tutorial)
        elif language == "text" and is_tutorial:
            check_shown(text, printed)


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
