"""Whether a side could still mate, with its opponent's help. If not, it cannot win on time."""

import chess

_MOST_POSITIONS = 3000
_MOST_MOVES = 20
"""With more, there is too much play to follow."""


def can_mate(board: chess.Board, colour: chess.Color) -> bool:
    """False only if it is proved that no series of legal moves ends with `colour` giving mate."""
    waiting, seen = [board.copy(stack=False)], {board.epd()}
    while waiting:
        position = waiting.pop()
        moves = list(position.legal_moves)
        if not moves and position.is_check() and position.turn != colour:
            return True
        if not moves or position.has_insufficient_material(colour) or _is_walled(position, colour):
            continue
        if len(moves) > _MOST_MOVES or len(seen) > _MOST_POSITIONS:
            return True
        for move in moves:
            child = position.copy(stack=False)
            child.push(move)
            if (key := child.epd()) not in seen:
                seen.add(key)
                waiting.append(child)
    return False


def _is_walled(board: chess.Board, colour: chess.Color) -> bool:
    """Whether no pawn can ever move or be taken, and no piece of `colour` can ever give check."""
    pawns = board.pawns
    ahead = chess.shift_up(pawns & board.occupied_co[chess.WHITE])
    ahead |= chess.shift_down(pawns & board.occupied_co[chess.BLACK])
    if ahead & ~pawns or board.has_legal_en_passant():
        return False
    guarded = [chess.BB_EMPTY, chess.BB_EMPTY]
    for square in chess.SquareSet(pawns):
        guarded[bool(board.color_at(square))] |= board.attacks_mask(square)
    if any(guarded[side] & pawns & board.occupied_co[not side] for side in chess.COLORS):
        return False

    checks = refuges = chess.BB_EMPTY
    for square, piece in board.piece_map(mask=~pawns).items():
        danger, prey = guarded[not piece.color], pawns & board.occupied_co[not piece.color]
        is_king = piece.piece_type == chess.KING
        reach = _reach(piece, square, pawns, barred=danger if is_king else chess.BB_EMPTY)
        squares = reach & ~pawns
        if reach & prey or (squares & danger and not is_king):
            return False
        if is_king and piece.color != colour:
            refuges = squares
        elif not is_king and piece.color == colour:
            checks |= squares
    return not checks & refuges


def _reach(piece: chess.Piece, start: chess.Square, pawns: int, barred: int) -> int:
    """The squares that a piece can get to, and those of the pawns that it can attack from them."""
    board = chess.BaseBoard.empty()
    for square in chess.SquareSet(pawns):
        board.set_piece_at(square, chess.Piece(chess.PAWN, piece.color))
    reach, waiting = chess.BB_SQUARES[start], [start]
    while waiting:
        board.set_piece_at(square := waiting.pop(), piece)
        new = board.attacks_mask(square) & ~barred & ~reach
        board.remove_piece_at(square)
        reach |= new
        waiting += chess.SquareSet(new & ~pawns)
    return reach
