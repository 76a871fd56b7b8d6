"""Information-set Monte Carlo tree search (ISMCTS), compiled. Copy it to start a search of your own.

spite tournament agents/ismcts.py:simulations=1000 greedy --games 100

Each simulation deals the hidden cards anew, and walks down a tree whose nodes are what the mover knows, so
that no choice in it can depend on a card that the mover has not seen. The walk ends at a new node. A built-in
agent plays on from there, and another values where that leads.
"""

import numba
import numpy as np

from spite import Parameter, compiled
from spite.compiled import NOBODY

PARAMETERS = [
    Parameter("simulations", 1000, 1, 1_000_000, "simulations for each move", tune=False),
    Parameter("turns", 1, 1, 2000, "turns that a simulation lasts, with the present one", tune=False),
    Parameter("exploration", 0.7, 0, 10, "the constant of UCB1, in pay-off cards"),
    Parameter("textbook", False, meaning="back up each simulation's own value, and not a node's best"),
    Parameter("player", "greedy", meaning="the built-in agent that plays on beyond the tree"),
    Parameter("judge", "lookahead", meaning="the built-in agent whose evaluation ends a simulation"),
]

MOST_MOVES = 64  # That are weighed at a node. A hand of five cards never has as many.
LONGEST_WALK = 200
ROOT = 0

# A node is what a mover knows, and an edge is one of its moves. Their values are for that mover.
NODE = np.dtype([("mover", "i4"), ("visits", "i4"), ("start", "i4"), ("stop", "i4"), ("rollout", "f8")])
EDGE = np.dtype([("move", "i4"), ("visits", "i4"), ("mean", "f8")])


@numba.njit
def expand(node, edges, used, world):
    """Give a new node an edge for each move. Return how many edges are in use now."""
    node["mover"], node["start"] = compiled.to_move(world), used
    for move in compiled.legal_moves(world, distinct=True)[:MOST_MOVES]:
        edges[used]["move"], edges[used]["visits"], edges[used]["mean"] = move, 0, 0.0
        used += 1
    node["stop"] = used
    return used


@numba.njit
def select(node, edges, exploration):
    """UCB1: an untried edge, or else the one whose value could most plausibly be the highest."""
    best, best_bound, doubt = node["start"], -np.inf, np.log(node["visits"])
    for index in range(node["start"], node["stop"]):
        if edges[index]["visits"] == 0:
            return index
        bound = edges[index]["mean"] + exploration * np.sqrt(doubt / edges[index]["visits"])
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@numba.njit
def best_edge(node, edges):
    """Of those that have been tried, the one with the highest mean."""
    best = edges[node["start"]]
    for edge in edges[node["start"] : node["stop"]]:
        if edge["visits"] > 0 and edge["mean"] > best["mean"]:
            best = edge
    return best


@numba.njit
def back_up(node, edges, edge, value, textbook):
    """Count a value in for an edge of a node, and return the value to pass on to the node above."""
    edge["visits"] += 1
    edge["mean"] += (value - edge["mean"]) / edge["visits"]
    # Most moves are poor discards. If trying them counted against the play that led here, as it does in
    # the textbook, every line of several plays would look worse than ending the turn at once.
    if textbook:
        return value
    best, has_untried = best_edge(node, edges)["mean"], edges[node["stop"] - 1]["visits"] == 0
    return max(best, node["rollout"]) if has_untried else best


@compiled.policy(parameters=PARAMETERS)
def ismcts(view, legal, world, simulations, turns, exploration, textbook, player, judge):
    # A simulation adds at most one node.
    tree, nodes = compiled.new_tree(simulations), np.zeros(simulations, NODE)
    edges, used = np.empty(simulations * MOST_MOVES, EDGE), 0
    walk = np.empty((LONGEST_WALK, 2), np.int64)  # The node and the edge of each step.
    # The other players are taken to want the opposite of what we want.
    sides = np.full(view["rules"]["players"], -1.0)
    sides[view["seat"]] = 1.0

    for simulation in range(simulations):
        compiled.sample(world, simulation)

        steps, node, is_new = 0, nodes[ROOT], False
        while compiled.to_move(world) != NOBODY and compiled.turns_played(world) < turns:
            number = compiled.node_of(tree, compiled.key_of(world, compiled.to_move(world)))
            node = nodes[number]
            node["visits"] += 1
            is_new = node["visits"] == 1
            if is_new:
                used = expand(node, edges, used, world)
            if is_new or steps == LONGEST_WALK:
                break
            chosen = select(node, edges, exploration)
            walk[steps, 0], walk[steps, 1] = number, chosen
            steps += 1
            compiled.play(world, edges[chosen]["move"])

        # Every simulation is valued after the same turn, so that the values can be compared.
        compiled.play_out(world, player, turns - compiled.turns_played(world))
        value = compiled.evaluate(world, judge, view["seat"])
        if is_new:
            node["rollout"] = sides[node["mover"]] * value

        for step in range(steps - 1, -1, -1):
            node, edge = nodes[walk[step, 0]], edges[walk[step, 1]]
            side = sides[node["mover"]]
            value = side * back_up(node, edges, edge, side * value, textbook)

    return best_edge(nodes[ROOT], edges)["move"]
