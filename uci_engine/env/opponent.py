"""One of the engine's levels, as a source of actions."""

import random
from numbers import Integral

from movegen.errors import MoveError, wrong_type
from movegen.position import AnyPosition
from search.limits import Limits
from uci_engine.catalogue.registry import AnyGame
from uci_engine.engine.arguments import check_limits
from uci_engine.engine.engine import Engine
from uci_engine.env.encoder import Encoder

_HASH_MEGABYTES = 16
_MAX_LIMITS = Limits(movetime=1)
"""Every other level has limits of its own."""


class Opponent:
    """`level` is a name from `Pawn` to `Max`, or a rating. `limits` tighten the level's own."""

    def __init__(
        self,
        game: AnyGame,
        level: str | int,
        limits: Limits | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(level, str | Integral):
            raise wrong_type(
                "a level is a name such as Pawn, or a whole number for a rating", level
            )
        self.encoder = Encoder(game)
        self.engine = Engine(self.encoder.game)
        self.engine.set_option("Hash", _HASH_MEGABYTES)
        is_rating = isinstance(level, Integral)
        self.engine.set_option("UCI_LimitStrength", is_rating)
        self.engine.set_option("UCI_Elo" if is_rating else "Level", level)
        check_limits(given := limits or Limits())
        is_endless = self.engine.option("Level") == "Max" and not (is_rating or given.is_bounded)
        self._limits, self._chance = _MAX_LIMITS if is_endless else given, random.Random(seed)

    def new_game(self, seed: int | None = None) -> None:
        if seed is not None:
            self._chance.seed(int(seed))
        self.engine.new_game()

    def move(self, position: AnyPosition) -> str:
        self.engine.position = position
        # With one seed, a level would always answer a position in the same way.
        self.engine.set_option("Seed", self._chance.randrange(1, 2**31))
        if not (move := self.engine.search(self._limits).move):
            raise MoveError("the game is over: there is no move to make")
        return move

    def action(self, position: AnyPosition) -> int:
        return self.encoder.action(position, self.move(position))
