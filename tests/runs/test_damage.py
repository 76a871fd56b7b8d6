"""Work is not lost, a refusal changes nothing, and damage gets one line."""

import gzip
import json
import shutil
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import spite
from spite import InputError
from spite.arena.batch import Batch
from spite.runs.store import storing, writer
from spite.runs.store.parts import list_parts
from spite.runs.store.stored import StoredGames
from spite.support.progress import progress_bar
from spite.workers.workers import Workers

QUIET = {"jobs": 1, "progress": False, "out": "run"}
AGENTS = ["greedy", "random"]
KINDS = {
    "tournament": lambda games: spite.run_tournament(AGENTS, games=games, rules={"payoff": 3}, **QUIET),
    "comparison": lambda games: spite.compare(
        "a=random", "random", games=games, rules={"payoff": 3}, **QUIET
    ),
    "experiment": lambda games: spite.run_experiment(
        {"agents": AGENTS, "games": games, "sweep": {"payoff": [3, 4]}}, **QUIET
    ),
}
pytestmark = pytest.mark.usefixtures("in_tmp_path")


def contents(pattern="*"):
    return {path: path.read_bytes() for path in Path("run").rglob(pattern) if path.is_file()}


@pytest.mark.parametrize("pauses", [[0.2] * 300, [3.0, 0.01] * 20, [20.0, 0.01] * 5])
def test_a_crash_loses_seconds_and_a_long_run_makes_few_files(play, monkeypatch, pauses):
    run = StoredGames.open(play(AGENTS, games=2 * len(pauses), rules={"payoff": 3}, out="run").folder)
    rows = Batch.join(list(run.batches())).rows
    for part in list_parts(run.folder):
        part.delete()
    clock, arrivals, stored = SimpleNamespace(monotonic=lambda: now), [], []
    monkeypatch.setattr(writer, "time", clock)
    monkeypatch.setattr(writer, "_MOST_PART_SECONDS", 40)
    monkeypatch.setattr(writer, "_SHARE_OF_TIME", 1)  # As late in a long run.
    now = 0.0

    def batches():
        nonlocal now
        for deal, pause in enumerate(pauses):
            now += pause
            assert all(now - time <= 5 for time in arrivals[len(stored) // 2 :])
            arrivals.append(now)
            yield Batch(rows[2 * deal : 2 * deal + 2])

    storing.store_games(run, batches(), progress_bar(None, show=False), lambda new: stored.extend(new.games))
    assert len(list(Path("run/games").iterdir())) == len(list(Path("run/details").iterdir())) <= now // 40 + 1
    assert pd.read_parquet("run/games")["game"].tolist() == stored == list(range(len(rows)))


def test_a_crash_while_a_part_grows_repeats_no_game(play, capsys):
    play(AGENTS, games=4, out="shorter")
    whole = play(AGENTS, games=10, out="run").games()
    for name in ("games", "details"):
        shutil.copytree(Path("shorter", name), Path("run", name), dirs_exist_ok=True)
    pd.testing.assert_frame_equal(spite.load_run("run").games(), whole)
    play(AGENTS, games=10, out="run")
    pd.testing.assert_frame_equal(pd.read_parquet("run/games"), whole)
    assert "damaged" not in capsys.readouterr().err


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_stays_until_it_is_replaced_and_is_rewritten_if_cut(kind, monkeypatch):
    KINDS[kind](4)
    finished, real = contents("*.csv"), Workers.play

    def interrupted(workers, orders):
        if any(games.stop > 4 for order in orders for games in order.ranges):
            raise KeyboardInterrupt
        return real(workers, orders)

    first, *others = finished
    first.write_bytes(finished[first][:20])
    for path in others:
        path.unlink()
    KINDS[kind](4)
    assert contents("*.csv") == finished
    monkeypatch.setattr(Workers, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        KINDS[kind](8)
    assert contents("*.csv") == finished


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (Path.unlink, "restore the manifest, move the folder away"),
        (lambda path: path.write_text(path.read_text()[:99]), "not valid JSON.*Restore the file"),
        (
            lambda path: path.write_text(path.read_text().replace('"record": 0', '"record": null')),
            "record must",
        ),
    ],
)
def test_an_experiment_with_a_damaged_cell_is_refused_untouched(damage, message):
    damage(KINDS["experiment"](4).cells[-1][1].folder / "manifest.json")
    before = contents()
    with pytest.raises(InputError, match=message):
        KINDS["experiment"](8)
    assert contents() == before


def test_the_games_of_a_damaged_part_are_left_out_with_a_way_forward(play, small_parts, capsys):
    result = play(AGENTS, games=40, out="run")
    part = list_parts(result.folder)[1]
    part.path.write_bytes(b"damaged")
    assert set(range(40)) - set(result.games(["game"])["game"]) == set(part.games)
    assert "running the same command" in capsys.readouterr().err
    with pytest.raises(InputError, match=f"{part.path.name} is damaged.*play it again"):
        spite.replay(result, part.games.start)


def damaged(value, depth=3):
    """``value`` with one of its parts left out, or replaced by one of another type."""
    yield from (other for other in (None, "text", [], {"a": 1}, -1.5) if type(other) is not type(value))
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys[: 2 if depth < 3 else None] if depth else ():
        for inner in (..., *damaged(value[key], depth - 1)):
            copy = value.copy()
            copy[key] = inner
            if inner is ...:
                del copy[key]
            yield copy


@pytest.mark.parametrize("kind", [pytest.param(kind, marks=pytest.mark.slow) for kind in KINDS])
def test_no_damage_to_a_manifest_gives_a_traceback(kind):
    refused = 0
    for manifest in damaged(KINDS[kind](2).manifest):
        Path("run/manifest.json").write_text(json.dumps(manifest))
        try:
            run = spite.load_run("run")
            str(run), json.dumps(run.to_dict())
            with suppress(InputError):
                spite.replay(run, 0)
        except InputError as error:
            refused += 1
            assert "\n" not in str(error)
    assert refused > 50


def test_a_field_that_is_null_is_named():
    Path("run/manifest.json").write_text(json.dumps(KINDS["experiment"](2).manifest | {"games": None}))
    with pytest.raises(InputError, match=r"manifest.json: the field 'games' is damaged.*Restore the file"):
        spite.load_run("run")


@pytest.mark.parametrize(("filling", "message"), [(b" ", "12 MB"), (b",", "10,000,000 values")])
def test_details_that_unpack_to_too_much_are_refused(play, monkeypatch, filling, message):
    monkeypatch.setattr("spite.runs.store.parts._MAX_BYTES", 12_000_000)
    details = next(Path(play(AGENTS, games=2).folder, "details").iterdir())
    details.write_bytes(gzip.compress(filling * 1_000_000) * (13 if filling == b" " else 11))
    with pytest.raises(InputError, match=f"{details.name}: .*the limit of {message}"):
        spite.load_run(details.parents[1])


def test_a_part_whose_name_claims_too_many_games_is_refused(play):
    folder = play(AGENTS, games=2).folder
    for path in folder.glob("*/0*"):
        path.rename(path.with_name(path.name.replace("-000", "-999")))
    with pytest.raises(InputError, match="the limit of 1,000,000 games"):
        spite.load_run(folder)
