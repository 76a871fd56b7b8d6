"""The commands grouped by job, with an example of each. The help and the manual's reference show them."""

from typing import Any

from click import Command, Context, Group, HelpFormatter

from spite.cli.printing import INTERRUPTED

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


class CommandsByJob(Group):
    def invoke(self, ctx: Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would call it a failure like any other.
            ctx.exit(INTERRUPTED)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write("\nCommands:\n")
        width = max(map(len, EXAMPLES))
        for job, names in GROUPS.items():
            formatter.write(f"\n {job}\n")
            with formatter.indentation():
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(FOOTNOTE)

    def _summary(self, name: str) -> str:
        return " ".join((self.commands[name].help or "").partition("\n\n")[0].split())


class CommandWithExample(Command):
    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write(f"\nExample:\n  {self.epilog}\n")  # Never wrapped, so that it can be pasted.
