"""Self-play that tries a few rival plans beside the one that is played, and notes how each turns out.

The plans of one decision are *siblings*. They meet the same hidden cards, so most of the luck cancels in
their differences, and only differences decide a move. A plan's target is the value of its player's next one.

Against a fixed opponent the network has one seat, and the opponent answers every sibling.
"""

import numpy as np

from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import GAME, IN_PLAY, seat_after
from spite.jit.decorators import Array, Record, helper, kernel, subroutine
from spite.jit.native import call_at, copy_record, record_reader
from spite.network.expert.architecture import FIRST_STAGE_ROWS, ROW_LIST, network_at
from spite.network.learned.architecture import list_rows
from spite.search.afterstate import CARD, value_at_end
from spite.search.candidates import evaluate, is_discard, look_from, make_discard
from spite.search.finalists import centre_after, final_at, swap_evaluations
from spite.search.planner import MAX_PLAN, PLANNER, follow_plan, random_below
from spite.search.room import room_value
from spite.search.shortlist import best_value, copy_plan
from spite.search.state import search_at
from spite.search.writing import write_candidate
from spite.training.opponent import OPPONENT, is_present, play_until_seat

MAX_SIBLINGS = 4
_USUAL_SIBLINGS = 3  # Plans that leave the same centre fill up to this many.
_LOG_LENGTH = 64
# Another discard now and then makes the next player leave another centre. That is most of the luck between
# such siblings, and little of their true difference, so it counts only this much.
_REACTIONS_SHARE = 0.35

SAMPLE = np.dtype(
    [
        ("target", "f4"),  # In pay-off cards, without the lead so far.
        ("lead", "i2"),
        ("family", "u1"),
        ("siblings", "u1"),  # For the first of a decision, how many there are with it. Otherwise 0.
        ("centre", "u1"),  # The place of the first sibling that leaves the same centre.
        ("first_stage_rows", "u1"),  # How many of the rows, from the first, are the first stage's.
        ("rows", ROW_LIST),
    ],
    align=True,
)

_PLAN = [("length", "i8"), ("plan", "u1", (MAX_PLAN,))]
# A decision whose siblings are played out once the game has come round to its player again.
_FORK = np.dtype(
    [
        ("game", GAME),
        ("first", "i8"),  # Of its samples.
        ("count", "i8"),
        ("number", "i8"),  # Of the decision in its game.
        ("siblings", [("centre", "i8"), ("room", "i8"), *_PLAN], (MAX_SIBLINGS,)),
    ],
    align=True,
)
_DECISION = np.dtype(
    [("number", "i8"), ("hand", "i8"), ("has_choice", "i8"), ("centre", "i8"), *_PLAN], align=True
)

SHARD = np.dtype(
    [
        ("seed", "i8"),
        ("count", "i8"),  # Of samples.
        ("planner", "i8"),  # The addresses of the game's planner,
        ("twin", "i8"),  # and of one like it for the siblings.
        ("has_stages", "i8"),  # Whether the network is of expert's kind.
        ("opponent", OPPONENT),
        ("rollout", GAME),
        ("has_reacted", "i8"),  # In the last rollout: see `_play_out`.
        ("forks", _FORK, (MAX_PLAYERS,)),
        ("log", _DECISION, (_LOG_LENGTH,)),  # The game's latest decisions.
    ],
    align=True,
)
_planner_at = record_reader(PLANNER)


@kernel
def play_for_samples(game: Record, deals: Array, samples: Array, shard: Record) -> None:
    """Play the numbered deals, and add to ``samples`` until they are full."""
    view, planner = game["view"], _planner_at(shard["planner"])
    for deal_number in deals:
        deal(game, shard["seed"], deal_number)
        planner["random"], number = deal_number, 0
        learner, opponent = deal_number % view["rules"]["players"], shard["opponent"]
        opponent["seed"] = agent_seed(shard["seed"], deal_number, 0)
        play_until_seat(game, learner, opponent)
        while game["ending"] == IN_PLAY and shard["count"] + MAX_SIBLINGS <= len(samples):
            decision, fork = shard["log"][number % _LOG_LENGTH], shard["forks"][view["seat"]]
            decision["length"] = copy_plan(planner, decision, call_at(planner["policy"], view, planner))
            decision["number"], decision["hand"] = number, view["hand"]
            decision["centre"] = _centre_of(planner)
            decision["has_choice"] = search_at(planner["memory"])["tree"]["count"] > 1
            _settle(fork, best_value(planner), samples, shard)
            fork["first"], fork["number"] = shard["count"], number
            _open(game, shard, fork, samples)
            shard["count"] += fork["count"]
            follow_plan(game, planner, copy_plan(decision, planner, decision["length"]))
            play_until_seat(game, learner, opponent)
            number += 1
        for seat in range(view["rules"]["players"]):
            if game["ending"] != IN_PLAY:
                _settle(shard["forks"][seat], value_at_end(game, seat), samples, shard)
            shard["forks"][seat]["count"] = 0


@helper
def _centre_of(planner: Record) -> int:
    search = search_at(planner["memory"])
    return centre_after(search, search["best"])


@helper
def _place_of(fork: Record, centre: int) -> int:
    place = 0
    while place < fork["count"] and fork["siblings"][place]["centre"] != centre:
        place += 1
    return place


@helper
def _open(game: Record, shard: Record, fork: Record, samples: Array) -> None:
    """The siblings are the plan that is played, a finalist for each other centre, and then any finalists."""
    planner = _planner_at(shard["planner"])
    final = final_at(planner["memory"])
    copy_record(fork["game"], game)
    swap_evaluations(final)
    for turn in range(3):
        start = random_below(planner, final["count"]) if turn == 2 else 0
        for offset in range(final["count"]):
            claim = final["claims"][(start + offset) % final["count"]]
            if turn == 0:
                is_wanted = claim["number"] == final["search"]["best"]
            elif turn == 1:
                is_wanted = fork["count"] < MAX_SIBLINGS and _place_of(fork, claim["centre"]) == fork["count"]
            else:
                is_wanted = fork["count"] < _USUAL_SIBLINGS
            if is_wanted and claim["number"] >= 0:
                _add_sibling(shard, claim, fork, samples[fork["first"] + fork["count"]])
                claim["number"] = -1
    swap_evaluations(final)


@helper
def _add_sibling(shard: Record, claim: Record, fork: Record, sample: Record) -> None:
    view, planner = fork["game"]["view"], _planner_at(shard["planner"])
    search, sibling = search_at(planner["memory"]), fork["siblings"][fork["count"]]
    candidate = search["candidates"][claim["number"]]
    look_from(view, search, int(np.int64(candidate["node"])))
    if is_discard(candidate["last_move"]):
        make_discard(search["afterstate"], int(np.int64(candidate["last_move"])))
    if shard["has_stages"]:
        _note_rows_of_stages(view, search, sample)
    else:
        _note_rows(view, search["afterstate"], sample)
    sibling["room"] = room_value(view, search["afterstate"])
    sample["lead"], sample["siblings"] = search["afterstate"]["lead"], 0
    sample["centre"], sibling["centre"] = _place_of(fork, claim["centre"]), claim["centre"]
    sibling["length"] = copy_plan(planner, sibling, write_candidate(view, planner, claim["number"]))
    fork["count"] += 1


@helper
def _note_rows(view: Record, afterstate: Record, sample: Record) -> None:
    list_rows(view, afterstate, sample["rows"])
    sample["first_stage_rows"], sample["family"] = sample["rows"]["count"], 0


@helper
def _note_rows_of_stages(view: Record, search: Record, sample: Record) -> None:
    evaluate(view, search)  # For the rows that it lists.
    network, count = network_at(search["afterstate"]["memory"]), 0
    for is_first_stage in (True, False):
        sample["first_stage_rows"] = count
        for rows in (network["view_rows"], network["plan_rows"]):
            for row in rows["numbers"][: rows["count"]]:
                sample["rows"]["numbers"][count] = row
                count += (row < FIRST_STAGE_ROWS) == is_first_stage
    sample["rows"]["count"], sample["family"] = count, network["family"]


@helper
def _settle(fork: Record, played_value: int, samples: Array, shard: Record) -> None:
    """Give the siblings their targets. That of the first comes from the game itself."""
    for place in range(fork["count"]):
        sample = samples[fork["first"] + place]
        value = _outcome(fork, place, shard) if place else float(played_value)
        value -= fork["siblings"][place]["room"]  # The search adds that to what the network says.
        sample["target"], sample["siblings"] = value / CARD - sample["lead"], 0 if place else fork["count"]
    fork["count"] = 0


@helper
def _outcome(fork: Record, place: int, shard: Record) -> float:
    value = _play_out(fork, place, True, shard)
    if not shard["has_reacted"]:
        return float(value)
    return _REACTIONS_SHARE * value + (1 - _REACTIONS_SHARE) * _play_out(fork, place, False, shard)


@subroutine
def _play_out(fork: Record, place: int, may_react: bool, shard: Record) -> int:
    """The value of the next plan after a sibling.

    While the others find the centre as in the game, they repeat their moves. Only the player who sits before
    the changed piles heeds them. It ``may_react``, by leaving another centre.
    """
    rollout, twin, sibling = shard["rollout"], _planner_at(shard["twin"]), fork["siblings"][place]
    copy_record(rollout, fork["game"])
    view, seat, number = rollout["view"], fork["game"]["view"]["seat"], fork["number"]
    # A fixed opponent may heed anything, so it is always asked.
    is_like_game = sibling["centre"] == fork["siblings"][0]["centre"] and not is_present(shard["opponent"])
    shard["has_reacted"] = False
    length = copy_plan(sibling, twin, sibling["length"])
    while True:
        follow_plan(rollout, twin, length)
        play_until_seat(rollout, seat, shard["opponent"])
        if rollout["ending"] != IN_PLAY:
            return value_at_end(rollout, seat)
        number += 1
        known = shard["log"][number % _LOG_LENGTH]
        is_like_game &= view["seat"] != seat and known["number"] == number and known["hand"] == view["hand"]
        if not is_like_game or (may_react and known["has_choice"] and seat_after(view, view["seat"]) == seat):
            length = call_at(twin["policy"], view, twin)
            if view["seat"] == seat:
                return best_value(twin)
            if is_like_game and _centre_of(twin) != known["centre"]:
                is_like_game, shard["has_reacted"] = False, True
        if is_like_game:
            length = copy_plan(known, twin, known["length"])
