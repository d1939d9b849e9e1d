"""Whether a side could still mate, with its opponent's help. If not, it cannot win on time."""

from movegen.games.chess.board import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, Board
from movegen.games.chess.geometry import (
    BISHOP_RAYS,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    LIGHT_SQUARES,
    PAWN_ATTACKS,
    ROOK_RAYS,
)
from movegen.position import Position

_MOST_POSITIONS = 3000
_MOST_MOVES = 20
"""With more, there is too much play to follow."""
_STEPS = {
    KNIGHT: KNIGHT_ATTACKS,
    BISHOP: KING_ATTACKS & BISHOP_RAYS,
    ROOK: KING_ATTACKS & ROOK_RAYS,
    QUEEN: KING_ATTACKS,
    KING: KING_ATTACKS,
}
"""Given time, a slider gets as far by single steps."""


def can_mate(start: Position, colour: int) -> bool:
    """False only if it is proved that no series of legal moves ends with `colour` giving mate."""
    waiting, seen = [start], {start.state.key}
    while waiting:
        position = waiting.pop()
        board, moves = position.state, position.codes
        if not moves and board.checkers and board.mover != colour:
            return True
        if not moves or _lacks_material(board, colour) or _is_walled(board, colour):
            continue
        if len(moves) > _MOST_MOVES or len(seen) > _MOST_POSITIONS:
            return True
        for child in map(position.after, moves):
            if child.state.key not in seen:
                seen.add(child.state.key)
                waiting.append(child)
    return False


def _lacks_material(board: Board, colour: int) -> bool:
    """A minor piece mates only a king that is hemmed in by men that cannot come to its aid."""
    pawns, knights, bishops, rooks, queens, kings = board.kinds.tolist()
    ours, theirs = (int(board.sides[side]) & ~kings for side in (colour, 1 - colour))
    if ours & (pawns | rooks | queens):
        return False
    if ours & knights:
        return ours.bit_count() == 1 and not theirs & ~queens
    return not ours or (bishops & int(LIGHT_SQUARES) in (0, bishops) and not pawns | knights)


def _is_walled(board: Board, colour: int) -> bool:
    """Whether no pawn can ever move or be taken, and no piece of `colour` can ever give check."""
    pawns = int(board.kinds[PAWN])
    own = [pawns & side for side in board.sides.tolist()]
    if (own[0] << 8 | own[1] >> 8) & ~pawns or board.en_passant:
        return False
    men = [(at, *divmod(it, 2)) for at, it in enumerate(board.squares.tolist()) if it != EMPTY]
    guarded = [0, 0]
    for square, kind, side in men:
        guarded[side] |= int(PAWN_ATTACKS[side, square]) if kind == PAWN else 0
    if guarded[0] & own[1] or guarded[1] & own[0]:
        return False

    checks = refuges = 0
    for square, kind, side in men:
        if kind == PAWN:
            continue
        danger, is_king = guarded[1 - side], kind == KING
        reach = _reach(kind, square, pawns, barred=danger if is_king else 0)
        squares = reach & ~pawns
        if reach & own[1 - side] or (squares & danger and not is_king):
            return False
        if is_king and side != colour:
            refuges = squares
        elif not is_king and side == colour:
            checks |= squares
    return not checks & refuges


def _reach(kind: int, start: int, pawns: int, barred: int) -> int:
    """The squares that a piece can get to, and those of the pawns that it can attack from them."""
    reach = waiting = 1 << start
    while waiting:
        square = waiting.bit_length() - 1
        new = int(_STEPS[kind][square]) & ~barred & ~reach
        reach |= new
        waiting = waiting ^ 1 << square | new & ~pawns
    return reach
