"""The bot's side of the protocol: any agent, played over lines of JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from spite.agents.base import Agent, Fault
from spite.agents.bots.command import PROTOCOL
from spite.engine.game import Game, Result
from spite.engine.rules import FIELDS, Rules
from spite.support.errors import IllegalMove, InputError, located
from spite.support.fields import plain_name
from spite.support.values import seed_number, whole_number

_VIEW_FIELDS = ("seat", "hand", "centre", "stock_size", "set_aside", "players")
_PLAYER_FIELDS = ("hand_size", "payoff_size", "payoff_top", "discards")


def answers(agent: Agent, lines: Iterable[str | bytes]) -> Iterator[str]:
    """The line that answers each ``move`` message among ``lines``."""
    with closing(_Session(agent)) as session:
        for number, line in enumerate(lines, 1):
            if line.strip():
                with located(f"line {number}"):
                    move = session.handle(_message(line))
                if move is not None:
                    yield json.dumps({"move": move})


def _message(line: str | bytes) -> dict[str, Any]:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(message, dict):
        raise InputError(f"expected a JSON object, not {message!r:.60}")
    return message


def _only(data: Any, known: Iterable[str]) -> Any:
    """``data`` without the fields that a later protocol may have added."""
    return {name: data[name] for name in known if name in data} if isinstance(data, Mapping) else data


class _Session:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._params = agent, agent.params
        self._player = agent.new_player()
        self._rules: Rules | None = None

    def close(self) -> None:
        self._player.close()

    def handle(self, message: dict[str, Any]) -> str | None:
        kind = message.get("type")
        if kind == "start":
            self._start(message)
        elif kind == "move":
            return self._move(message)
        elif kind == "end" and self._rules is not None:
            # The protocol does not tell a bot the pay-off cards left or the number of turns.
            scores = message.get("scores")
            scores = tuple(scores) if isinstance(scores, list) else ()
            self._player.end(Result(message.get("winner", -1), message.get("ending", ""), scores, (), 0))
        return None

    def _start(self, message: dict[str, Any]) -> Rules:
        if whole_number("protocol", message.get("protocol", PROTOCOL), 1) > PROTOCOL:
            raise InputError(f"protocol {message['protocol']} is newer than this release speaks ({PROTOCOL})")
        given = message.get("rules", {})
        if not isinstance(given, Mapping):
            raise InputError(f"rules must be an object, not {given!r:.60}")
        self._rules = rules = Rules.load(_only(given, FIELDS))
        seat = whole_number("seat", message.get("seat", 0), 0, rules.players - 1)
        self._take_params(message.get("params", {}))
        self._player.start(rules, seat, seed_number(message.get("seed", 0)))
        return rules

    def _take_params(self, given: object) -> None:
        """Play this game with those of the ``given`` values that the agent declares."""
        if not isinstance(given, Mapping):
            raise InputError(f"params must be an object, not {given!r:.60}")
        if not self._agent.takes_any_params:
            declared = set(map(plain_name, self._agent.params))
            given = {name: value for name, value in given.items() if plain_name(name) in declared}
        agent = self._agent.with_params(**given)
        if agent.params != self._params:
            earlier, self._player, self._params = self._player, agent.new_player(), agent.params
            earlier.close()

    def _move(self, message: dict[str, Any]) -> str:
        rules = self._rules or self._start({})
        view = _only(message.get("view"), _VIEW_FIELDS)
        if isinstance(view, dict) and isinstance(view.get("players"), list):
            view["players"] = [_only(player, _PLAYER_FIELDS) for player in view["players"]]
        with located("view"):
            world = Game.sample(view, rules, seed=0)
        history = message.get("history")
        try:
            return self._player.move_in(world, history if isinstance(history, list) else [])
        except IllegalMove as error:  # The agent's fault, and not the message's.
            raise Fault(str(error)) from None
