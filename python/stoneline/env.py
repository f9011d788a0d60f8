"""A PettingZoo environment for either game. `stoneline.learn` defines its planes and actions."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from .errors import InvalidRequestError
from .game import Game
from .learn import Bits, observe

Seen = dict[str, Bits]


class GameEnv(AECEnv[str, Seen, int]):  # type: ignore[misc]
    """`player_0` is black or red, and `player_1` white. A win gives 1 and a loss -1, also a loss by a foul."""

    metadata = {  # noqa: RUF012
        "name": "stoneline_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
        "render_fps": 2,
    }

    def __init__(self, position: str = "", *, render_mode: str | None = None, **setup: Any) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in ("ansi", "human"):
            raise InvalidRequestError('the render mode must be "ansi" or "human"')
        self.render_mode = render_mode
        self._start = Game(position, **setup)
        self.game = self._start.copy()
        self.possible_agents = ["player_0", "player_1"]
        planes, mask = observe(self.game)

        def seen() -> spaces.Dict:
            boxes = {"observation": planes, "action_mask": mask}
            return spaces.Dict(
                {name: spaces.Box(0, 1, array.shape, np.int8) for name, array in boxes.items()}
            )

        self.observation_spaces = {agent: seen() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(mask.size) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _agent(self, side: str) -> str:
        return self.possible_agents[self.game.sides.index(side)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = self._start.copy()
        self.agents = list(self.possible_agents)
        self.agent_selection = self._agent(self.game.to_move)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Seen:
        """The planes are always those of the side to move. The other side's mask is empty."""
        planes, mask = observe(self.game)
        is_due = agent == self._agent(self.game.to_move)
        return {"observation": planes, "action_mask": mask if is_due else np.zeros_like(mask)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or action is None:
            self._was_dead_step(action)
            return
        self.game.play(self.game.move_of(action))
        self.agent_selection = self._agent(self.game.to_move)
        if result := self.game.result:
            self.terminations = dict.fromkeys(self.agents, True)
            if result.winner:
                self.rewards = {
                    agent: 1.0 if agent == self._agent(result.winner) else -1.0 for agent in self.agents
                }
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass


def env(position: str = "", *, render_mode: str | None = None, **setup: Any) -> AECEnv[str, Seen, int]:
    """An environment whose games start as `Game(position, **setup)` does, as in `env(rule="dosa", size=6)`."""
    return OrderEnforcingWrapper(GameEnv(position, render_mode=render_mode, **setup))
