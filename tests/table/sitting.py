"""A real table on a free port, and a person who plays at it over HTTP."""

import re
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx

from spite import Game, Rules, load_agent
from spite.saved_games.saved import NewGame
from spite.saved_games.store import Store, store_path
from spite.table.app import build_app, serving
from spite.table.opponents import opponent
from spite.table.review import Reviews
from spite.table.serve import listen
from spite.table.table import Table

SHORT = Rules(payoff=2)
# The pay-off card can be reached, but then the opponent's last one goes on top of it.
COSTLY_RUN = {"hand": [4, 5, 9, 9, 12], "payoff": 6, "centre": [3], "others": [{"payoff": [7]}]}


def eager(legal):
    """The first play to the centre, or else the last discard."""
    return next((move for move in legal if "-C" in move), legal[-1])


OWN_GREEDY = load_agent(lambda view, legal: eager(legal)).named("greedy")


def save_game(data, position=None, *, against="greedy", player="Ada", seed=1):
    """Put a game in a data folder: a short seeded deal, or one that starts at ``position``."""
    rules = Rules.load(position["rules"]) if position else SHORT
    game = Game.from_position(position) if position else Game(rules, seed=seed)
    agent = load_agent(against)
    fields = {"identity": agent.identity(), "target": None, "daily": None}
    setup = NewGame(player=player, opponent=agent.name, rules=rules, seed=seed, **fields)
    return Store(store_path(data)).add(setup, game.position())


def steps_of(data, number):
    store = Store(store_path(data))
    return store.steps(store.game(number))


def games_in(data):
    return Store(store_path(data)).games()


class Person:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=300)

    def send(self, path, body=None):
        """The response, once no agent is still at work on it."""
        while True:
            response = self.http.request("GET" if body is None else "POST", f"api/{path}", json=body)
            if response.status_code != 202:
                return response

    def ask(self, path, body=None):
        response = self.send(path, body)
        assert response.status_code == 200, response.text
        return response.json()

    def lobby(self, player="Ada"):
        return self.ask(f"lobby?player={player}")

    def deal(self, player="Ada"):
        key = self.ask("lobby")["opponents"][0]["key"]
        return self.ask("games", {"player": player, "opponent": key})["id"]

    def step(self, game):
        """The game after one more move, whoever's it is."""
        at = {"at": game["scene"]["at"]}
        if game["legal"]:
            return self.ask(f"games/{game['id']}/moves", at | {"move": eager(game["legal"])})
        return self.ask(f"games/{game['id']}/reply", at)

    def play(self, number, until=lambda game: False):
        """Each state of a game, from now to its end."""
        states = [self.ask(f"games/{number}")]
        while not states[-1]["result"] and not until(states[-1]):
            states.append(self.step(states[-1]))
        return states


@contextmanager
def sitting(data, *opponents, review=None):
    """A table in this process. To be quick, the daily opponent is `greedy` on short piles."""
    short = opponent("greedy", SHORT)
    table = Table(Store(store_path(data)), opponents or [short], short)
    with listen(0) as listener, closing(table), serving(build_app(table, Reviews(table, review)), listener):
        person = Person(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        with closing(person.http):
            yield person


@contextmanager
def spite_play(data, *arguments, port=0):
    """The real command. It yields the process and its address, and kills it afterwards."""
    command = [sys.executable, "-m", "spite", "play", "--no-browser", "--data", data, "--port", port]
    with subprocess.Popen([*map(str, command), *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (url := re.search(r"http://\S+", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield process, url[0]
        finally:
            process.kill()
