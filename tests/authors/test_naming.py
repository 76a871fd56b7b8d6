"""Names of agents, and agent files."""

import codecs
import json
from pathlib import Path

import pytest
from arenas import play, python_command
from click.testing import CliRunner

from spite import InputError, load_agent
from spite.agents.agent_file import write_agent_file
from spite.agents.catalogue import BUILT_INS, LISTED
from spite.cli.app import build_app

CLEAN = 'agent = "greedy"\ndescription = "prudent, très"\n[params]\nking_reach = 1\n'
WITH_A_PATH = """
from spite import Parameter
def f(view, legal, book, depth=1): return legal[int(open(book).read())]
f.parameters = [Parameter("book", "", path=True)]
"""


def test_parameters_show_in_the_name_and_later_ones_replace_earlier():
    agent = load_agent(" Greedy:King-Reach=1, spare = 5", spare=7)
    assert agent.name == "greedy:king_reach=1,spare=7"
    assert (agent.params["king_reach"], agent.params["spare"]) == (1, 7)
    assert load_agent("greedy").params["spare"] != 7


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gredy", "unknown agent 'gredy'; did you mean 'greedy'"),
        ("", "unknown agent ''"),
        ("greedy:spar=1", "greedy: unknown parameter 'spar'; did you mean 'spare'"),
        ("greedy:spare", "expected NAME=VALUE"),
        ("greedy:spare=1,spare=2", "given twice"),
        ("greedy:spare=lots", "spare must be a whole number"),
        ("random:depth=1", "there are none"),
        ("agents/cautios.toml", "did you mean '.*cautious.toml'"),
        ("agents/cautious", "did you mean '.*cautious.toml'"),
        ("node bot.mjs", "cmd:node bot.mjs"),
        ("x" * 5000 + ".toml", "cannot be read|no such file"),
        (42, "an agent is a name"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_name_is_refused_with_the_cause(write, name, cause):
    write("agents/cautious.toml", CLEAN)
    with pytest.raises(InputError, match=cause):
        load_agent(name)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.upper().encode(),
        CLEAN.replace("king_reach = 1", 'king-reach = "1"').encode(),
    ],
    ids=["bom", "crlf", "utf-16", "utf-16-be", "upper case", "hyphen and quotes"],
)
def test_files_as_people_save_them(write, saved):
    agent = load_agent(write("mes agents/très prudent.TOML", saved))
    assert agent.identity() == load_agent("greedy:king_reach=1").identity()
    assert agent.name == "mes agents/très prudent.TOML"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('name = "a"', "agent is missing"),
        ('agent = "gredy"', "did you mean 'greedy'"),
        ('agnet = "greedy"', "unknown field 'agnet'; did you mean 'agent'"),
        ("agent = 3", "agent must be text"),
        ("agent = greedy", "not valid TOML"),
        ('agent = "greedy"\nparams = 3', "params must be a table"),
        ('agent = "greedy"\nspare = 3', r"unknown field 'spare'.*\[params\]"),
        ('agent = "greedy"\n[params]\nspare = -1', "spare = -1 is too small"),
        ('agent = "greedy"\n[params]\nspar = 1', "did you mean 'spare'"),
        ('format = 2\nagent = "greedy"\nnew_field = 1', "format 2 is newer"),
        ('agent = "a.toml"', "names itself"),
        ("#" * 1_000_001, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_file_field_and_cause(write, text, cause):
    with pytest.raises(InputError, match=f"^a.toml: .*{cause}"):
        load_agent(write("a.toml", text))


def test_the_first_format_still_opens():
    agent = load_agent(Path(__file__).with_name("stored") / "agent-format-1.toml")
    assert (agent.name, agent.params["spare"], agent.params["king_reach"]) == ("stored", 10, 1)


def test_paths_in_a_file_are_relative_to_it(write):
    write("team/code/a.py", WITH_A_PATH)
    write("team/books/last.txt", "-1")
    write("team/base.toml", 'agent = "code/a.py:f"\n[params]\nbook = "books/last.txt"')
    write("other/deep.toml", 'agent = "../team/base.toml:depth=2"')
    agent = load_agent("other/deep.toml:depth=3")
    assert (agent.name, agent.params["depth"]) == ("other/deep.toml:depth=3", 3)
    assert play(agent)[1].moves == play(lambda view, legal: legal[-1])[1].moves


def test_a_command_in_a_file_runs_in_that_folder(write):
    write(
        "team/bot.py",
        """
        import json, sys
        for message in map(json.loads, sys.stdin):
            if message["type"] == "move":
                print(json.dumps({"move": message["legal"][0]}), flush=True)
        """,
    )
    write("team/bot.toml", f"agent = {json.dumps(python_command('bot.py'))}")
    assert play("team/bot.toml")[1].moves == play(lambda view, legal: legal[0])[1].moves


def test_a_path_may_hold_colons_commas_and_spaces(write):
    write("a.py", WITH_A_PATH)
    agent = load_agent("a.py:f:book=C:\\my books\\one,two.py,depth=2", depth=3)
    assert agent.params == {"book": "C:\\my books\\one,two.py", "depth": 3}
    assert agent.name == "a.py:f:book=C:\\my books\\one,two.py,depth=3"


def test_the_file_that_a_parameter_names_is_part_of_the_identity(write):
    write("a.py", WITH_A_PATH)
    before = load_agent("a.py:f", book=write("book.txt", "0")).identity()
    assert load_agent("a.py:f", book=write("book.txt", "-1")).identity() != before


@pytest.mark.parametrize("name", ["lookahead:eager=true,king=1", "code/a.py:f:book=code/é.txt,depth=4"])
def test_a_saved_agent_loads_as_the_same_agent(write, name):
    write("code/a.py", WITH_A_PATH)
    write("code/é.txt", "-1")
    agent, path = load_agent(name), Path(write("out/best.toml", ""))
    write_agent_file(agent, path, description='with "quotes",\na line break and 🂡')
    assert play(path)[1].moves == play(agent)[1].moves
    assert str(Path.cwd()) not in path.read_text(encoding="utf-8")


def test_an_object_in_memory_cannot_be_saved(tmp_path):
    with pytest.raises(InputError, match="not in a file"):
        write_agent_file(load_agent(lambda view, legal: legal[0]), tmp_path / "a.toml")


def test_spite_agents_gives_each_agent_one_line():
    _, *lines = CliRunner().invoke(build_app(), ["agents"]).stdout.partition("\n\n")[0].splitlines()
    assert [line.split(maxsplit=1) for line in lines] == [[name, BUILT_INS[name].summary] for name in LISTED]


def test_spite_agents_lists_every_parameter_of_those_named():
    text = CliRunner().invoke(build_app(), ["agents", *BUILT_INS]).stdout
    listed = json.loads(CliRunner().invoke(build_app(), ["agents", "--json"]).stdout)["agents"]
    assert [each["name"] for each in listed] == LISTED
    for name, entry in BUILT_INS.items():
        assert f"{name}: {entry.summary}" in text
        assert all(each.meaning and each.meaning in text for each in entry.parameters)
    default = str(BUILT_INS["greedy"].parameters[0].default)
    assert ["king_reach", "int", "0", "to", "5", default] in [line.split()[:6] for line in text.splitlines()]


@pytest.mark.parametrize("name", ["greedy:king_reach=0", "a.toml", "a.py:f:n=1", "cmd:node a.py --x=1"])
def test_a_label_changes_the_name_and_nothing_else(write, name):
    write("a.toml", 'agent = "random"')
    write("a.py", "def f(view, legal, n=0): return legal[n]")
    labelled = load_agent(f"greedy v2 = {name}")
    assert (labelled.name, labelled.identity()) == ("greedy v2", load_agent(name).identity())


def test_a_path_with_an_equals_sign_is_no_label(write):
    write("lr=0.1/a.toml", 'agent = "random"')
    write("0.1/a.toml", 'agent = "greedy"')
    assert load_agent("lr=0.1/a.toml").name == "lr=0.1/a.toml"
    assert load_agent("new=lr=0.1/a.toml").identity()["agent"] == "random"
    assert load_agent("old=0.1/a.toml").identity()["agent"] == "greedy"
    with pytest.raises(InputError, match="a label with no agent after it"):
        load_agent("old=")
    with pytest.raises(InputError, match="labelled 'old': unknown agent 'gredy'"):
        load_agent("old=gredy")
