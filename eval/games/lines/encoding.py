"""An action is a cell. The planes are the player's stones and the opponent's."""

from eval.encoding import Encoding, Size
from movegen.games.lines.board import Board, cell_of
from movegen.games.lines.geometry import Geometry
from movegen.games.lines.rules import Lines
from movegen.jit import Bytes, kernel, u64
from movegen.jit.intrinsics import lowest, without_lowest


@kernel
def action(board: Board, move: int) -> int:
    return cell_of(move)


@kernel
def observe(board: Board, out: Bytes, player: int, size: Size) -> None:
    shape = Geometry(board.geometry)
    # The first lines are the ranks, which hold every cell once.
    for line in range(shape.cell_count // size.width):
        for plane in range(2):
            stones = u64(board.lines[line, player ^ plane])
            while stones:
                out[plane * shape.cell_count + shape.line_cells[line, lowest(stones)]] = 1
                stones = without_lowest(stones)


class LinesEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Lines) -> None:
        super().__init__(rules)
        self.actions, self.shape = rules.cell_count, (2, *[rules.side] * rules.dimensions)
