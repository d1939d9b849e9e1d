"""An action is an edge, the horizontal ones first. The planes are the horizontal and vertical edges
that are still to be drawn, the player's boxes and the opponent's, each by its lower left dot."""

from eval.encoding import Encoding, Size, see_corner
from movegen.games.dots import STRIDE, VERTICAL, Board, Dots, bordered, edge_of
from movegen.jit import Bytes, kernel


@kernel
def action(board: Board, move: int, dots: Size) -> int:
    edge = edge_of(move)
    row, column = edge % VERTICAL // STRIDE, edge % STRIDE
    if edge < VERTICAL:
        return row * (dots.width - 1) + column
    return dots.height * (dots.width - 1) + row * dots.width + column


@kernel
def observe(board: Board, out: Bytes, player: int, dots: Size) -> None:
    won = board.boxes & ~bordered(board.horizontal, board.vertical)
    see_corner(out, 0, board.horizontal, dots)
    see_corner(out, 1, board.vertical, dots)
    see_corner(out, 2 + player, won ^ board.second_boxes, dots)
    see_corner(out, 3 - player, board.second_boxes, dots)


class DotsEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Dots) -> None:
        super().__init__(rules)
        self.actions = 2 * rules.rows * rules.cols + rules.rows + rules.cols
        self.shape = 4, rules.rows + 1, rules.cols + 1
