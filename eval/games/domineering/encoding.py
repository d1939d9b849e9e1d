"""Each player sees the empty cells turned so that its own dominoes lie along the rows. An action
is a place for one, row by row."""

from typing import Any

from eval.encoding import Encoding, Size, see_corner
from movegen.games.domineering import STRIDE, Board
from movegen.jit import Bytes, kernel
from movegen.placing import cell_of
from movegen.rules import Rules


@kernel
def action(board: Board, move: int, size: Size) -> int:
    return cell_of(move) // STRIDE * (size.width - 1) + cell_of(move) % STRIDE


@kernel
def observe(board: Board, out: Bytes, player: int, size: Size) -> None:
    see_corner(out, 0, board.own if player == board.mover else board.theirs, size)


class DomineeringEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        size = rules.settings["size"]
        self.actions, self.shape = size * (size - 1), (1, size, size)
