"""Agents as a notebook holds them. Each refers to another part of the package, which its run then hashes."""

from pathlib import Path

import spite
from spite import Game, IllegalMove, Parameter, Rules, compiled
from spite.compiled import KING, card_of, held, is_discard, random_below
from spite.envs import Policy, encode
from spite.toolkit import evaluate, plans, play_out, rollouts, sample, unseen

HOUSE = Rules(payoff=4)


def plain(view, legal):
    return legal[0]


def with_classes(view, legal):
    assert isinstance(view, spite.View) and isinstance(view.rules, Rules)
    try:
        Game.sample(view, seed=0).play(legal[0])
    except IllegalMove:
        return legal[-1]
    return legal[0]


def with_rules(view, legal):
    return legal[0] if view.rules == HOUSE else legal[-1]


class WithParameters:
    parameters = (Parameter("place", 0, 0, 3, "which move"), Parameter("mood", "calm", choices=["calm"]))

    def __init__(self, place, mood):
        self.place = place

    def move(self, view, legal):
        return legal[self.place % len(legal)]


def with_toolkit(view, legal):
    world = sample(view, seed=unseen(view)[KING])
    play_out(world, turns=1)
    if evaluate(world, view["seat"]) < 0 and rollouts(view, worlds=2, turns=2).leads.sum() < 0:
        return legal[0]
    return plans(view, limit=1)[0].moves[0]


def with_encoding(view, legal):
    observation, _ = encode(view)
    return legal[0] if observation.sum() % 4 else legal[-1]


class Lowest(Policy):
    def act(self, observation, mask):
        return int(mask.argmax())


def asking(adviser):
    return lambda view, legal: plans(view, agent=adviser, limit=1)[0].moves[0]


def naming(other):
    return lambda view, legal: legal[0] if other.name else legal[-1]


@compiled.policy
def compiled_policy(view, legal, rng):
    for move in legal:
        if not is_discard(move) and card_of(view, move) != KING:
            return move
    return legal[random_below(rng, len(legal))]


@compiled.evaluation(parameters=[Parameter("king", 0.4, 0, 2, "value of a king")])
def compiled_evaluation(view, outlook, king):
    return outlook["lead"] + king * held(outlook["hand"], KING)


# A file's agent holds its absolute path, and on Linux this one is the same wherever the files are unpacked.
HERE = Path("/proc/self/cwd")

AGENTS = {
    "a plain function": lambda: plain,
    "Game and Rules": lambda: with_classes,
    "a Rules object": lambda: with_rules,
    "Parameter objects": lambda: WithParameters,
    "the toolkit": lambda: with_toolkit,
    "encode": lambda: with_encoding,
    "a Policy class": lambda: Lowest,
    "a Policy object": Lowest,
    "a closure over a built-in": lambda: asking(spite.load_agent("lookahead:nodes=50")),
    "a closure over a network": lambda: asking(spite.load_agent("learned")),
    "a closure over a function's agent": lambda: naming(spite.load_agent(plain)),
    "a closure over a file's agent": lambda: naming(spite.load_agent(f"{HERE}/from_file.py:Picky")),
    "a compiled policy": lambda: compiled_policy,
    "a compiled evaluation": lambda: compiled_evaluation,
}
