"""The two generated pages, as Markdown: the commands from their parser, and the API from its docstrings."""

import inspect
import re
import textwrap
from importlib import import_module
from typing import Any

import typer
from sphinx.util.typing import stringify_annotation

from spite.agents.naming import AgentLike
from spite.cli.app import build_app
from spite.cli.overview import EXAMPLES, FOOTNOTE, GROUPS
from spite.engine.rules import RulesLike
from spite.support.files import PathLike

MODULES = (
    *("spite", "spite.toolkit", "spite.compiled", "spite.plots", "spite.envs"),
    *("spite.envs.gymnasium", "spite.envs.pettingzoo", "spite.envs.openspiel"),
)
# Sphinx spells out every alias, which would make some signatures a screen long.
ALIASES = {
    "AgentLike": (
        AgentLike,
        "an agent's [name](writing-an-agent.md#naming-an-agent), function, class or object",
    ),
    "RulesLike": (RulesLike, "a preset's name, a rules file, a dict of fields, or `Rules`"),
    "PathLike": (PathLike, "a string or a path"),
}
_LONGEST_VALUE = 60


def command_reference() -> str:
    parsers = typer.main.get_command(build_app()).commands
    parts = ["# Commands", _text(FOOTNOTE)]
    for job, names in GROUPS.items():
        parts += [f"## {job}", *(_command(name, parsers[name]) for name in names)]
    return "\n\n".join(parts)


def _command(name: str, parser: Any) -> str:
    sections = parser.sections(typer.Context(parser)).values()
    records = (record for section in sections for record in section if record[0] != "--help")
    rows = [f"| `{usage}` | {_text(meaning)} |" for usage, meaning in map(_without_bars, records)]
    table = "\n".join(["| takes | meaning |", "|---|---|", *rows])
    return f"### spite {name}\n\n{_text(parser.help)}\n\n```sh\n{EXAMPLES[name]}\n```\n\n{table}"


def _without_bars(record: tuple[str, str]) -> list[str]:
    return [cell.replace("|", r"\|") for cell in record]


def _text(help_text: str) -> str:
    """Help as Markdown, with its options as code."""
    return re.sub(r"(`[^`]*`)|(--[\w-]+)", lambda found: found[1] or f"`{found[2]}`", help_text)


def api_reference() -> str:
    aliases = "\n".join(f"- `{name}` is {meaning}." for name, (_, meaning) in ALIASES.items())
    return "\n\n".join(["# Python API", aliases, *map(_module, MODULES)])


def short_signature(signature: str) -> str:
    for name, (alias, _) in ALIASES.items():
        signature = signature.replace(stringify_annotation(alias, "smart"), name)
    return signature


def _module(name: str) -> str:
    module = import_module(name)
    entries = sorted(
        _entry(each, getattr(module, each)) for each in module.__all__ if not each.startswith("_")
    )
    directives = "\n\n".join([f".. automodule:: {name}", *(text for _, text in entries)])
    return f"## {name}\n\n```{{eval-rst}}\n{directives}\n```"


def _entry(name: str, value: Any) -> tuple[int, str]:
    """A name's directive, after a number that puts functions before classes and constants."""
    if inspect.isclass(value):
        if re.search(r"Get\s+one\s+from", value.__doc__ or ""):
            name += "()"  # Its constructor is not for users.
        inherited = "object, dict, tuple, BaseException"  # Leaves out what these give it.
        return (
            1,
            f".. autoclass:: {name}\n   :members:\n   :undoc-members:\n   :inherited-members: {inherited}",
        )
    if callable(value):
        return 0, f".. autofunction:: {name}"
    return 2, f".. py:data:: {name}\n   :value: {textwrap.shorten(repr(value), _LONGEST_VALUE)}"
