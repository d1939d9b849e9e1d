"""One game as a PettingZoo environment. This module needs the extra `env`."""

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from movegen.errors import InputError
from search.limits import Limits
from uci_engine.catalogue.registry import AnyGame
from uci_engine.engine.arguments import require_number
from uci_engine.env.encoder import Encoder
from uci_engine.env.opponent import Opponent

_AGENTS = ("player_0", "player_1")
_RENDER_MODES = ("ansi", "human")


class GameEnv(AECEnv):
    """`position` is the game as it stands, and `encoder` says what the actions mean."""

    def __init__(
        self,
        game: AnyGame,
        opponent: str | int | None,
        side: int,
        limits: Limits | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self.encoder = encoder = Encoder(game)
        rules = encoder.game.rules
        if render_mode not in (None, *_RENDER_MODES):
            raise InputError(f"render_mode must be {' or '.join(_RENDER_MODES)}, not {render_mode}")
        if side not in (0, 1):
            raise InputError(f"the side must be 0 or 1, not {side!r}")
        if rules.is_solitaire and opponent is not None:
            raise InputError(f"{rules.spec} has one player, and so no opponent")
        self.render_mode = render_mode
        self.metadata = {
            "name": f"zermelo_{rules.name}_v1",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self._opponent = None if opponent is None else Opponent(encoder.game, opponent, limits)
        sides = [side] if self._opponent else [0] if rules.is_solitaire else [0, 1]
        self.possible_agents = [_AGENTS[each] for each in sides]
        self.action_spaces = {it: spaces.Discrete(encoder.actions) for it in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoder.largest, encoder.shape, np.uint8),
                action_mask=spaces.Box(0, 1, (encoder.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._starts, self._chance = encoder.starts(), random.Random()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`options` may have a `position` to begin from."""
        require_number("the seed", seed, whole=True)
        if seed is not None:
            self._chance.seed(int(seed))
        start = (options or {}).get("position", self._chance.choice(self._starts))
        self.position = self.encoder.game.position(start)
        if self._opponent:
            self._opponent.new_game(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._hand_over()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in _AGENTS:
            raise InputError(f"an agent is {' or '.join(_AGENTS)}, not {agent!r}")
        player, mask = _AGENTS.index(agent), self.encoder.mask(self.position)
        return {
            "observation": self.encoder.observe(self.position, player),
            "action_mask": (mask & (player == self.position.mover)).view(np.int8),
        }

    def step(self, action: Any) -> None:
        """An illegal action raises `MoveError`, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.position = self.position.play(self.encoder.move(self.position, action))
        self._hand_over()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = self.position.rules.scene(self.position.state).as_text()
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing but memory."""

    def _hand_over(self) -> None:
        """Let the opponent take its turns, and then tell the agents how the game stands."""
        while self._opponent and not self.position.result and self._mover not in self.agents:
            self.position = self.position.play(self._opponent.move(self.position))
        result = self.position.result
        winner = None if result is None or result.winner is None else _AGENTS[result.winner]
        self.rewards = {
            it: (1.0 if it == winner else -1.0) if winner else 0.0 for it in self.agents
        }
        self.terminations = dict.fromkeys(self.agents, result is not None)
        self.agent_selection = self._mover if self._mover in self.agents else self.agents[0]
        self._accumulate_rewards()

    @property
    def _mover(self) -> str:
        return _AGENTS[self.position.mover]
