"""Planning at a skill between the levels, and moving that skill after each game."""

from itertools import islice, product

import numpy as np
import pytest

from spite.agents.levels.adaptive import next_skill
from spite.export.benchmark import turns_of

PROBLEMS = "given.map((call) => { try { return eval(call); } catch (error) { return `${error}`; } })"


def test_the_skill_of_a_level_plays_that_level(compact):
    cases = compact.document["conformance"]
    call = "plan(levels[level].params.skill, view, seed, levels[level].rules)"
    plans = compact.evaluate(f"given.map(({{ level, view, seed }}) => {call})", cases)
    assert plans == [case["moves"] for case in cases]


def test_any_skill_plays_as_the_python_dial(compact):
    level, calls, expected = compact.agents["easy"], [], []
    for seed, skill in enumerate([0.0, 0.0125, 0.15, 0.26, 0.625, 0.93]):
        pace = round(float(np.interp(skill, [0.07, 0.45, 1], [0, 100, 0])))
        agent = level.with_params(skill=skill, pace=pace)
        for turn in islice(turns_of(agent, [(level.level.rules, seed)]), 60):
            calls += [[skill, view, seed] for _, view, seed, _ in turn.calls]
            expected += turn.plans
    assert compact.evaluate("given.map((call) => plan(...call))", calls) == expected


def test_next_skill_is_the_python_rule(compact):
    cases = list(product([0, 0.3, 0.99], [0, 0.5, 1], [0.25, 0.5, 0.8], [0, 3, 20, 500]))
    found = compact.evaluate(
        "given.map(([skill, result, target, games]) => nextSkill(skill, result, { target, games }))", cases
    )
    assert found == [next_skill(*case[:2], target=case[2], games=case[3]) for case in cases]
    by_name = compact.evaluate('["loss", "draw", "win"].map((result) => nextSkill(0.5, result))')
    assert by_name == [next_skill(0.5, result, games=15) for result in (0, 0.5, 1)]
    assert by_name == sorted(set(by_name)) and by_name[1] == pytest.approx(0.5)


def test_bad_arguments_are_named(compact):
    cases = {
        "plan(1.2, {})": "skill must be a number from 0 to 1, not 1.2",
        "plan(NaN, {})": "skill must be a number from 0 to 1, not NaN",
        "nextSkill(null, 1)": "skill must be a number from 0 to 1, not null",
        "nextSkill(0.5, 'won')": 'result must be "loss" or "draw" or "win"',
        "nextSkill(0.5, 1, 0.6)": "options must be an object, not 0.6",
        "nextSkill(0.5, 1, { target: 60 })": "target must be a number from 0 to 1, not 60",
        "nextSkill(0.5, 1, { games: -1 })": "games must be a whole number from 0",
        "nextSkill(0.5, 1, { rate: 0.6 })": 'unknown option "rate"',
    }
    for message, problem in zip(cases.values(), compact.evaluate(PROBLEMS, list(cases)), strict=True):
        assert problem.startswith(f"InputError: {message}")
