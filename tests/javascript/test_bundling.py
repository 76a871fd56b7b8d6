"""What a game's tools make of the exported files: their size, bundles, classic scripts and types."""

import gzip
import json
import subprocess
from pathlib import Path

import needs
import pytest
from commands import PATIENCE
from javascript.exports import run_node

from spite.export.module import write_script

TOOLS = Path(__file__).parents[2] / ".ci" / "js" / "node_modules" / ".bin"


def run_tool(name, *words, **options):
    tool = needs.program(str(TOOLS / name))
    return subprocess.run([tool, *words], capture_output=True, text=True, timeout=PATIENCE, **options)


def bundled(export, program):
    done = run_tool(
        "esbuild", "--bundle", "--format=esm", "--minify", input=program, cwd=export.module.parent
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_module_is_small_and_holds_only_its_own_evaluation(export, compact):
    parts = ("handwritten.js", "learned/network.js")
    for each, own, limit in zip((compact, export), parts, (21_000, 50_000), strict=True):
        assert len(gzip.compress(each.module.read_bytes(), compresslevel=6)) < limit
        text = each.module.read_text()
        assert [part for part in parts if f"// ---- {part}" in text] == [own]


@pytest.mark.slow
@pytest.mark.parametrize("dial", ["export", "compact"])
def test_a_bundler_drops_what_is_not_imported(request, dial):
    export = request.getfixturevalue(dial)
    case = export.document["conformance"][0]
    assert len(bundled(export, 'export { levels, nextSkill } from "./levels.mjs";')) < 6000
    call = f"plan(...{json.dumps([case['level'], case['view'], case['seed']])})"
    game = bundled(export, f'import {{ plan }} from "./levels.mjs"; console.log({call}.join());')
    assert "node:readline" not in game and "legal moves are" not in game  # The bot, and the rules.
    rules = bundled(export, 'export { newGame, legalMoves, makeMove, viewOf, resultOf } from "./levels.mjs";')
    assert "legal moves are" in rules and len(rules) < 12_000
    assert run_node("--input-type=module", input=game).stdout == ",".join(case["moves"]) + "\n"


def test_a_classic_script_defines_one_global(compact, tmp_path):
    script, _ = write_script(compact.document, tmp_path / "levels.js")
    program = """
        const [fs, vm, page] = [require("fs"), require("vm"), {}];
        const cases = JSON.parse(fs.readFileSync(0, "utf8"));
        vm.runInNewContext(fs.readFileSync("levels.js", "utf8") + "let plan, KING;", page);
        const planned = ({ plan }) => cases.map(({ level, view, seed }) => plan(level, view, seed));
        const plans = [page.SpiteLevels, require("./levels.js")].map(planned);
        console.log(JSON.stringify([Object.keys(page), ...plans]));
    """
    cases = compact.document["conformance"][::10]
    done = run_node("-e", program, input=json.dumps(cases), cwd=script.parent)
    moves = [case["moves"] for case in cases]
    assert json.loads(done.stdout) == [["SpiteLevels"], moves, moves]


@pytest.mark.slow
def test_the_declarations_fit_what_a_game_writes(compact):
    folder = compact.module.parent
    write_script(compact.document, folder / "classic.js")
    (folder / "page.ts").write_text("""
        const reference: string = SpiteLevels.levels.reference;
        // @ts-expect-error
        SpiteLevels.newGame("easier", 1);
    """)
    (folder / "game.mts").write_text("""
        import { levels, makeMove, newGame, nextSkill, plan, resultOf, viewOf } from "./levels.mjs";
        import { type SeatView, type View } from "./levels.mjs";
        declare const view: View;
        const over: SeatView = { hand_size: 0, payoff_size: 0, payoff_top: null, discards: [] };
        const facts: [string, number, number] = [levels.reference, levels.format, levels.levels.easy.target];
        plan(nextSkill(levels.easy.params.skill, "win", { games: 0 }), view);
        const game = newGame("easy", 1, { hand: 6 });
        const winner: number | undefined = resultOf(makeMove(game, plan("easy", viewOf(game))[0]))?.winner;
        // @ts-expect-error
        plan("easier", view);
    """)
    words = ("--noEmit", "--strict", "--module", "nodenext", "game.mts", "page.ts", "classic.d.ts")
    done = run_tool("tsc", *words, cwd=folder)
    assert (done.returncode, done.stdout) == (0, "")
