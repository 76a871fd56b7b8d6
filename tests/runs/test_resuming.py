import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import spite
from spite import InputError
from spite.runs.folder import locked

AGENTS = ["greedy", "random", "greedy:king_reach=0"]
STORED = Path(__file__).parent / "stored"


def parts(folder="run"):
    return sorted(Path(folder, "games").iterdir())


def contents(folder="run"):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize("agents", [AGENTS, ["greedy", "greedy"]])
def test_more_games_extend_a_run(play, agents):
    play(agents, games=7, out="run")
    before = {path: path.stat().st_mtime_ns for path in parts()}
    longer = play(agents, games=30, out="run")
    assert {path: path.stat().st_mtime_ns for path in before} == before
    unbroken = play(agents, games=30)
    pd.testing.assert_frame_equal(pd.read_parquet("run/games"), unbroken.games())
    pd.testing.assert_frame_equal(longer.ratings, unbroken.ratings)
    assert pd.read_csv("run/win_rates.csv")["games"].eq(30).all()


def test_fewer_games_lose_nothing(play, capsys):
    play(AGENTS, out="run")
    assert play(AGENTS, games=4, out="run").played == 60
    assert "keeping 20" in capsys.readouterr().err


def flip_a_bit(path, place):
    data = bytearray(path.read_bytes())
    data[int(place * len(data))] ^= 4
    path.write_bytes(data)


def details_of(part):
    return part.parent.parent / "details" / f"{part.stem}.json.gz"


DAMAGE = {
    "a bit of data": lambda part: flip_a_bit(part, 0.1),
    "a bit of the footer": lambda part: flip_a_bit(part, 0.9),
    "cut short": lambda part: part.write_bytes(part.read_bytes()[:100]),
    "emptied": lambda part: part.write_bytes(b""),
    "a bit of the details": lambda part: flip_a_bit(details_of(part), 0.5),
    "details lost": lambda part: details_of(part).unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_part_is_named_and_played_again(play, small_parts, capsys, damage):
    whole = play(AGENTS, out="run").games()
    part = parts()[1]
    DAMAGE[damage](part)
    assert not spite.load_run("run").finished
    assert part.name in capsys.readouterr().err
    assert play(AGENTS, out="run").finished
    assert part.name in capsys.readouterr().err
    pd.testing.assert_frame_equal(pd.read_parquet("run/games"), whole)


def test_a_run_with_holes_and_leftovers_opens_and_finishes(play, small_parts):
    whole = play(AGENTS, out="run").games()
    for part in parts()[::2]:
        part.rename(part.with_name(f".{part.name}.4242.tmp"))
    assert "Unfinished" in str(spite.load_run("run"))
    assert len(pd.read_parquet("run/games")) == spite.load_run("run").played < len(whole)
    pd.testing.assert_frame_equal(play(AGENTS, out="run").games(), whole)
    assert not list(Path("run").rglob("*.tmp"))


def test_a_run_without_games_opens(play):
    play(AGENTS, out="run")
    shutil.rmtree("run/games")
    result = spite.load_run("run")
    assert "0 of 60" in str(result)
    assert result.to_dict()["pairings"] == result.to_dict()["ratings"] == []
    assert result.games().empty


@pytest.mark.parametrize(
    ("agents", "options", "difference"),
    [
        (AGENTS, {"seed": 1}, "seed was 0 and is now 1"),
        (AGENTS, {"rules": {"payoff": 13}}, "rules.payoff was 20 and is now 13"),
        (AGENTS[:2], {}, "agents was greedy, random, greedy:king_reach=0 and is now greedy, random"),
        (AGENTS[:2], {"against": AGENTS[2]}, "tables was"),
    ],
)
def test_another_run_is_refused_with_the_difference(play, agents, options, difference):
    play(AGENTS, out="run")
    before = contents()
    with pytest.raises(InputError, match=difference):
        play(agents, out="run", **options)
    assert contents() == before


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("mine.toml", 'agent = "greedy"\n[params]\nspare = {}'),
        ("mine.py", "def mine(view, legal):\n    return legal[-{}]"),
    ],
)
def test_an_agent_whose_file_has_changed_is_refused(play, file, text):
    Path(file).write_text(text.format(0))
    play([file, "greedy"], games=2, out="run")
    Path(file).write_text(text.format(1))
    with pytest.raises(InputError, match=f"{file}.* was .* and is now"):
        play([file, "greedy"], games=4, out="run")


def test_a_manifest_from_before_a_field_goes_on_under_its_default(play):
    manifest = play(AGENTS, out="run").manifest
    del manifest["rules"]["max_turns"], manifest["same_deals"]
    Path("run/manifest.json").write_text(json.dumps(manifest | {"format": 1}))
    with pytest.raises(InputError, match="max_turns was 2000 and is now 50"):
        play(AGENTS, rules={"max_turns": 50}, games=40, out="run")
    with pytest.raises(InputError, match="same_deals was False and is now True"):
        play(AGENTS, same_deals=True, games=40, out="run")
    assert play(AGENTS, games=40, out="run").games().equals(play(AGENTS, games=40).games())


def test_a_folder_in_use_is_refused(play):
    with locked(Path("run")), pytest.raises(InputError, match="another command"):
        play(AGENTS, out="run")


def test_files_that_are_not_ours_are_not_overwritten(play):
    Path("scores.csv").write_text("mine")
    with pytest.raises(InputError, match=r"scores\.csv would be overwritten"):
        play(AGENTS, out=".")
    with pytest.raises(InputError, match="is a file"):
        play(AGENTS, out="scores.csv")
    assert Path("scores.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "format 99 is newer"),
        ({"kind": "séance"}, "séance"),
        ({"tables": [["nobody", "greedy"]]}, "manifest.json: a field is damaged"),
        ({"seed": "many"}, "manifest.json: seed must be"),
    ],
)
def test_a_manifest_that_cannot_be_used_is_refused(play, change, message):
    manifest = play(AGENTS, out="run").manifest
    Path("run/manifest.json").write_text(json.dumps(manifest | change))
    with pytest.raises(InputError, match=message):
        spite.load_run("run")
    with pytest.raises(InputError, match=next(iter(change))):
        play(AGENTS, out="run")


def test_runs_of_format_1_still_open():
    expected = json.loads((STORED / "expected.json").read_text())
    for kind, counts in expected.items():
        result = spite.load_run(STORED / kind)
        assert result.finished
        assert result.pairings[["wins", "draws", "losses"]].values.tolist() == counts
    assert spite.load_run(STORED / "comparison").verdict == "stronger"


def test_recorded_games_of_format_1_still_replay():
    games = pd.read_parquet(STORED / "tournament" / "games")
    for game in games[:6].itertuples():
        *_, last = spite.replay(STORED / "tournament", game.game).states()
        assert last.result.scores == (game.score_0, game.score_1)


@pytest.mark.parametrize(
    ("before", "after", "recorded", "warned"),
    [(2, 8, 2, True), (2, 2, 2, False), (2, 0, 2, False), (4, 8, 8, False), (8, 6, 6, False)],
)
def test_going_on_with_another_record_says_what_is_recorded(play, capsys, before, after, recorded, warned):
    def first(view, legal):
        return legal[0]

    options = {"rules": {"max_turns": 4}, "out": "run"}
    play([first, "greedy"], games=4, record=before, **options)
    result = play([first, "greedy"], games=10, record=after, **options)
    assert result.manifest["record"] == recorded
    assert ("not recorded" in capsys.readouterr().err) == warned
    assert all(spite.replay(result, game).moves for game in range(recorded))
    with pytest.raises(spite.InputError, match="not recorded"):
        spite.replay(result, recorded)
