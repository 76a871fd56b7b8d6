"""The second network, its search in two stages, and how it learns."""

import random
from dataclasses import replace
from itertools import islice

import numba
import numpy as np
import pytest
from random_games import mixed_rules, walk

from spite import Game, InputError, load_agent
from spite.agents.plans import Judge
from spite.engine.cards import KING, QUEEN
from spite.jit.native import new_record
from spite.network.expert import climbs, inputs
from spite.network.expert.architecture import EXPERT, FIRST_STAGE_ROWS, ROW_LIST, WEIGHTS
from spite.network.learned.architecture import LEARNED, OUTPUT_MAX
from spite.network.weights import Weights
from spite.search.evaluation import search_planner
from spite.training.learner import Learner
from spite.training.selfplay import SAMPLE


def views(seeds):
    for seed in seeds:
        # Descending discards add a term of the search's own to the network's value.
        game = Game(replace(mixed_rules(seed), discard_on="any"), seed=seed)
        for _ in islice(walk(game, seed), 0, 200, 4):
            if not game.over:
                yield game


def evaluated(weights, seeds):
    """For positions of all kinds of rules: a plan's rows, the family of its rules, its lead and its value."""
    evaluation = EXPERT.evaluation(weights)
    planner, network = search_planner(evaluation, {"nodes": 1, "beam": 0}), evaluation.memory
    for game in views(seeds):
        network["plan_rows"]["count"] = 0
        planner.plan(game.record["view"], 0)
        if planner.memory["count"] == 1 and network["plan_rows"]["count"]:
            lists = [
                network[name]["numbers"][: network[name]["count"]] for name in ("view_rows", "plan_rows")
            ]
            lead, value = planner.memory["afterstate"]["lead"], planner.memory["candidates"][0]["value"]
            yield np.concatenate(lists), int(network["family"]), int(lead), int(value)


def extreme_weights():
    record, chance = new_record(WEIGHTS), np.random.default_rng(0)
    for layer in ("hidden", "added", "direct"):
        record[layer] = chance.integers(-(2**15), 2**15, record[layer].shape)
    record["outputs"] = OUTPUT_MAX
    return record


@pytest.mark.parametrize("make", [lambda: Weights.read(EXPERT).record, extreme_weights])
def test_the_vector_code_gives_the_documented_sum(make):
    weights, families = make(), set()
    table = np.concatenate([weights["hidden"], weights["added"]])
    for rows, family, lead, value in evaluated(weights, range(40)):
        assert len(rows) < ROW_LIST["numbers"].shape[0]
        sums = table[rows].sum(axis=0, dtype=np.int16).astype(int)
        hidden = (sums.clip(0, 511) ** 2 >> 5) @ weights["outputs"][family] >> 11
        assert value == 1000 * lead + hidden + weights["direct"][family, rows].sum()
        families.add(family)
    assert families == {0, 1, 2, 3}


def test_every_input_stays_within_its_own_rows():
    names, ends = (
        [name for name, _ in inputs.LAYOUT],
        np.cumsum([np.prod(shape) for _, shape in inputs.LAYOUT]),
    )
    most = {"other's place": 4, "other's way": 4, "held cost": QUEEN, "top cost": 4, "wanted": 4}
    exactly = {"rank": QUEEN, "rival's wait": 4, "rival's top": 4}
    for rows, *_ in evaluated(Weights.read(EXPERT).record, range(40)):
        added = rows[rows >= FIRST_STAGE_ROWS] - FIRST_STAGE_ROWS
        uses = dict(zip(names, np.bincount(np.searchsorted(ends, added, side="right")), strict=True))
        assert {name: uses[name] for name in exactly} == exactly
        assert all(count <= (most | exactly).get(name, 1) for name, count in uses.items())


@numba.njit
def climb(piles, wanted, left):
    return climbs.climb(piles, wanted, left)


@pytest.mark.parametrize(
    ("piles", "wanted", "ranks"),
    [
        ([[7, 5, 4]], 3, [4, 5, 7]),
        ([[2, 12]], 11, [12, 2]),  # Round the corner.
        ([[4, 6]], 3, [6]),  # The 4 is uncovered too late.
        ([[5, KING]], 3, [5]),
        ([[9, 4], [5, 4]], 3, [4, 5]),  # One stack takes only one of the 4s.
    ],
)
def test_a_climb_digs_through_the_piles_in_order(piles, wanted, ranks):
    packed = np.zeros(4, int)
    packed[: len(piles)] = [int("".join(f"{card:x}" for card in pile), 16) for pile in piles]
    assert climb(packed, wanted, np.zeros(4, int)) == sum(1 << (rank - wanted) % QUEEN for rank in ranks)


@numba.njit
def chance_to_fill(missing, kings, draws, deck):
    return climbs.chance_to_fill(missing, kings, draws, deck)


@pytest.mark.parametrize(("ranks", "kings"), [([], 0), ([4], 0), ([4, 5], 0), ([4, 5, 9], 1), ([1], 2)])
def test_the_chance_to_fill_a_way_is_near_that_of_real_draws(ranks, kings):
    deck, chance = new_record(inputs.INPUTS), random.Random(0)
    deck["shares"], deck["never_wild"] = climbs.CERTAIN // KING, 1

    def fills(drawn):
        lacking = set(ranks) - set(drawn)
        return 1 not in lacking and len(lacking) <= kings + drawn.count(KING)

    real = np.mean([fills(chance.choices(range(1, KING + 1), k=5)) for _ in range(4000)])
    found = chance_to_fill(sum(1 << rank - 1 for rank in ranks), kings, 5, deck) / climbs.CERTAIN
    assert found == pytest.approx(real, abs=0.05)


def test_with_every_plan_a_finalist_the_best_value_of_the_whole_network_is_played():
    judge, compared = Judge(load_agent("expert:nodes=4,beam=1,finalists=64,margin=50000")), 0
    for game in views(range(30)):
        plans = judge.ranked(game.view())
        if len(plans) <= 64 and {plan.verdict for plan in plans} == {"open"}:
            assert plans[0].value == max(plan.value for plan in plans)
            assert judge.weigh(game.view(), plans[-1].moves) == plans[-1]
            compared += 1
    assert compared > 100


def test_training_from_the_first_network_begins_by_judging_as_it_does():
    weights = Weights.of(EXPERT, Learner(EXPERT, 128, Weights.read(LEARNED)).quantised(), {})
    second, first = Judge(load_agent("expert").with_weights(weights)), Judge(load_agent("learned"))
    for game in views(range(4)):
        assert second.ranked(game.view(), limit=1) == first.ranked(game.view(), limit=1)


def test_the_shipped_weights_survive_the_learner_and_are_small():
    shipped = Weights.read(EXPERT)
    assert Learner(EXPERT, 128, shipped).quantised().tobytes() == shipped.record.tobytes()
    assert len(shipped.data) <= 3_000_000


def test_the_learner_fits_both_the_level_and_the_difference_of_two_siblings():
    start = Weights.read(EXPERT).record
    pair = list(islice((each for each in evaluated(start, range(40)) if each[1] == 0), 2))
    samples = np.zeros(2, SAMPLE)
    for sample, (rows, _, lead, value), shift in zip(samples, pair, (1.0, 0.5), strict=True):
        sample["rows"]["numbers"][: len(rows)], sample["rows"]["count"] = np.sort(rows), len(rows)
        sample["first_stage_rows"], sample["target"] = (
            (rows < FIRST_STAGE_ROWS).sum(),
            value / 1000 - lead + shift,
        )
    samples["siblings"][0] = 2
    learner = Learner(EXPERT, 128, Weights.read(EXPERT))
    errors = [learner.learn(samples, np.array([0]), 1e-4, 0.5) for _ in range(150)]
    assert errors[0] == pytest.approx(1, abs=0.05)
    assert errors[-1] < 0.01


@pytest.mark.parametrize(("agent", "other"), [("expert", LEARNED), ("master", LEARNED), ("learned", EXPERT)])
def test_weights_of_the_other_network_name_the_agent_that_plays_them(agent, other):
    with pytest.raises(InputError, match=f"play them as {other.player}:weights="):
        Judge(load_agent(agent, weights=str(other.shipped)))
