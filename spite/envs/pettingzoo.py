"""The game as a PettingZoo AEC environment. ``player_k`` sits in seat k, and a step is one move."""

from typing import Any, ClassVar

import numpy as np

from spite.engine.encoding import action_number, mask_of, observation_of
from spite.engine.game import Game
from spite.engine.moves import MOVES
from spite.engine.rules import Rules, RulesLike
from spite.envs.observing import rewards_of, seen_by, upper_bounds
from spite.envs.seeding import dealing_seed
from spite.support.errors import missing_extra
from spite.support.values import choice

try:
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(missing_extra(__name__, "pettingzoo"), name=error.name) from None

__all__ = ["env", "raw_env"]


def env(rules: RulesLike = "classic", *, render_mode: str | None = None) -> AECEnv:
    """The environment, wrapped so that using it before ``reset`` is a clear error."""
    return OrderEnforcingWrapper(raw_env(rules, render_mode=render_mode))


class raw_env(AECEnv):
    """The environment without wrappers, under the name that PettingZoo gives these."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "spite_and_malice_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: RulesLike = "classic", *, render_mode: str | None = None) -> None:
        super().__init__()
        self.rules = Rules.load(rules)
        self.render_mode = render_mode and choice("render_mode", render_mode, self.metadata["render_modes"])
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.action_spaces = {agent: spaces.Discrete(MOVES) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space(self.rules) for agent in self.possible_agents}
        self._is_seeded = False

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the first deal of ``seed``, or else the next deal of the last seed, if there was one."""
        if seed is not None or not self._is_seeded:
            self._seed, self._next_deal, self._is_seeded = dealing_seed(seed), 0, seed is not None
        self.game = Game(self.rules, seed=self._seed, deal=self._next_deal)
        self._next_deal += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seat = self.possible_agents.index(agent)
        view = seen_by(self.game, seat)
        mask = mask_of(view) if seat == self.game.to_move else np.zeros(MOVES)
        return {"observation": observation_of(view), "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        """An illegal action raises IllegalMove and changes nothing."""
        if self.game.over:
            self._was_dead_step(action)
            return
        self.game.play_number(action_number(action))
        self._follow_game()

    def render(self) -> str | None:
        if self.render_mode == "ansi":
            return str(self.game)
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        else:
            logger.warn("render() needs a render_mode: 'ansi' or 'human'")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _follow_game(self) -> None:
        if (seat := self.game.to_move) is not None:
            self.agent_selection = self.possible_agents[seat]
        elif result := self.game.result:
            self.rewards = dict(zip(self.agents, rewards_of(self.game), strict=True))
            self._accumulate_rewards()
            # The turn limit has a winner like any other ending, so nothing is ever truncated.
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, score, left in zip(self.agents, result.scores, result.left, strict=True):
                self.infos[agent] = {"ending": result.ending, "score": score, "left": left}
        if self.render_mode == "human":
            self.render()


def _observation_space(rules: Rules) -> spaces.Space:
    return spaces.Dict(
        observation=spaces.Box(0, upper_bounds(rules), dtype=np.uint8),
        action_mask=spaces.Box(0, 1, (MOVES,), np.int8),
    )
