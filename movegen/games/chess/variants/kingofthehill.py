"""King of the hill: a king that reaches the centre wins."""

from dataclasses import replace
from typing import ClassVar

from movegen.games.chess import play
from movegen.games.chess.board import KING, Board, pieces
from movegen.games.chess.geometry import SQUARE_NAMES, bits
from movegen.games.chess.variants import common
from movegen.games.chess.variants.rules import Variant
from movegen.jit import inline, u64
from movegen.scene import Scene

_HILL_NAMES = ("d4", "e4", "d5", "e5")
HILL_SQUARES = tuple(map(SQUARE_NAMES.index, _HILL_NAMES))
HILL = u64(bits(HILL_SQUARES))


@inline
def _is_on_hill(board: Board, colour: int) -> bool:
    return bool(pieces(board, KING, colour) & HILL)


class KingOfTheHill(Variant):
    name = "kingofthehill"
    title = "King of the Hill"
    tagline = "Bring your king to the centre"
    how_to_play = (
        "The four squares in the middle of the board are the hill. Move your king on to the hill, "
        "and you win at once.\n"
        "Your king may not step into check, on the hill or anywhere else.\n"
        "Checkmate wins too. Everything else is as in chess, except that even a lone king can win."
    )
    example = "e2e4 e7e6 d2d4 d7d6 e1e2 g8f6 e2e3"
    aim_reached = "king on the hill"
    replacements: ClassVar = {common.has_won: _is_on_hill, play.is_dead: common.never_dead}

    def scene(self, state: Board) -> Scene:
        scene, kings = super().scene(state), int(state.kinds[KING])
        winning = [SQUARE_NAMES[square] for square in HILL_SQUARES if kings >> square & 1]
        return replace(scene, goals=_HILL_NAMES, winning=winning)
