"""The exported files, and what `plan` says to bad arguments."""

import copy
import gzip
import json
import re
from itertools import accumulate, product
from math import prod
from pathlib import Path

import pytest
from commands import run_spite
from javascript.exports import Export, run_node

import spite
from spite import Game, InputError, Rules
from spite.agents.levels.dials import COMPACT
from spite.export.module import PLAYER, write_module
from spite.network.learned.inputs import LAYOUT

ODD_NAMES = [
    "__proto__",
    "levels",
    "</script><!--",
    "a\u2028b\n",
    "\"'`${1}\\",
    "*/ throw 1; /*",
    "\\1 \U0001f0a1",
]
PROBLEM = "(() => { try { return plan(...given); } catch (error) { return `${error}`; } })()"


def test_from_tuning_to_a_plan(in_tmp_path, export):
    run = spite.tune(only=["easy"], payoffs=8, tolerance=0.2, out="run", jobs=1, progress=False)
    done = run_spite("export", "run", "--out", "game.mjs")
    assert (done.returncode, done.stdout) == (0, "Wrote game.mjs and game.d.mts\n")
    path, _ = spite.export_levels(run, "game.json")
    document = json.loads(path.read_text())
    module, case = Export(document, path.resolve().with_suffix(".mjs")), document["conformance"][0]
    assert module.evaluate("levels") == document["levels"]
    assert module.evaluate("plan(given.level, given.view, given.seed)", case) == case["moves"]


def test_levels_reads_as_the_json_does_and_cannot_be_changed(export):
    found = export.evaluate(
        "[levels.format, levels.reference, levels.levels, Object.isFrozen(levels.easy.rules)]"
    )
    assert found == [3, "casual", export.document["levels"], True]


def test_it_is_small_and_imports_nothing(export):
    assert len(gzip.compress(export.module.read_bytes(), compresslevel=6)) <= 1_000_000
    assert not re.search(r"^import\b", export.module.read_text(), re.MULTILINE)


def test_names_stay_data(export, tmp_path):
    easy, case = export.document["levels"]["easy"], export.document["conformance"][0]
    document = export.document | {"levels": dict.fromkeys(ODD_NAMES, easy), "reference": ODD_NAMES[4]}
    module, declarations = write_module(document, tmp_path / "odd.mjs")
    found = Export(document, module).evaluate(
        "[levels.reference, Object.keys(levels).map((name) => [name, plan(name, given.view, given.seed)])]",
        case,
    )
    assert found == [ODD_NAMES[4], [[name, case["moves"]] for name in ODD_NAMES]]
    union = re.search(r"^export type LevelName = (.*);$", declarations.read_text(), re.MULTILINE)[1]
    assert [json.loads(name) for name in union.split(" | ")] == ODD_NAMES
    for text in (module.read_text(), declarations.read_text()):
        assert text.isascii() and "</script" not in text and "<!--" not in text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda document: document["levels"]["easy"].update(agent="mine.py:Mine"),
            "easy.agent cannot be 'mine.py",
        ),
        (lambda document: document.update(algorithm=2), "algorithm is 2"),
        (lambda document: document["network"].update(inputs="other"), "network.inputs"),
    ],
)
def test_what_it_cannot_play_is_refused(export, tmp_path, change, message):
    document = copy.deepcopy(export.document)
    change(document)
    with pytest.raises(InputError, match=message):
        write_module(document, tmp_path / "levels.mjs")
    assert not list(tmp_path.iterdir())


def test_bad_arguments_are_named(export):
    view = dict(Game(Rules(payoff=13), seed=1).view(0))
    me, rival = view["players"]

    def changed(**fields):
        return ["easy", view | fields, 0]

    cases = {
        'unknown level "easier"; the levels are "easy", "medium"': ["easier", view, 0],
        'unknown level "constructor"': ["constructor", view, 0],
        "view is missing": ["easy"],
        "view must be an object, not null": ["easy", None, 0],
        "view.centre is missing": ["easy", {"seat": 0, "hand": [1]}, 0],
        "view.seat must be a whole number from 0 to 1, not 2": changed(seat=2),
        'view.hand[1] must be a whole number from 1 to 13, not "K"': changed(hand=[1, "K", 2, 3, 4]),
        "view.hand holds 6 cards, and these rules allow at most 5": changed(hand=[1] * 6),
        "view.hand holds 1 cards, but that seat's hand_size is 5": changed(hand=[1]),
        "must already have drawn": changed(hand=[], players=[me | {"hand_size": 0}, rival]),
        "view.centre must be a list of 3 under these rules": changed(centre=[[]] * 4),
        "view.centre[1] has a 3 where a 2 or a king belongs": changed(centre=[[], [1, 3], []]),
        "view.centre[0] starts with a king": changed(centre=[[13], [], []]),
        "view.set_aside holds 1 cards": changed(set_aside=[1]),
        "view.players[1].payoff_size is 0": changed(players=[me, rival | {"payoff_size": 0}]),
        "view.players[1].discards[0] must be a list": changed(players=[me, rival | {"discards": [1] * 4}]),
        "accounts for 105 cards, but the deck of these rules has 104": changed(
            stock_size=view["stock_size"] + 1
        ),
        "more of rank 1 than the deck has": changed(
            stock_size=view["stock_size"] - 9, players=[me, rival | {"discards": [[1] * 9, [], [], []]}]
        ),
        "seed must be a whole number from 0 to 9007199254740991, not 0.5": ["easy", view, 0.5],
        "seed must be a whole number from 0 to 9007199254740991, not 9007199254740992": ["easy", view, 2**53],
        'rules must be an object, not "skipbo"': ["easy", view, 0, "skipbo"],
        'unknown rule "centreStacks"': ["easy", view, 0, {"centreStacks": 4}],
        'rules.recycle must be "shuffle" or': ["easy", view, 0, {"recycle": "top"}],
    }
    problems = export.evaluate(f"given.map((given) => {PROBLEM})", list(cases.values()))
    for message, problem in zip(cases, problems, strict=True):
        assert problem.startswith("InputError: ") and message in problem


def test_a_view_is_left_alone_and_may_have_other_piles_and_an_unsorted_hand(export):
    view = Game(Rules(payoff=26), seed=3).view()
    shuffled = view | {"hand": view["hand"][::-1], "note": "ignored"}
    first, second, after = export.evaluate(
        '[plan("easy", given[0], 5), plan("easy", given[1], 5), given[1]]', [view, shuffled]
    )
    assert first == second and after == shuffled


def test_importing_it_does_not_start_the_bot(export, tmp_path):
    source = export.module.read_text()
    programs = {
        "imports.mjs": f'import {{ levels }} from "{export.module.as_uri()}";\n',
        "bundles.mjs": f"// Some game.\n{source}\n",
    }
    for name, start in programs.items():
        (tmp_path / name).write_text(f"{start}console.log(levels.format);")
        done = run_node(tmp_path / name, "bot", "easy", input="not for the bot\n")
        assert (done.returncode, done.stdout, done.stderr) == (0, "3\n", "")


def test_the_specification_has_the_layout_of_the_network():
    manual = (PLAYER / "learned" / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \| ([\d, ]+) \|", manual, re.MULTILINE)
    firsts = accumulate(map(prod, LAYOUT), initial=0)
    assert rows == [
        (str(first), ", ".join(map(str, shape))) for first, shape in zip(firsts, LAYOUT, strict=False)
    ]


def test_the_specification_covers_compact():
    manual = (Path(__file__).parents[2] / "docs" / "porting.md").read_text(encoding="utf-8")
    names = [name for name in (*COMPACT.evaluation, *COMPACT.points) if not name.endswith(("skill", "decay"))]
    assert [name for name in names if f"`{name}`" not in manual] == []
    for name, lacking in product(("reach", "block"), range(13)):
        weight, decay = COMPACT.evaluation[name], COMPACT.evaluation[f"{name}_decay"]
        assert (
            int(weight * float(decay) ** lacking / 100.0**lacking) == weight * decay**lacking // 100**lacking
        )
