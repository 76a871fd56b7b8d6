import json

import pytest

import spite
from spite.agents.levels.dials import SKILLED, skill_settings
from spite.agents.levels.level import SHIPPED_FILE, SHIPPED_LEVELS, level_of
from spite.runs.matches import Match, play_matches
from spite.workers.workers import Workers

SHIPPED = json.loads(SHIPPED_FILE.read_text())
STALE = "a released level must play as it did when it was tuned"


def against_reference(agent, rules, deals, seed):
    with Workers(jobs=1) as workers:
        return next(
            play_matches(workers, [Match(spite.load_agent("casual"), agent, rules, range(deals), seed)])
        )


def is_fresh(agent, rules, first_games):
    played = against_reference(agent, rules, first_games["rate"]["deals"], first_games["seed"])
    return vars(played.rate) == first_games["rate"]


@pytest.mark.parametrize("name", ["easy", "medium", "hard"])
def test_a_shipped_level_is_not_stale(name):
    agent, fields = spite.load_agent(name), SHIPPED["levels"][name]
    assert skill_settings(agent.params, SKILLED.points) == fields["settings"], STALE
    assert is_fresh(agent, level_of(agent).rules, SHIPPED["first_games"][name]), STALE
    assert all(abs(end - fields["target"]) <= 0.01 for end in fields["measured"]["interval"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "payoff", "target"), [("easy", 13, 0.75), ("medium", 20, 0.5), ("hard", 26, 0.2)]
)
def test_a_shipped_level_meets_its_target_and_seldom_ends_on_the_stock(name, payoff, target):
    assert SHIPPED_LEVELS[name].rules == spite.Rules(payoff=payoff)
    played = against_reference(spite.load_agent(name), SHIPPED_LEVELS[name].rules, 2000, seed=1)
    assert played.rate.mean == pytest.approx(target, abs=0.03), STALE
    assert played.summary.pairings[0]["by_stock"] <= 0.25 * played.rate.games


def test_the_check_notices_a_change_to_play():
    agent, first_games = spite.load_agent("medium"), SHIPPED["first_games"]["medium"]
    assert not is_fresh(agent.with_params(pace=100), level_of(agent).rules, first_games)


def test_only_a_level_as_it_was_tuned_counts_as_one():
    assert level_of(spite.load_agent("hard")).params["sharp"]
    assert level_of(spite.load_agent("hard:skill=0.1")) is None
    assert level_of(spite.load_agent("skilled")) is None
