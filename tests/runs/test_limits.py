"""Every reader of TOML and JSON refuses what is empty or past a limit."""

import json
from pathlib import Path

import pytest

import spite
from spite import InputError
from spite.support.files import read_json, read_toml, writing_into

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.mark.parametrize("read", [spite.Rules.load, spite.load_agent, spite.run_experiment])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\N{BYTE ORDER MARK} \r\n", "is empty"),
        ("a." * 20_000 + "b = 1", "line 1: .*16 dotted parts"),
        ('x = """\n"""\n[' + '"a" . ' * 2000 + "b]", "line 3: .*16 dotted parts"),
        ("a = " + "{ a = [" * 17 + "]}" * 17, "32 deep"),
        *((f"seed = {base}{'1' * 5000}", "400 digits") for base in ("", "0x", "0o", "0b")),
        ("a = " + "[" * 500_000, "32 deep"),
    ],
    ids=lambda value: value[:12],
)
def test_toml(read, text, message):
    Path("x.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"x.toml: {'' if 'line' in message else '.*'}{message}"):
        read("x.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [("[" * 33 + "]" * 33, "32 deep"), ("[" * 500_000, "32 deep"), ("9" * 401, "400 digits")],
    ids=len,
)
def test_json(text, message):
    Path("x.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_json(Path("x.json"))


def test_strings_and_comments_are_free_of_the_limits():
    text = '"Go on. [{' * 500 + "9" * 500
    Path("x.toml").write_text(
        f"a = '{text}' # {text}\nb = '''\n{text}'''\nc = {json.dumps(text)}\nd = [{'0.5,' * 99}]"
    )
    assert read_toml(Path("x.toml")) == {"a": text, "b": text, "c": text, "d": [0.5] * 99}


def test_a_huge_number_is_refused_briefly():
    with pytest.raises(InputError, match=r"^seed = about 1e6021 is too large"):
        spite.run_tournament(["greedy", "random"], seed=16**5000)


def test_a_format_may_be_written_as_a_decimal():
    assert spite.Rules.load({"format": 1.0, "payoff": 5}).payoff == 5
    with pytest.raises(InputError, match=r"not 1\.5"):
        spite.Rules.load({"format": 1.5})


@pytest.mark.parametrize(
    ("count", "message"), [(20_001, "20,000 positions"), (5_000_001, "10,000,000 values")]
)
def test_positions_are_counted_before_they_are_built(count, message):
    Path("x.json").write_text("[" + "{}," * (count - 1) + "{}]")
    with pytest.raises(InputError, match=f"x.json: .*the limit of {message}"):
        spite.run_tournament(["greedy", "random"], positions="x.json")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_bad_input():
    with pytest.raises(spite.SpiteError, match="No space left") as caught, writing_into(Path("out")):
        Path("/dev/full").write_text("x")
    assert not isinstance(caught.value, InputError)
