"""The table's saved games and its routes, through a real server."""

import re
import subprocess
import time
from contextlib import contextmanager
from http import HTTPStatus

import httpx
from released.observing import PATIENCE, SPITE, always, digest, keys_in, names, observer, signature_of

import spite

FINISHED, RESIGNED, UNFINISHED = 1, 2, 3  # The numbers of the saved games.
_TO_THE_END = 100_000


@contextmanager
def _table():
    options = ["--port=0", "--no-browser", "--data=table", "--review=tournament", "--payoff=7"]
    with subprocess.Popen([*SPITE, "play", *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                said += (line := server.stderr.readline())
                assert line, f"the table did not start:\n{said}"
            with httpx.Client(base_url=address[0], timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.kill()


def _ask(client, route, body=None):
    deadline = time.monotonic() + PATIENCE
    while True:
        answer = client.request("GET" if body is None else "POST", f"/api/{route}", json=body)
        if answer.status_code != HTTPStatus.ACCEPTED or time.monotonic() > deadline:
            assert answer.status_code == HTTPStatus.OK, f"{route}: {answer.status_code} {answer.text}"
            return answer.json()
        time.sleep(0.05)


def _play(client, game, moves):
    """Play on to the end, or to the person's first choice after so many moves."""
    shown = _ask(client, f"games/{game}")
    while not shown["result"] and not (shown["legal"] and shown["scene"]["at"] >= moves):
        at = {"at": shown["scene"]["at"]}
        if shown["legal"]:
            shown = _ask(client, f"games/{game}/moves", at | {"move": shown["legal"][0]})
        else:
            shown = _ask(client, f"games/{game}/reply", at)
    return shown


def write():
    with _table() as client:
        against_easy = {"player": "Zoë", "opponent": _ask(client, "lobby")["opponents"][0]["key"]}
        _play(client, _ask(client, "games", against_easy)["id"], _TO_THE_END)
        _play(client, _ask(client, "daily", {"player": "Second player"})["id"], 5)
        _ask(client, f"games/{RESIGNED}/resign", {})
        shown = _play(client, _ask(client, "games", against_easy)["id"], 3)
        assert not shown["result"], f"the game ended too soon, so record again: {shown}"


@observer(["table"])
def human_games_load(folder):
    games = spite.load_human_games(folder)
    return {"games": signature_of(games), "columns": names(games)}


@observer(["table"], slow=always)
def table_goes_on(_):
    with _table() as client:
        saved = {game: _ask(client, f"games/{game}") for game in (FINISHED, RESIGNED, UNFINISHED)}
        # The adviser may grow stronger and the daily deal changes, so only the keys of these count.
        answers = {
            "hint": _ask(client, f"games/{UNFINISHED}/hint", {"at": saved[UNFINISHED]["scene"]["at"]}),
            "advice": _ask(client, f"review/saved/{FINISHED}/advice/0"),
            "review of a run": _ask(client, "review/run/0"),
            "daily": (daily := _ask(client, "daily", {"player": "New"})),
            "resign": _ask(client, f"games/{daily['id']}/resign", {}),
            "lobby": (lobby := _ask(client, "lobby?player=New")),
            "new game": _ask(client, "games", {"player": "New", "opponent": lobby["opponents"][0]["key"]}),
        }
        scenes = _ask(client, f"review/saved/{FINISHED}")["scenes"]
        stale = {"at": 0, "move": "pass"}
        return {
            "saved games": saved,
            "opponents": {each["name"]: each["key"] for each in lobby["opponents"]},
            "review": digest([[scene["centre"], scene["stock_size"]] for scene in scenes]),
            "played to the end": _play(client, UNFINISHED, _TO_THE_END),
            "keys": {name: keys_in(answer) for name, answer in answers.items()},
            "statuses": {
                "the page": client.get("/").status_code,
                "no such game": client.get("/api/games/99").status_code,
                "a stale move": client.post(f"/api/games/{FINISHED}/moves", json=stale).status_code,
                "a missing field": client.post("/api/games", json={}).status_code,
            },
        }
