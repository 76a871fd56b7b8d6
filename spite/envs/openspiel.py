"""The game for OpenSpiel. Importing this module registers ``python_spite_and_malice``.

A game opens with four chance nodes, which choose the bytes of its seed. The seed decides the deal and all
later shuffles, so a history repeats its game, and OpenSpiel can serialize it.

An observation is the player's view. An information state adds all that they have seen before: the moves,
the pay-off cards that were turned up, and their own hand whenever it could have changed unforeseen.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from spite.engine.board import FACES, board_text
from spite.engine.encoding import observation_of, observation_size
from spite.engine.game import Game
from spite.engine.legal import list_legal
from spite.engine.loading import unseen_cards
from spite.engine.moves import FROM_PAYOFF, MOVES, NOTATION, source_of
from spite.engine.play import FORESEEN
from spite.engine.position import hand_of
from spite.engine.rules import FIELDS, MAX_PLAYERS, PRESETS, Rules, RulesLike, preset_name
from spite.engine.sampling import sample_world
from spite.engine.scoring import as_word
from spite.engine.state import new_game
from spite.envs.observing import rewards_of, seen_by
from spite.envs.seeding import dealing_seed
from spite.support.errors import InputError, missing_extra
from spite.support.values import whole_number

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(missing_extra(__name__, "openspiel"), name=error.name) from None

__all__ = ["state_from_view"]

_SEED_BYTES, _BYTE = 4, 256
_SAMPLER_BITS = 53
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)

# OpenSpiel fills in every default, so these stand for "as the preset or file has it".
_UNCHANGED = {name: "" if each.choices else -1 for name, each in FIELDS.items()}

_SWITCHES = [name for name, each in FIELDS.items() if each.type is bool]  # As 0 or 1.
_GAME_TYPE = pyspiel.GameType(
    short_name="python_spite_and_malice",
    long_name="Python Spite and Malice",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"rules": "classic", **_UNCHANGED},
)


class _SpielGame(pyspiel.Game):
    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        params = dict(params or {})
        changes = {
            name: params[name] for name, unset in _UNCHANGED.items() if params.get(name, unset) != unset
        }
        changes |= {
            name: bool(whole_number(name, changes[name], 0, 1)) for name in _SWITCHES if name in changes
        }
        self.rules = rules = Rules.load(params.get("rules", "classic"), **changes)
        if preset_name(params.get("rules", "classic")) not in PRESETS:
            # OpenSpiel stores a game as its parameters, unquoted. The file may be gone, or have a comma.
            params = _spelt_out(rules)
        info = pyspiel.GameInfo(
            num_distinct_actions=MOVES,
            max_chance_outcomes=_BYTE,
            num_players=rules.players,
            min_utility=-1.0 / (rules.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=rules.max_turns * rules.deck_size,
        )
        super().__init__(_GAME_TYPE, info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling would leave out `rules`.
        return _SpielGame, (self.get_parameters(),)

    def new_initial_state(self) -> "_SpielState":
        return _SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return _SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise InputError(f"the observer takes no parameters, not {params}")
        if iig_obs_type is None:
            return _Observer(self.rules.players, recall=False)
        if not iig_obs_type.public_info or iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise InputError("an observer sees the public cards and one player's hand, no more and no less")
        return _Observer(self.rules.players, recall=iig_obs_type.perfect_recall)


class _SpielState(pyspiel.State):
    """``game`` is the engine's Game, or None until the seed is chosen."""

    def __init__(self, spiel_game: _SpielGame) -> None:
        super().__init__(spiel_game)
        self.game: Any = None
        self._player = _CHANCE
        self._seed = b""
        self.seen = ""  # By everyone.
        self.held = [""] * spiel_game.num_players()  # The hands that each seat has had.

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == _TERMINAL

    def returns(self) -> list[float]:
        return rewards_of(self.game) if self.is_terminal() else [0.0] * len(self.held)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(byte, 1 / _BYTE) for byte in range(_BYTE)]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_SpielState":
        """A state that ``player`` cannot tell from this one, with the hidden cards dealt at random."""
        state = self.get_game().new_initial_state()
        if self.game is not None:
            state.enter(_resampled(self.game, player, int(sampler() * 2**_SAMPLER_BITS)))
            # The others' memories start from their new hands: the old ones would give the truth away.
            state.seen, state.held[player] = self.seen, self.held[player]
        return state

    def _legal_actions(self, player: int) -> list[int]:
        moves = np.empty(MOVES, np.uint8)
        return moves[: list_legal(self.game.record["view"], moves)].tolist()

    def _apply_action(self, action: int) -> None:
        if self.game is None:
            self._seed += bytes([action])
            if len(self._seed) == _SEED_BYTES:
                self.enter(Game(self.get_game().rules, seed=dealing_seed(int.from_bytes(self._seed))))
            return
        mover, status = self._player, self.game.play_number(action)
        self.seen += f" {NOTATION[action]}"
        if source_of(action) == FROM_PAYOFF:
            self.seen += f"({FACES[self.game.record['view']['payoff_tops'][mover]]})"
        if status != FORESEEN:
            self._find_mover()
            if not self.is_terminal():
                self.held[self._player] += _hand_text(self.game, self._player)

    def _action_to_string(self, player: int, action: int) -> str:
        return f"seed byte {action}" if player == _CHANCE else NOTATION[action]

    def enter(self, game: Game) -> None:
        self.game = game
        self._find_mover()
        seats, tops = range(game.rules.players), game.record["view"]["payoff_tops"]
        self.seen = f"seat {self._player} ({' '.join(FACES[tops[seat]] for seat in seats)})"
        self.held = [_hand_text(game, seat) for seat in seats]

    def _find_mover(self) -> None:
        seat = self.game.to_move
        self._player = _TERMINAL if seat is None else seat

    def __str__(self) -> str:
        return f"Choosing the seed: {self._seed.hex()}" if self.game is None else str(self.game)


class _Observer:
    """OpenSpiel's PyObserver. An information state has no bound on its length, and so no tensor."""

    def __init__(self, players: int, *, recall: bool) -> None:
        self._recall = recall
        self.tensor = None if recall else np.zeros(observation_size(players), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor}

    def set_from(self, state: _SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state.game is None else observation_of(seen_by(state.game, player))

    def string_from(self, state: _SpielState, player: int) -> str:
        if state.game is None:
            return f"Seat {player} waits for the deal"
        if self._recall:
            return f"Seat {player}\nSeen: {state.seen}\nHeld:{state.held[player]}"
        return f"{state.game.headline()}\n\n{board_text(state.game.view(player))}"


def _hand_text(game: Game, seat: int) -> str:
    return f" [{' '.join(FACES[card] for card in hand_of(game.record, seat))}]"


def _resampled(game: Game, seat: int, seed: int) -> Game:
    truth, seen, world = game.record, seen_by(game, seat), new_game(game.rules)
    sample_world(seen, unseen_cards(seen), world, seed)
    world["hands"][seat] = seen["hand"]
    mover = truth["view"]["seat"]
    world["view"]["seat"], world["view"]["hand"] = mover, world["hands"][mover]
    for public in ("first", "turn", "played", "passes", "ending", "winner"):
        world[public] = truth[public]
    return Game.from_record(game.rules, world)


@lru_cache(maxsize=16)
def _spiel_game(rules: Rules) -> _SpielGame:
    return _SpielGame(_spelt_out(rules))


def _spelt_out(rules: Rules) -> dict[str, Any]:
    fields = {name: as_word(value) for name, value in rules.to_dict().items()}
    return fields | {"rules": "classic"} | {name: int(getattr(rules, name)) for name in _SWITCHES}


def state_from_view(view: Mapping[str, Any], rules: RulesLike | None = None, *, seed: int = 0) -> Any:
    """An OpenSpiel state that the mover's view could have come from, for a bot to search from."""
    game = Game.sample(view, rules, seed=seed)
    state = _spiel_game(game.rules).new_initial_state()
    state.enter(game)
    state.seen = str(game.view() | {"hand": None})  # With no history, the table is all that was seen.
    return state


pyspiel.register_game(_GAME_TYPE, _SpielGame)
