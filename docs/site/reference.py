"""Write docs/commands.md from the parser, and docs/api.md from the docstrings.

With --check, nothing is written, and the exit status is 1 if either page is out of date.
"""

import argparse
import ast
import inspect
import re
import sys
import textwrap
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import spite
from spite.cli.app import build_app
from spite.cli.overview import EXAMPLES, FOOTNOTE, GROUPS

FOLDER = Path(__file__).parent
MODULES = (
    *("spite", "spite.toolkit", "spite.compiled", "spite.plots", "spite.envs"),
    *("spite.envs.gymnasium", "spite.envs.pettingzoo", "spite.envs.openspiel"),
)
MEMBERS = tomllib.loads((FOLDER / "members.toml").read_text("utf-8"))
GENERATED = "<!-- Written by `make reference`. Change the source, not this page. -->"
API_INTRODUCTION = """\
This page lists every public name. Anything that it leaves out may change. These types appear throughout:

- `AgentLike` is an agent's [name](writing-an-agent.md#naming-an-agent), function, class or object.
- `Entrants` is a list of those, or a dict from labels to them.
- `RulesLike` is a preset's name, a rules file, a dict of fields, or `Rules`.
- `PathLike` is a string or a path."""

_WIDTH = 100
_LONGEST_VALUE = 60


def command_reference() -> Iterator[str]:
    parsers = build_app().commands
    yield from ("# Commands", _help(FOOTNOTE).replace("spite COMMAND `--help`", "`spite COMMAND --help`"))
    yield "\n".join(
        f"- {job}: {', '.join(f'[{name}](#spite-{name})' for name in names)}" for job, names in GROUPS.items()
    )
    for job, names in GROUPS.items():
        yield f"## {job}"
        for name in names:
            yield from (
                f"### spite {name}",
                f"```sh\n{EXAMPLES[name]}\n```",
                _help(inspect.cleandoc(parsers[name].help)),
            )
            yield _options(parsers[name])


def _options(parser: Any) -> str:
    records = (each.get_help_record(click.Context(parser)) for each in parser.params)
    rows = [(f"`{usage}`", _help(meaning)) for usage, meaning in records]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in [("takes", "meaning"), ("---", "---"), *cells])


def _help(text: str) -> str:
    """Help as Markdown, with its options as code."""
    return re.sub(r"(`[^`]*`)|(--[\w-]+)", lambda found: found[1] or f"`{found[2]}`", text)


def api_reference() -> Iterator[str]:
    yield from ("# Python API", API_INTRODUCTION)
    yield "The modules are " + ", ".join(f"[{name}](#{name.replace('.', '')})" for name in MODULES) + "."
    for name in MODULES:
        yield from _module(name)


def _module(name: str) -> Iterator[str]:
    module = import_module(name)
    yield from (f"## {name}", _doc(module))
    things = {each: getattr(module, each) for each in sorted(module.__all__) if not each.startswith("_")}
    constants = {each: things.pop(each) for each in list(things) if not callable(things[each])}
    yield "\n".join(
        f"- `{each} = {textwrap.shorten(repr(value), _LONGEST_VALUE, placeholder=' ...')}`"
        for each, value in constants.items()
    )
    for each, thing in sorted(things.items(), key=lambda item: inspect.isclass(item[1])):
        yield f"### {name}.{each}"
        yield from _class(each, thing) if inspect.isclass(thing) else (_code(each, thing), _doc(thing))


def _class(name: str, cls: type) -> Iterator[str]:
    is_made_by_users = not issubclass(cls, BaseException | dict) and not re.search(
        r"Get\s+one\s+from", _doc(cls)
    )
    if is_made_by_users and inspect.signature(cls).parameters:
        yield _code(name, cls)
    yield _doc(cls)
    bases = [base for base in cls.__bases__ if base.__name__ in spite.__all__ or base is ValueError]
    if bases:
        yield "It is a kind of " + " and of ".join(f"`{base.__name__}`" for base in bases) + "."
    own = [each for each in cls.__mro__ if not any(each in base.__mro__ for base in bases)]
    members = dict(_member(cls, name) for each in own for name in MEMBERS.get(each.__name__, ()))
    yield "\n".join(
        f"- {usage}: {textwrap.indent(doc, '  ').strip()}" for usage, doc in members.items() if doc
    )
    if others := [usage for usage, doc in members.items() if not doc and usage not in _doc(cls)]:
        yield f"It also has {', '.join(others)}."


def _member(cls: type, name: str) -> tuple[str, str]:
    """How it is written, and what it means."""
    member = getattr(cls, name) if name not in _field_types(cls) else None
    if inspect.isfunction(member) or inspect.ismethod(member):
        parameters, returns = _signature(member)
        owner = f"{cls.__name__}." if inspect.ismethod(member) else ""
        return f"`{owner}{name}({', '.join(parameters)}){returns}`", _doc(member)
    return f"`{name}`", _doc(member) if isinstance(member, property | cached_property) else ""


def _code(name: str, thing: Any) -> str:
    parameters, returns = _signature(thing)
    unbroken = ", ".join(each.replace(" ", "\0") for each in parameters)  # Lines end between parameters.
    lines = textwrap.fill(f"{name}({unbroken})", _WIDTH, subsequent_indent="    ", break_long_words=False)
    return "```python\n" + lines.replace("\0", " ") + f"{returns}\n```"


def _signature(thing: Any) -> tuple[list[str], str]:
    """With the types as the source spells them. Python would expand each alias to a screenful."""
    types = _field_types(thing) if inspect.isclass(thing) else {}
    returns = ""
    if node := _definition(thing.__init__ if inspect.isclass(thing) else thing):
        types |= {each.arg: each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        returns = f" -> {_spelt(node.returns)}".removesuffix(" -> None")
    parameters: list[str] = []
    for each in inspect.signature(thing).parameters.values():
        if each.kind == each.KEYWORD_ONLY and not any(other.startswith("*") for other in parameters):
            parameters.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        kind = f": {_spelt(types[each.name])}" if types.get(each.name) else ""
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parameters += [f"{stars}{each.name}{kind}{default}"] * (each.name != "self")
    return parameters, returns


def _field_types(cls: type) -> dict[str, Any]:
    bodies = (node.body for base in cls.__mro__ if (node := _definition(base)))
    return {
        ast.unparse(e.target): e.annotation for body in bodies for e in body if isinstance(e, ast.AnnAssign)
    }


@cache
def _definition(thing: Any) -> Any:
    """The syntax of one of the package's functions or classes, or None if it has no source."""
    if not str(getattr(thing, "__module__", "")).startswith("spite"):
        return None
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    except OSError:  # A dataclass writes its own __init__.
        return None


def _spelt(annotation: Any) -> str:
    return str(annotation.value) if isinstance(annotation, ast.Constant) else ast.unparse(annotation)


def _doc(thing: Any) -> str:
    return (inspect.getdoc(thing) or "").replace("``", "`").replace("::\n", ":\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_checks = parser.parse_args().check
    for name, parts in (("commands.md", command_reference()), ("api.md", api_reference())):
        path, text = FOLDER.parent / name, "\n\n".join([*filter(None, parts), GENERATED]) + "\n"
        if not only_checks:
            path.write_text(text, "utf-8")
        elif path.read_text("utf-8") != text:
            sys.exit(f"docs/{name} is out of date; run make reference")


if __name__ == "__main__":
    main()
