"""Games between the engine's weaker settings, in this process and with no clock."""

from collections.abc import Callable, Sequence

from movegen.errors import InputError
from search.levels import LEVELS
from uci_engine import Engine, Limits, Position

_HASH = 4
LONGEST_GAME = 400
"""Plies, after which a game is drawn."""


class Player:
    """`setting` is a value of UCI_Elo, or a level's name."""

    def __init__(self, spec: str, setting: str) -> None:
        self.engine = Engine(spec)
        self.engine.set_option("Hash", _HASH)
        self.engine.set_option("UCI_LimitStrength", setting.isdigit())
        self.engine.set_option("UCI_Elo" if setting.isdigit() else "Level", setting)
        if not setting.isdigit() and LEVELS[str(self.engine.option("Level"))].is_serious:
            raise InputError(f"{setting} plays by the clock; rate it with bench.elo")
        self.score = 0

    def new_game(self, seed: int) -> None:
        self.engine.new_game()
        self.engine.set_option("Seed", seed)

    def move(self, position: Position) -> str:
        self.engine.position = position
        found = self.engine.search(Limits())
        self.score = found.score
        return found.pv[0]


def play(
    position: Position,
    players: Sequence[Callable[[Position], str]],
    adjudicate: Callable[[Position], float | None] = lambda position: None,
) -> float:
    """Player 1's score. `adjudicate` sees each position, and may give that score early."""
    for _ in range(LONGEST_GAME):
        if position.result:
            winner = position.result.winner
            return 0.5 if winner is None else float(winner == 0)
        if (score := adjudicate(position)) is not None:
            return score
        position = position.play(players[position.mover](position))
    return 0.5
