import json
from pathlib import Path

import numpy as np
import pytest

import spite

CHEAP = {"player": "greedy", "opponent": "greedy:king_reach=0", "payoff": 6, "jobs": 1, "progress": False}
pytestmark = pytest.mark.usefixtures("in_tmp_path")


def test_difficulty_and_par_predict_fresh_games_from_the_listed_positions():
    found = spite.measure_deals(deals=20, games=200, out="deals", **CHEAP)
    agents = [CHEAP["player"], CHEAP["opponent"]]
    run = spite.run_tournament(
        agents, positions="deals/deals.json", games=8000, seed=5, jobs=1, progress=False
    )
    games = run.games().query("agent_0 == 'greedy'")
    by_deal = games.assign(won=(games["winner"] == 0) + (games["winner"] == -1) / 2).groupby(
        games["deal"] % 20
    )
    assert found.deals["win_rate"].std() > 0.1
    assert np.abs(by_deal["won"].mean() - found.deals["win_rate"]).max() < 0.15
    assert np.abs(by_deal["score_0"].mean() - found.deals["par"]).max() < 20
    assert 0.9 < found.correlation < 1


def test_more_deals_extend_a_run_and_change_none():
    few = spite.measure_deals(deals=2, games=10, out="a", **CHEAP).deals
    Path("a/deals.json").unlink()
    more = spite.measure_deals(deals=5, games=10, out="a", **CHEAP)
    assert more.deals[:2].equals(few)
    assert more.deals.equals(spite.measure_deals(deals=5, games=10, **CHEAP | {"jobs": 2}).deals)
    assert json.loads(Path("a/deals.json").read_text()) == spite.load_run("a").to_dict()
    with pytest.raises(spite.InputError, match="games was 10 and is now 20"):
        spite.measure_deals(deals=5, games=20, out="a", **CHEAP)


def test_a_deal_is_that_of_a_game_with_its_seed_and_number():
    found = spite.measure_deals(
        deals=1, games=3, rules={"preset": "traditional", "players": 3}, seed=4, **CHEAP
    )
    (deal,) = found.to_dict()["deals"]
    assert deal["position"] == spite.Game(found.rules, seed=4, deal=0).position()
    assert found.to_dict()["correlation"] is None
    assert "correlation" not in str(found)
