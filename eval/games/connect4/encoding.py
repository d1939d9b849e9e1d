"""An action is a column. The planes are the player's discs and the opponent's."""

# mypy: disable-error-code="empty-body"

from eval.encoding import Encoding, plane_ir
from movegen.games.connect4 import HEIGHT, STRIDE, WIDTH, Board
from movegen.jit import U64, Bytes, address_of, intrinsic, kernel, u64
from movegen.placing import cell_of


@intrinsic(plane_ir([STRIDE * column + row for row in range(HEIGHT) for column in range(WIDTH)]))
def _write_plane(address: int, bits: U64) -> None: ...


@kernel
def action(board: Board, move: int) -> int:
    return cell_of(move) // STRIDE


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    own = board.own ^ (u64(0) if player == board.mover else board.occupied)
    _write_plane(address_of(out), own)
    _write_plane(address_of(out) + HEIGHT * WIDTH, own ^ board.occupied)


class Connect4Encoding(Encoding):
    action, observe = action, observe
    actions, shape = WIDTH, (2, HEIGHT, WIDTH)
    has_own_loop = True
