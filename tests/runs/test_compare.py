from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import spite
from spite import InputError

STRONG, WEAK = "greedy", "greedy:king_reach=0"


@pytest.fixture
def compare(in_tmp_path):
    return partial(spite.compare, jobs=1, progress=False)


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [(STRONG, WEAK, "stronger"), (WEAK, STRONG, "not stronger"), (WEAK, WEAK, "not stronger")],
)
def test_it_plays_until_it_can_say(compare, a, b, verdict):
    result = compare(a, b, alpha=0.001, elo1=30)
    assert result.verdict == result.to_dict()["verdict"] == verdict
    assert f"{a} is {verdict} than {b}" in str(result)
    assert result.trace["llr"][:-1].between(*result.bounds).all()
    assert result.trace["games"].iloc[-1] == result.played == len(result.games())


def test_jobs_and_breaks_do_not_sway_it(compare, small_parts):
    whole = compare(STRONG, WEAK)
    limited = compare(STRONG, WEAK, games=50, jobs=3, out="run")
    assert (limited.verdict, limited.played) == ("undecided", 50)
    assert "Undecided at the limit of 50 games" in str(limited)
    sorted(Path("run/games").iterdir())[1].write_bytes(b"damaged")
    for result in (
        compare(STRONG, WEAK, jobs=3, out="run"),
        compare(STRONG, WEAK, out="run"),
        spite.load_run("run"),
    ):
        pd.testing.assert_frame_equal(result.trace, whole.trace)
        pd.testing.assert_frame_equal(result.games(), whole.games())
        assert result.played == whole.played


def test_its_intervals_allow_for_stopping(compare):
    result = compare(STRONG, WEAK, elo1=30)
    fixed = spite.run_tournament([STRONG, WEAK], games=result.played, jobs=1, progress=False)
    for table, bounds in (("pairings", "low"), ("pairings", "margin_low"), ("ratings", "low")):
        assert getattr(result, table)[bounds][0] < getattr(fixed, table)[bounds][0]
    assert result.pairings["win_rate"][0] == fixed.pairings["win_rate"][0]
    stopped, plain, pooled = (
        spite.load_run(runs, match_to=300).pairings.iloc[0] for runs in (result, fixed, [fixed, result])
    )
    assert stopped.p_value > plain.p_value and stopped.match_low < plain.match_low
    for column in ("games", "low", "p_value", "match_low"):  # The pool has the same games, counted once.
        assert pooled[column] == pytest.approx(stopped[column])


def test_more_players(compare):
    assert compare(STRONG, "random", rules={"players": 3}, elo1=50).verdict == "stronger"


def test_bad_or_changed_bounds_are_refused(compare):
    with pytest.raises(InputError, match="must be above"):
        compare(STRONG, WEAK, elo0=10, elo1=10)
    compare(STRONG, WEAK, games=10, out="run")
    with pytest.raises(InputError, match=r"elo1 was 10\.0 and is now 5\.0"):
        compare(STRONG, WEAK, elo1=5, out="run")


@pytest.mark.parametrize(
    ("a", "b", "bounds", "verdict", "said"),
    [
        (WEAK, STRONG, (-400, -300), "above elo0", f"{WEAK} is less than 400 Elo behind {STRONG}"),
        (STRONG, WEAK, (300, 400), "below elo1", f"{STRONG} leads {WEAK} by less than 400 Elo"),
        (STRONG, "random", (-20, 20), "stronger", f"{STRONG} is stronger than random"),
        ("random", STRONG, (100, 200), "not stronger", f"random is not stronger than {STRONG}"),
    ],
)
def test_the_verdict_is_what_the_bounds_showed(compare, a, b, bounds, verdict, said):
    result = compare(a, b, elo0=bounds[0], elo1=bounds[1], alpha=0.001, beta=0.001)
    assert result.to_dict()["verdict"] == verdict
    assert said in str(result)
    assert ("stronger" in str(result)) == ("stronger" in verdict)
