"""The manual's examples run, its commands exist, its links lead somewhere, and its limits are the code's."""

import re
import shutil
import subprocess
import sys
from pkgutil import resolve_name

import click
import needs
import pytest
from click.testing import CliRunner
from commands import run_spite
from manual import PAGES, ROOT, blocks, commands, name_of, prose

from spite.cli.app import build_app
from spite.cli.overview import EXAMPLES, GROUPS
from spite.support.files import MEGABYTE

LIMITS = {
    "Cards in the deck": "engine.rules:MAX_DECK",
    "Players": "engine.rules:MAX_PLAYERS",
    "Cards in a hand": "engine.rules:MAX_HAND",
    "Discard piles, and centre stacks": "engine.rules:MAX_PILES",
    "Agents in a run": "arena.setup:MAX_AGENTS",
    "Tables in a run": "arena.schedule:MAX_TABLES",
    "Given positions": "runs.store.positions:MAX_POSITIONS",
    "Cells of an experiment": "runs.experiments.sweep:MAX_CELLS",
    "Levels in a tuning": "tuning.task.goals:MAX_LEVELS",
    "Deals to measure": "runs.deals:MAX_DEALS",
    "Games of each of those deals": "runs.deals:MAX_GAMES",
    "Games to analyse or check": "analysis.analyse:_MOST_GAMES",
    "Observed opponents in a tuning": "tuning.task.observed:MAX_OPPONENTS",
    "Generations of an optimization": "optimizing.optimization:MAX_GENERATIONS",
    "Candidates in a generation": "optimizing.optimize:MAX_POPULATION",
    "Games in a generation": "optimizing.optimize:MAX_GAMES_AT_ONCE",
    "Jobs, and games at once": "workers.options:MAX_JOBS",
    "Agent files that name one another": "agents.naming:_MOST_FILES_IN_A_CHAIN",
    "Games in a `BatchEnv`": "envs.batch:MAX_SIZE",
    "A rules, agent or experiment file": "support.files:MAX_FILE_BYTES",
    "A log of games": "tuning.task.game_log:MAX_BYTES",
    "A file of positions": "runs.store.positions:_MAX_BYTES",
    "A `levels.json`": "agents.levels.file:_MAX_BYTES",
    "A file of weights": "network.weights:_MAX_BYTES",
    "An agent's data files": "agents.data_files:MAX_DATA_FILES",
    "A line from a bot": "agents.bots.process:MAX_LINE",
    "A run's manifest": "runs.manifest:_MAX_MANIFEST_BYTES",
    "Values in a JSON file": "support.files:MAX_JSON_VALUES",
    "Depth of nesting in TOML or JSON": "support.files:MAX_NESTING",
    "Digits in a whole number": "support.files:MAX_DIGITS",
    "Dotted parts of a key": "support.files:MAX_KEY_PARTS",
}


def shell_commands(page):
    return [words for block in blocks(page) if block.language == "sh" for words in commands(block.text)]


def has_examples(page):
    if page.name in ("api.md", "commands.md"):  # They show the form of each call, not a session.
        return False
    in_python = any(block.language == "python" for block in blocks(page))
    return in_python or any(words[0] == "spite" for words in shell_commands(page))


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # Keeps out the reader's own saved games.
    if any("node" in " ".join(words) for words in shell_commands(page)):
        needs.node()
    if not page.name.startswith("tutorial"):  # Those promise to work in any folder.
        for folder in ("agents", "examples", "experiments"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(
        ROOT / "examples/simulate_playtest.mjs", tmp_path
    )  # As the levels' tutorial tells its reader to.
    follow = [sys.executable, ROOT / "tests/follow_page.py", page]
    done = subprocess.run(follow, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]


def test_the_parser_accepts_every_command_in_the_manual_and_the_help():
    parsers = build_app().commands
    examples = [words for page in PAGES for words in shell_commands(page) if words[0] == "spite"]
    assert len(examples) > 20
    for _, name, *words in examples + commands("\n".join(EXAMPLES.values())):
        parsers[name].make_context(name, words)


def test_the_help_lists_every_command_under_its_job():
    app = build_app()
    overview = CliRunner().invoke(app, ["--help"]).output.partition("Commands:")[2]
    listed = re.findall(r"^ (\w.*)|^  (\w+)", overview, re.MULTILINE)
    assert ["".join(each) for each in listed] == [each for job in GROUPS for each in (job, *GROUPS[job])]
    assert set(EXAMPLES) == {command.name for command in app.commands.values()}


def test_the_short_flag_gives_the_help_too():
    assert "Example:" in run_spite("tune", "-h").stdout


def test_the_help_of_each_command_ends_with_an_example():
    for parser in build_app().commands.values():
        *_, heading, example = parser.get_help(click.Context(parser)).splitlines()
        assert heading == "Example:"
        assert example.startswith(f"  spite {parser.name} ")


def test_the_help_names_arguments_without_types_or_braces():
    parsers = build_app().commands
    helps = {name: parser.get_help(click.Context(parser, info_name=name)) for name, parser in parsers.items()}
    assert helps["dataset"].startswith("Usage: dataset [OPTIONS] TEACHER [OPPONENT]\n")
    assert [name for name, text in helps.items() if re.search(r"[<{]\w", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_stated_limits_are_those_of_the_code():
    rows = re.findall(r"^\| (.+) \| ([\d,]+)( MB)? \|$", prose(ROOT / "docs/limits.md"), re.MULTILINE)
    stated = {what: int(size.replace(",", "")) * (MEGABYTE if unit else 1) for what, size, unit in rows}
    assert stated == {what: resolve_name(f"spite.{constant}") for what, constant in LIMITS.items()}
