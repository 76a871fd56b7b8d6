import codecs
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from spite import InputError, Rules

CLASSIC = {
    "players": 2,
    "copies": 8,
    "wilds": 8,
    "payoff": 20,
    "hand": 5,
    "discard_piles": 4,
    "centre_stacks": 3,
    "wild_starts": False,
    "recycle": "shuffle",
    "stock_out": "fewest",
    "first": "high_card",
    "scoring": "classic",
    "max_turns": 2000,
    "refill": "turn_start",
    "discard_on": "any",
    "wild_discards": True,
    "must_play": "none",
    "payoff_pack": False,
}


def test_the_presets():
    assert Rules().to_dict() == Rules.load("classic").to_dict() == CLASSIC
    assert Rules.load("traditional").to_dict() == CLASSIC | {"wild_starts": True, "recycle": "bottom"}
    assert Rules.load("Skip-Bo").to_dict() == CLASSIC | {
        "copies": 12,
        "wilds": 18,
        "payoff": 30,
        "centre_stacks": 4,
        "wild_starts": True,
        "recycle": "when_empty",
        "stock_out": "play_on",
        "first": "seat_0",
        "scoring": "skipbo",
    }


@pytest.mark.parametrize(
    ("players", "copies", "payoff"), [(2, 8, 30), (3, 12, 30), (4, 16, 30), (5, 16, 20), (6, 16, 20)]
)
def test_a_preset_is_resolved_for_the_number_of_players(players, copies, payoff):
    traditional = Rules.load("traditional", players=players)
    assert (traditional.copies, traditional.wilds) == (copies, copies)
    assert Rules.load({"preset": "skipbo", "players": players}).payoff == payoff


def test_a_field_changes_only_itself():
    rules = Rules.load("traditional", players=3, copies=10, payoff=None)
    assert (rules.copies, rules.wilds, rules.payoff) == (10, 12, 20)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"payoff": 48}, "the largest payoff that fits is 47"),
        ({"payoff": 0}, "the smallest that works is 1"),
        ({"players": 7}, "the largest that works is 6"),
        ({"players": 5}, "the largest payoff that fits is 15"),
        ({"hand": 16}, "the largest that works is 15"),
        ({"centre_stacks": 5}, "the largest that works is 4"),
        ({"copies": 21}, "over the limit of 255; the nearest that works is copies = 20 or wilds = 3"),
        ({"copies": 1, "wilds": 0, "hand": 6}, "even payoff = 1 needs copies = 2"),
        ({"payoff": 2.5}, "payoff must be a whole number"),
        ({"payoff": True}, "payoff must be a whole number"),
        ({"wild_starts": "maybe"}, "true or false"),
        ({"recycle": "botom"}, "did you mean 'bottom'"),
        ({"center_stacks": 2}, "did you mean 'centre_stacks'"),
    ],
)
def test_impossible_rules_are_refused_with_the_nearest_that_work(changes, message):
    with pytest.raises(InputError, match=message):
        Rules.load("classic", **changes)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(2, 6), st.integers(1, 20), st.integers(0, 15), st.integers(1, 15))
def test_the_suggested_payoff_is_the_largest_that_works(players, copies, wilds, hand):
    fields = {"players": players, "copies": copies, "wilds": wilds, "hand": hand}
    with pytest.raises(InputError) as refusal:
        Rules(payoff=200, **fields)
    suggested = re.search(r"fits is (\d+)", str(refusal.value))
    assume(suggested)
    largest = Rules(payoff=int(suggested[1]), **fields).payoff
    with pytest.raises(InputError):
        Rules(payoff=largest + 1, **fields)


TEXT = '# Règles\npreset = "skipbo"\nplayers = 5\nwild_starts = false\nstock_out = "draw"\n'


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        b'format = 1\nPreset="Skip-Bo"\nPLAYERS = "5"\nwild-starts = "No"\n"stock out" = " Draw"',
    ],
    ids=["plain", "bom", "utf-16", "utf-16-bare", "utf-16-be", "crlf", "cr", "loosely-typed"],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "house.toml").write_bytes(saved)
    expected = Rules.load("skipbo", players=5, wild_starts=False, stock_out="draw")
    assert Rules.load(tmp_path / "house.toml") == expected


def test_changes_go_on_top_of_a_file_before_its_preset_is_resolved(tmp_path):
    (tmp_path / "house.toml").write_text('preset = "traditional"\npayoff = 10\nhand = 4')
    rules = Rules.load(str(tmp_path / "house.toml"), players=4, payoff=12)
    assert (rules.copies, rules.payoff, rules.hand) == (16, 12, 4)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"payof = 13", "did you mean 'payoff'"),
        (b'preset = "skipo"', "did you mean 'skipbo'"),
        (b"hand = 5\nrecycle = bottom\n", "line 2.*recycle = bottom"),
        (b"hand = 5\nHand = 6", "given twice"),
        (b"[rules]\nhand = 5", "unknown rule 'rules'"),
        (b"format = 2", "newer than this release"),
        (b"hand = 5\n\xff\xfa", "line 2 is not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault_in_one_line(tmp_path, saved, message):
    (tmp_path / "house.toml").write_bytes(saved)
    with pytest.raises(InputError, match=f"house.toml: .*{message}") as refusal:
        Rules.load(tmp_path / "house.toml")
    assert "\n" not in str(refusal.value)


def test_a_misspelt_preset_or_path_gets_the_nearest(tmp_path):
    (tmp_path / "house.toml").touch()
    with pytest.raises(InputError, match="did you mean 'classic'"):
        Rules.load("clasic")
    with pytest.raises(InputError, match=r"did you mean .*house\.toml"):
        Rules.load(tmp_path / "huose.toml")
    with pytest.raises(InputError, match="cannot be read"):
        Rules.load(tmp_path)
