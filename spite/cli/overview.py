"""The commands grouped by job, with an example of each. The help and the manual's reference show them."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

GROUPS = {
    "Measure agents": {
        "tournament": "greedy casual lookahead --games 2000 --out runs/first",
        "compare": "mine.py lookahead",
        "rate": "mine.py",
        "run": "experiments/luck.toml --games 200",
        "bench": "greedy lookahead --section agents",
    },
    "Look at results": {
        "show": "runs/first --anchor greedy",
        "report": "runs/first",
        "plot": "runs/first --format pdf",
        "replay": "runs/first 17 --board",
        "analyse": "runs/first --agent greedy",
    },
    "Build an agent": {
        "agents": "lookahead",
        "check": "agents/my_agent.py:MyAgent",
        "advise": "position.json --limit 3",
        "optimize": "greedy --save tuned.toml",
        "train": "--rules house.toml --out runs/house",
        "dataset": "expert --games 1000 --out runs/rows",
        "bot": "lookahead",
    },
    "Make levels for a game": {
        "tune": "--agent compact --target easy=0.85 --out runs/levels",
        "export": "runs/levels --out levels.mjs",
        "deals": "--deals 30 --opponent easy",
        "play": "lookahead --payoff 13",
    },
}
EXAMPLES = {name: f"spite {name} {rest}" for group in GROUPS.values() for name, rest in group.items()}
FOOTNOTE = (
    "spite COMMAND --help lists a command's options, and ends with an example. The exit status is 0 on "
    "success, 2 for bad input, 130 after Ctrl-C or SIGTERM, and 1 for any other failure. Progress and "
    "notices go to standard error."
)


# The types of the context and the formatter are click's or typer's own, depending on typer's version.
class CommandsByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        formatter.write("\nCommands:\n")
        width = max(map(len, EXAMPLES))
        for job, names in GROUPS.items():
            formatter.write(f"\n {job}\n")
            with formatter.indentation():
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write_paragraph()
        formatter.write_text(FOOTNOTE)

    def _summary(self, name: str) -> str:
        return " ".join((self.commands[name].help or "").partition("\n\n")[0].split())


class CommandWithExample(TyperCommand):
    """Arguments are shown by their metavars alone. Later versions of typer add braces and Python's types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(each.metavar for each in self._of_kind("argument", ctx))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, rows in self.sections(ctx).items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def sections(self, ctx: Any) -> dict[str, list[tuple[str, str]]]:
        """What the command takes, each with its meaning."""
        return {
            # An old typer with a new click loses the help of arguments.
            "Arguments": [(each.metavar, each.help or "") for each in self._of_kind("argument", ctx)],
            "Options": [row for each in self._of_kind("option", ctx) if (row := each.get_help_record(ctx))],
        }

    def _of_kind(self, kind: str, ctx: Any) -> list[Any]:
        return [each for each in self.get_params(ctx) if each.param_type_name == kind]

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\nExample:\n  {self.epilog}\n")  # Never wrapped, so that it can be pasted.
