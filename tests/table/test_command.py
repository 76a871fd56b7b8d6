import signal
import socket
import sys

import pytest
from table.sitting import Person, spite_play

import spite
from spite.cli import levels, main
from spite.table import serve as _serve


@pytest.fixture
def refusal(monkeypatch, capsys, tmp_path):
    def run(*arguments):
        common = ["spite", "play", "--no-browser", "--data", str(tmp_path), "--port", "0"]
        monkeypatch.setattr(sys, "argv", [*common, *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        assert stopped.value.code == 2
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


def test_a_port_in_use_is_named(refusal):
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        assert f"port {port} is already in use" in refusal("--port", str(port))


def test_the_table_listens_on_the_loopback_address_only():
    with _serve.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_bad_input_gets_one_line(refusal, tmp_path):
    (tmp_path / "file").touch()
    assert "did you mean 'greedy'" in refusal("gredy")
    assert "port = 70000 is too large" in refusal("--port", "70000")
    assert "largest payoff that fits" in refusal("--payoff", "99")
    assert "is a file, not a folder" in refusal("--data", str(tmp_path / "file"))
    assert "nowhere" in refusal("--review", str(tmp_path / "nowhere"))


def test_without_the_extra_the_error_names_it(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "'table' extra" in refusal()


def test_the_command_and_the_library_share_a_default_port():
    assert levels.DEFAULT_PORT == _serve.DEFAULT_PORT == spite.serve_table.__kwdefaults__["port"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_the_levels_and_the_strongest_agents_hints_until_interrupted(tmp_path):
    with spite_play(tmp_path) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        ada = Person(url)
        number = ada.ask("daily", {"player": "Ada"})["id"]
        game = ada.play(number, until=lambda game: game["legal"] and game["scene"]["at"] > 0)[-1]
        hint = ada.ask(f"games/{number}/hint", {"at": game["scene"]["at"]})
        assert game["names"][1] == "medium" and hint["reason"]
        assert hint["plan"][0]["move"] in game["legal"]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
