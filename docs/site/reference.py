"""The two generated pages, as Markdown: the commands from their parser, and the API from its docstrings."""

import inspect
import re
from importlib import import_module
from typing import Any

import typer

from spite.cli.app import build_app
from spite.cli.overview import EXAMPLES, FOOTNOTE, GROUPS

MODULES = ("spite", "spite.toolkit", "spite.compiled", "spite.plots", "spite.envs")
ADAPTERS = {
    "spite.envs.gymnasium": ("env", "vector_env"),
    "spite.envs.pettingzoo": ("env",),
    "spite.envs.openspiel": (),
}


def command_reference() -> str:
    parsers = typer.main.get_command(build_app()).commands
    parts = [_text(FOOTNOTE.partition(". ")[2])]
    for job, names in GROUPS.items():
        parts += [f"## {job}", *(_command(name, parsers[name]) for name in names)]
    return "\n\n".join(parts)


def _command(name: str, parser: Any) -> str:
    context = typer.Context(parser)
    records = (parameter.get_help_record(context) for parameter in parser.params)
    rows = [f"| `{usage}` | {_text(meaning)} |" for usage, meaning in map(_without_bars, records)]
    table = "\n".join(["| takes | meaning |", "|---|---|", *rows])
    return f"### spite {name}\n\n{_text(parser.help)}\n\n```sh\n{EXAMPLES[name]}\n```\n\n{table}"


def _without_bars(record: tuple[str, str]) -> list[str]:
    return [re.sub(r" <\w+>$", "", cell).replace("|", r"\|") for cell in record]


def _text(help_text: str) -> str:
    """Help as Markdown, with its options as code."""
    return re.sub(r"(`[^`]*`)|(--[\w-]+)", lambda found: found[1] or f"`{found[2]}`", help_text)


def api_reference() -> str:
    public = {module: import_module(module).__all__ for module in MODULES} | ADAPTERS
    return "\n\n".join(_module(module, names) for module, names in public.items())


def _module(name: str, members: list[str]) -> str:
    module = import_module(name)
    entries = sorted(_entry(each, getattr(module, each)) for each in members if not each.startswith("_"))
    directives = "\n\n".join([f".. automodule:: {name}", *(text for _, text in entries)])
    return f"## {name}\n\n```{{eval-rst}}\n{directives}\n```"


def _entry(name: str, value: Any) -> tuple[int, str]:
    """A name's directive, after a number that puts functions before classes and constants."""
    if inspect.isclass(value):
        inherited = "object, dict, tuple, BaseException"  # Leaves out what these give it.
        return (
            1,
            f".. autoclass:: {name}\n   :members:\n   :undoc-members:\n   :inherited-members: {inherited}",
        )
    if callable(value):
        return 0, f".. autofunction:: {name}"
    return 2, f".. py:data:: {name}\n   :value: {value!r}"
