"""``spite agents``."""

import json
from typing import Annotated

import typer

from spite.cli._options import Json
from spite.cli._printing import output_to_stderr

_OTHER_NAMES = """\
Other ways to name an agent:
  montecarlo:worlds=64          with parameters, separated by commas
  agents/cautious.toml          an agent file
  levels.json:easy              a level of an export
  agents/my_agent.py:MyAgent    a Python class or function
  "cmd:node agents/bot.mjs"     a program in any language"""


def agents(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[AGENT]...", help="Show these instead of the built-ins.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the built-in agents and their parameters."""
    from spite.agents._catalogue import BUILT_INS
    from spite.agents._listing import description, description_text
    from spite.agents._naming import load_agent

    with output_to_stderr():
        described = [description(load_agent(name)) for name in names or BUILT_INS]
    if as_json:
        print(json.dumps({"agents": described}, indent=2))
        return
    print("\n\n".join(map(description_text, described)))
    if not names:
        print(f"\n{_OTHER_NAMES}")


def register(app: typer.Typer) -> None:
    app.command()(agents)
