"""Agents that are slow or paid for: whole turns, retries, notes, many games at once, and budgets."""

import json
import sqlite3
import textwrap
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from arenas import SHORT, play, python_command
from commands import SPITE, printed_by, started, wait_until

import spite
from spite import Game, InputError, Postponed, Rules, TryLater
from spite.agents import answers
from spite.arena.arena import Arena
from spite.arena.probe import probe
from spite.arena.setup import make_setup
from spite.envs import Policy

QUIET = {"rules": SHORT, "jobs": 1, "progress": False}
HEAD = """
import asyncio, ctypes, os, random, time
import numpy as np

def paid(seed=""):
    with open("calls.log", "a") as log:
        log.write(f"{seed}\\n")

def choice(legal):
    return random.choice([move for move in legal if "-C" in move] or legal[: np.random.randint(1, 9)])
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def agent_file(body):
    Path("mine.py").write_text(HEAD + textwrap.dedent(body))
    return "mine=mine.py:agent"


def calls_made():
    return Path("calls.log").read_text().splitlines() if Path("calls.log").exists() else []


def games_of(agent, games=4, **options):
    return spite.run_tournament([agent, "greedy"], games=games, **QUIET | options).games()


def eager(view, legal):
    return min(legal, key=lambda move: "-C" not in move)


def whole_turn(view, legal):
    """It goes on past a revealed card, with moves that are then nonsense."""
    world, moves = Game.sample(view, seed=0), []
    while world.to_move == view["seat"]:
        world.play(move := eager(None, world.legal_moves()))
        moves.append(move)
    return {"moves": moves, "notes": {"tokens": 3, "why": "it fits\n\x1b[2Jreally", "seconds": 7}}


def test_a_whole_turn_is_followed_until_a_card_is_revealed():
    _, single = play(eager)
    _, turns = play(whole_turn)
    assert turns.moves == single.moves
    assert not turns.forfeits
    assert sum(map(len, turns.calls.values())) < turns.timed_moves[0, 0]


def test_a_forced_move_costs_no_call_if_the_agent_says_so():
    def choosy(view, legal):
        assert len(legal) > 1
        return eager(view, legal)

    rules = Rules(payoff=4, hand=1, discard_piles=1, max_turns=20)
    assert play(choosy, rules=rules)[1].forfeits
    choosy.skip_forced = True
    assert play(choosy, rules=rules)[1].moves == play(eager, rules=rules)[1].moves


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (None, "None is not a move"),
        ("P-D1", "a pay-off card never goes"),
        ([], "empty list"),
        ({"mvoe": "H1-C1"}, 'no "move" or "moves"'),
        ({"move": "pass", "notes": 3}, "notes must be"),
    ],
)
def test_a_retry_says_what_was_wrong(answer, said):
    def sloppy(view, legal, error=None):
        if error is None:
            return answer
        assert said in error
        return eager(view, legal)

    assert said in play(sloppy)[1].forfeits[0].cause
    assert play(sloppy, retries=1)[1].moves == play(eager)[1].moves


def test_no_part_of_an_illegal_turn_is_played():
    def agent(view, legal):
        return ["H1-C1", "H1-C1"] if "H1-C1" in legal and len(view["hand"]) > 1 else legal[-1]

    _, played = play(agent, games=1, rules=Rules())
    assert played.forfeits[0].cause.startswith("after H1-C1, H1-C1 is illegal")
    assert played.calls == {}


def test_retries_are_counted_cited_and_fixed_for_the_run():
    def sloppy(view, legal, error):
        return eager(view, legal) if error else "?"

    rating = spite.rate(sloppy, games=2, retries=2, jobs=1, out="rated", progress=False)
    (calls,) = rating.to_dict()["calls"]
    assert calls["calls"] == 2 * calls["retries"] > 0
    assert f"up to 2 retries a move, {calls['retries']:,} used" in rating.citation
    with pytest.raises(InputError, match="retries was 2 and is now 0"):
        spite.rate(sloppy, games=2, jobs=1, out="rated", progress=False)


BOT = """
import json, sys
busy = True
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "move":
        move = min(asked["legal"], key=lambda move: "-C" not in move)
        answer = {"moves": [move], "notes": {"error": asked["error"]}} if "error" in asked else "oops"
        print(json.dumps({"try_later": "busy"} if busy else answer), flush=True)
        busy = False
"""


def test_a_bot_has_all_of_it_too():
    Path("bot.py").write_text(BOT)
    games = games_of("eager=" + python_command("bot.py"), retries=1, concurrency=2, out="run")
    pd.testing.assert_frame_equal(games, games_of(eager))
    assert pd.read_parquet("run/notes")["note_error"].dropna().str.startswith("'oops' is not a move").all()


def test_notes_are_stored_summed_and_replayed():
    run = spite.run_tournament([whole_turn, "greedy"], games=4, record=1, out="run", **QUIET)
    notes = pd.read_parquet("run/notes")
    assert list(notes) == ["game", "move", "agent", "seconds", "error", "tokens", "why", "note_seconds"]
    assert (set(notes["game"]), set(notes["agent"])) == ({0, 1, 2, 3}, {"whole_turn"})
    (calls,) = spite.load_run("run").to_dict()["calls"]
    assert (calls["calls"], calls["notes"]["tokens"]) == (len(notes), notes["tokens"].sum())
    assert calls["seconds"] == pytest.approx(notes["seconds"].sum())
    assert f"{3 * len(notes):,}" in str(run)
    shown = printed_by("replay", "run", 3)
    assert shown.count("| why: it fits\n") == (notes["game"] == 3).sum()
    assert "\x1b" not in shown


def test_a_service_that_fails_costs_no_game(monkeypatch):
    monkeypatch.setattr(answers, "BACK_OFF", (0.001, 0.001))
    failing = iter(range(10**6))

    def flaky(view, legal):
        if Path("down").exists() or next(failing) % 50 == 0:
            raise TryLater("overloaded")
        return eager(view, legal)

    flaky, expected = spite.load_agent(flaky).named("eager"), games_of(eager, 6)
    games_of(flaky, 2, out="run")
    Path("down").touch()
    with pytest.raises(Postponed, match="3 times in a row: overloaded") as stop:
        games_of(flaky, 6, out="run")
    assert stop.value.result.played == 2
    Path("down").unlink()
    pd.testing.assert_frame_equal(games_of(flaky, 6, out="run"), expected)


# Each game's first call waits until all eight games have made theirs.
TOGETHER = """
class agent:
    def __init__(self):
        self.first = os.path.exists("together")

    def end(self, result):
        print("over")

    {kind} move(self, view, legal, seed):
        if self.first and seed > 1000:
            self.first = paid(seed)
            while len(open("calls.log").readlines()) < 8:
                {sleep}(0.01)
        return choice(legal)
"""


@pytest.mark.parametrize(("kind", "sleep"), [("def", "time.sleep"), ("async def", "await asyncio.sleep")])
def test_games_run_side_by_side_and_stay_the_same(kind, sleep):
    agent = agent_file(TOGETHER.format(kind=kind, sleep=sleep))
    alone = games_of(agent, 8)
    Path("together").touch()
    pd.testing.assert_frame_equal(games_of(agent, 8, concurrency=8, move_timeout=60), alone)
    assert "forfeit" not in set(alone["ending"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "failure", "cause"),
    [
        ("def", "time.sleep(600)", "did not answer within 2 s"),
        ("async def", "await asyncio.sleep(600)", "did not answer within 2 s"),
        ("async def", "time.sleep(600)", "did not answer within 2 s"),
        ("def", "ctypes.string_at(0)", "SIGSEGV"),
    ],
)
def test_a_hang_or_a_crash_among_many_games_costs_only_its_own(kind, failure, cause):
    agent = agent_file(f"""
        {kind} agent(view, legal, seed, history):
            paid(seed)
            if str(seed) == open(".doomed").read() and view["players"][view["seat"]]["discards"] != [[]] * 4:
                {failure}
            return choice(legal)
    """)
    Path(".doomed").touch()
    expected = games_of(agent, 2)
    Path(".doomed").write_text(calls_made()[-1])
    run = spite.run_tournament([agent, "greedy"], games=2, concurrency=2, move_timeout=2, **QUIET)
    assert run.forfeits["game"].tolist() == [1]
    assert cause in run.forfeits["cause"][0]
    pd.testing.assert_frame_equal(run.games()[:1], expected[:1])


PAID = """
def agent(view, legal, seed):
    paid(seed)
    while os.path.exists(".held") and str(seed) == open(".held").read():
        time.sleep(0.01)
    time.sleep(WAIT)
    return choice(legal)
"""


def test_a_budget_is_never_exceeded_and_a_larger_one_goes_on(capsys):
    agent = agent_file(PAID.replace("WAIT", "0"))
    expected = games_of(agent, 12)
    Path("calls.log").unlink()
    words = ["tournament", agent, "greedy", "--games", 12, "--jobs", 1, "--concurrency", 4, "--json"]
    Path("short.toml").write_text("payoff = 4\nmax_turns = 30")
    for budget in (0, 130, 130):
        shown = json.loads(printed_by(*words, "--rules", "short.toml", "--out", "run", "--max-calls", budget))
        assert len(calls_made()) == budget
        assert not shown["finished"]
        assert bool(shown["games"]) == bool(budget)
    assert "is likely to take about" in capsys.readouterr().err
    pd.testing.assert_frame_equal(games_of(agent, 12, out="run", max_calls=5000), expected)


def test_the_budget_of_a_check_holds_too():
    with pytest.raises(Postponed, match="budget of 30 calls"):
        spite.check_agent(agent_file(PAID.replace("WAIT", "0")), max_calls=30, concurrency=2)
    assert len(calls_made()) == 30


@pytest.mark.slow
def test_after_a_kill_no_finished_game_is_paid_for_again():
    agent = agent_file(PAID.replace("WAIT", "0.01 * (seed > 1000)"))
    options = {"rules": Rules(), "games": 4, "concurrency": 4}
    expected = games_of(agent, **options | {"games": 2, "concurrency": 1})
    first_game = next(seed for seed in calls_made() if int(seed) > 1000)
    Path(".held").write_text(first_game)

    def kept():
        with closing(sqlite3.connect("run/ledger.sqlite")) as ledger:
            tables = ledger.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            return tables and ledger.execute("SELECT count(*) FROM games").fetchone()[0]

    words = ["tournament", agent, "greedy", "--games", 4, "--jobs", 1, "--concurrency", 4, "--out", "run"]
    with started(*SPITE, *words):
        wait_until(lambda: Path("run/ledger.sqlite").exists() and kept() == 3)
    Path(".held").unlink()
    Path("calls.log").unlink()
    pd.testing.assert_frame_equal(games_of(agent, out="run", **options)[:2], expected)
    assert {seed for seed in calls_made() if int(seed) > 1000} == {first_game}
    assert not Path("run/ledger.sqlite").exists()


def test_a_policy_can_tell_real_rows_from_padding():
    class Sparing(Policy):
        def act_batch(self, observations, masks, real):
            rows.append(real.sum())
            return np.where(real, masks.argmax(axis=1), -1)

    rows = []
    _, played = play(Sparing, games=4)
    assert not played.forfeits
    assert (sum(rows), max(rows)) == (played.timed_moves[0, 0], 4)


@pytest.mark.parametrize("bad", [{"concurrency": 0}, {"retries": -1}, {"max_calls": "many"}])
def test_bad_options_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        games_of("random", **bad)


@pytest.mark.parametrize("agent", [eager, lambda view, legal: legal[-1]])
def test_the_forecast_allows_for_the_length_of_an_agents_turns(agent):
    setup = make_setup([agent, "greedy"], (), Rules(payoff=8), 0)
    with Arena(setup) as arena:
        forecast = probe(arena, 0).calls_a_game
        calls = arena.play(setup.schedule.rows(range(30))).timed_moves[0, 0] / 30
    assert forecast == pytest.approx(calls, rel=0.35)
