"""``cmd:`` agents, as real processes."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from textwrap import dedent, indent

import pytest
from arenas import arena_of, play, python_command, rows_for

from spite import Game, InputError, Rules, load_agent
from spite.arena.failures import Stopped
from spite.bench.overhead import seconds_added_per_bot_move
from spite.engine.moves import NOTATION
from spite.engine.state import BY_FORFEIT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

BOT = """
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    seat = message["seat"] if message["type"] == "start" else seat
    with open("transcript", "a") as transcript:
        transcript.write(line)
    if message["type"] == "move":
{}
        print(json.dumps({{"move": message["legal"][0], "note": "ignored"}}), flush=True)
"""


@pytest.fixture
def bot(write):
    """A bot that runs some code before it answers with the first legal move."""
    return lambda code="pass": python_command(
        "-S", write("bot.py", BOT.format(indent(dedent(code), " " * 8)))
    )


def card_moved(game, move):
    source, view = NOTATION[move].partition("-")[0], game.view()
    mover = view["players"][view["seat"]]
    if source[0] == "D":
        return mover["discards"][int(source[1]) - 1][-1]
    return int(source[1:]) if source[0] == "H" else {"P": mover["payoff_top"], "pass": None}[source]


def test_messages_follow_the_protocol(bot):
    rules = Rules.load("skipbo", players=3, payoff=3, max_turns=12)
    rows, played = play(bot(), rules=rules, games=2)
    messages = iter(map(json.loads, Path("transcript").read_text().splitlines()))
    for number, moves in played.moves.items():
        start = next(messages)
        assert 0 <= start.pop("seed") < 2**53
        assert start == {
            "type": "start",
            "protocol": 1,
            "rules": rules.to_dict(),
            "seat": number,
            "params": {},
        }
        game, history = Game(rules, seed=1, deal=number), []
        for move in moves:
            if game.to_move == number:
                expected = {"view": game.view(), "legal": game.legal_moves(), "history": history}
                assert next(messages) == {"type": "move", **expected}
                history = []
            history.append({"seat": game.to_move, "move": NOTATION[move], "card": card_moved(game, move)})
            game.play(NOTATION[move])
        result = game.result
        assert next(messages) == {
            "type": "end",
            "winner": result.winner,
            "ending": result.ending,
            "scores": list(result.scores),
        }
        assert rows[number]["winner"] == result.winner
    assert played.timed_moves[0, 0] == Path("transcript").read_text().count('"type": "move"')
    assert played.nanoseconds[0, 0] > 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("""print('{"move": "P-D1"}', flush=True); continue""", "P-D1 is illegal: a pay-off card never"),
        ("""print('{"move": "resign"}', flush=True); continue""", "'resign' is not a move"),
        ("""print('{"move": 7}', flush=True); continue""", "where an answer like"),
        ("print('thinking...', flush=True)", "wrote 'thinking...'"),
        ("os.write(1, b'\\xff\\xfe\\x00\\n')", "where an answer like"),
        ("print('[' * 100000, flush=True)", "where an answer like"),
        ("while True: os.write(1, b'x' * 65536)", "a line of over 1,000,000 bytes"),
        ("sys.exit(3)", "exited with status 3"),
        ("os.close(1); time.sleep(600)", "closed its standard output"),
        pytest.param("os.kill(os.getpid(), 9)", "was killed by SIGKILL", marks=posix_only),
    ],
)
def test_a_faulty_bot_forfeits_that_game_and_is_restarted(bot, fault, cause):
    rows, played = play(bot(f"if seat == 1:\n    print('oh dear', file=sys.stderr)\n    {fault}"), games=3)
    [forfeit] = played.forfeits
    assert (forfeit.game, forfeit.seat, forfeit.agent, forfeit.output) == (1, 1, 0, "oh dear")
    assert cause in forfeit.cause
    assert (rows["ending"] == BY_FORFEIT).tolist() == [False, True, False]
    assert rows[1]["winner"] == 0


@pytest.mark.parametrize("stall", ["time.sleep(600)", "while True: os.write(1, b' '); time.sleep(0.05)"])
def test_a_bot_that_does_not_finish_a_line_runs_out_of_time(bot, stall, monkeypatch):
    monkeypatch.setattr("spite.agents.bots.command.START_UP_SECONDS", 0.0)
    _, played = play(bot(stall), games=1, move_timeout=0.3)
    assert "did not answer within 0.3 s" in played.forfeits[0].cause


def test_a_flood_of_error_output_blocks_nothing_and_its_end_is_kept(bot):
    _, played = play(bot("sys.stderr.write('x' * 3_000_000 + 'last words'); sys.exit(1)"), games=1)
    assert played.forfeits[0].output.endswith("xlast words")
    assert len(played.forfeits[0].output) <= 2000


def test_a_bot_that_never_reads_cannot_block_the_run(write):
    # It knows its moves by heart, and answers them all while its input fills up.
    rules = Rules.load("skipbo", players=2, copies=20, wilds=0, hand=1, payoff=1, max_turns=230)
    discards = []

    def discard(view, legal):
        discards.append(legal[-1])
        return legal[-1]

    play(discard, lambda view, legal: legal[-1], rules=rules, games=1)
    lines = "".join(json.dumps({"move": move}) + "\n" for move in discards)
    deaf = write("deaf.py", f"import time\nprint({lines!r}, end='', flush=True)\ntime.sleep(600)")
    _, played = play(
        python_command(deaf), lambda view, legal: legal[-1], rules=rules, games=1, move_timeout=2
    )
    assert "did not answer" in played.forfeits[0].cause


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cmd:", "needs a command"),
        ("cmd:node 'bot.mjs", "no closing quotation"),
        ("cmd:no-such-program-anywhere", "no program 'no-such-program-anywhere' is on the PATH"),
        ("cmd:./bot.pi", "did you mean '.*bot.py'"),
        pytest.param("cmd:./bot.py", "Permission denied", marks=posix_only),
        (python_command("missing.py"), "exited with status 2: .*missing.py"),
        (python_command("-c", "import time; time.sleep(0.3); import nothing_like_it"), "ModuleNotFoundError"),
    ],
)
def test_a_bot_that_cannot_start_is_an_error_and_not_a_forfeit(bot, name, cause):
    bot()
    with pytest.raises(InputError, match=cause):
        play(name)


def test_a_changed_script_changes_the_identity_and_a_log_does_not(bot, write):
    name = bot() + " log.txt"
    before = load_agent(name).identity()
    write("log.txt", "grown")
    assert load_agent(name).identity() == before
    bot("time.sleep(0)")
    assert load_agent(name).identity() != before


STUBBORN = """
import signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("pids.tmp", "w").write(f"{os.getpid()} {child.pid}"); os.rename("pids.tmp", "pids")
time.sleep(600)
"""


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        os.kill(int(pid), 0)
        stat = Path(f"/proc/{pid}/stat")  # Where nobody reaps orphans, a dead one stays as a zombie.
        return not (stat.exists() and stat.read_text().rpartition(")")[2].split()[0] == "Z")
    except (ProcessLookupError, FileNotFoundError):
        return False


@posix_only
def test_stop_ends_the_wait_for_a_bot_and_all_its_processes(bot):
    with arena_of([load_agent(bot(STUBBORN)), "greedy"], move_timeout=500) as arena:
        threading.Thread(target=lambda: (eventually(Path("pids").exists), arena.stop())).start()
        with pytest.raises(Stopped):
            arena.play(rows_for(2))
    eventually(lambda: not any(map(is_running, Path("pids").read_text().split())))


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("signal", "status"), [(2, 130), (9, -9)])
def test_no_process_outlives_the_command(bot, signal, status):
    command = [sys.executable, "-m", "spite", "check", bot(STUBBORN), "--move-timeout", "500"]
    with subprocess.Popen(command) as harness:
        eventually(Path("pids").exists)
        harness.send_signal(signal)
        assert harness.wait(60) == status
    eventually(lambda: not any(map(is_running, Path("pids").read_text().split())))


@posix_only
@pytest.mark.parametrize(
    ("then", "cause"), [("sys.exit(4)", "status 4"), ("time.sleep(600)", "did not answer")]
)
def test_a_helper_that_leaves_the_group_and_holds_the_pipes_blocks_nothing(bot, then, cause, monkeypatch):
    monkeypatch.setattr("spite.agents.bots.command.START_UP_SECONDS", 0.0)
    # It reads nothing, and ends itself once the harness has closed the bot's input.
    helper = "import select; p = select.poll(); p.register(0, select.POLLHUP); p.poll(60000)"
    start = f"import subprocess; subprocess.Popen([sys.executable, '-c', {helper!r}], start_new_session=True)"
    _, played = play(bot(f"{start}\n{then}"), games=1, move_timeout=1 if "sleep" in then else 50)
    assert cause in played.forfeits[0].cause


def test_the_overhead_can_be_measured():
    assert seconds_added_per_bot_move(games=5) > 0
