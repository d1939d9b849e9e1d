"""Every game as an environment for reinforcement learning. docs/environments.md shows it in use."""

from typing import TYPE_CHECKING

from uci_engine.env.batch import Batch
from uci_engine.env.encoder import Encoder
from uci_engine.env.opponent import Opponent

if TYPE_CHECKING:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]

    from search.limits import Limits
    from uci_engine.catalogue.registry import AnyGame

__all__ = ["Batch", "Encoder", "Opponent", "aec"]


def aec(
    game: "AnyGame",
    *,
    opponent: str | int | None = None,
    side: int = 0,
    limits: "Limits | None" = None,
    render_mode: str | None = None,
) -> "AECEnv":
    """A PettingZoo environment. With an `opponent`, which is a level or a rating, the one agent
    is the player on `side`; `limits` are the opponent's."""
    try:
        from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
    except ModuleNotFoundError as error:
        error.add_note("PettingZoo comes with the extra `env`: pip install 'zermelo-engine[env]'")
        raise
    from uci_engine.env.zoo import GameEnv

    return OrderEnforcingWrapper(GameEnv(game, opponent, side, limits, render_mode))
