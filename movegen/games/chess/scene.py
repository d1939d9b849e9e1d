"""What a chess position looks like, and why a move is refused."""

from collections.abc import Iterator

import chess
import chess.svg

from movegen.scene import BLACK, WHITE, Gesture, Piece, Right, Scene, Shape, coordinates, grid

_HOW_IT_MOVES = {
    chess.PAWN: "A pawn moves straight forward to an empty square, and captures slantwise.",
    chess.KNIGHT: "A knight jumps in an L: two squares one way, then one to the side.",
    chess.BISHOP: "A bishop moves slantwise, and cannot jump.",
    chess.ROOK: "A rook moves in straight lines, and cannot jump.",
    chess.QUEEN: "The queen moves in straight lines or slantwise, and cannot jump.",
    chess.KING: "The king moves one square at a time.",
}

# Both sides get the solid glyphs: the hollow ones are too faint on a coloured square.
_GLYPHS = dict(zip("pnbrqk", "♟♞♝♜♛♚", strict=True))

_SPRITES = """
    .......  ..#.#..  ...#...  .......  #..#..#  ...#...
    ...#...  .#####.  ..##...  .#.#.#.  #..#..#  ..###..
    ..###..  ##.####  .##.##.  .#####.  ##.#.##  ...#...
    ..###..  #######  .#####.  ..###..  .#####.  ##.#.##
    ...#...  #..###.  ..###..  ..###..  ..###..  #######
    ..###..  ..####.  ...#...  ..###..  ..###..  .#####.
    .#####.  .######  .#####.  .#####.  #######  .#####.

    .........  ...#.#...  ....#....  .##.#.##.  ..#...#..  ....#....
    ....#....  ..#####..  ...##.#..  .#######.  #.#.#.#.#  ...###...
    ...###...  .##.####.  ..##.##..  ..#####..  #.#####.#  ....#....
    ...###...  ########.  ..#####..  ..#####..  .#######.  .###.###.
    ....#....  ##..####.  ...###...  ..#####..  ..#####..  #########
    ...###...  ...####..  ....#....  ..#####..  ...###...  .#######.
    ..#####..  ..######.  .#######.  .#######.  .#######.  ..#####..
"""


def _piece(letter: str) -> Piece:
    column = "pnbrqk".index(letter.lower())
    sheets = (sheet.strip().splitlines() for sheet in _SPRITES.split("\n\n"))
    sprites = tuple(tuple(row.split()[column] for row in sheet) for sheet in sheets)
    piece = chess.Piece.from_symbol(letter)
    name, picture = chess.piece_name(piece.piece_type), str(chess.svg.piece(piece))
    return Piece(
        int(letter.islower()), letter, _GLYPHS[letter.lower()], Shape.GLYPH, sprites, name, picture
    )


_PIECES = {letter: _piece(letter) for letter in "PNBRQKpnbrqk"}


def _castling_rooks(board: chess.Board, king: int, towards: int) -> list[int]:
    """The mover's rook on that side of the king, if it has kept its right to castle."""
    rooks = chess.SquareSet(board.castling_rights & board.occupied_co[board.turn])
    return [rook for rook in rooks if (rook > king) == (towards > king)]


def _gesture(board: chess.Board, text: str) -> Gesture:
    origin, target, promotion = text[:2], text[2:4], text[4:]
    if promotion:
        piece = _PIECES[promotion.upper() if board.turn else promotion]
        return Gesture(target, origin, label=piece.name.title(), piece=piece)
    start, end = chess.parse_square(origin), chess.parse_square(target)
    if start != board.king(board.turn) or not board.is_castling(chess.Move(start, end)):
        return Gesture(target, origin)
    # Castling is written as a move to the king's square or to the rook's, and either is taken.
    (rook,) = _castling_rooks(board, start, end)
    landing = chess.square(6 if end > start else 2, chess.square_rank(start))
    others = {rook, landing} - {start, end}
    # A single step of the king is a move of its own.
    ways = [at for at in others if at == rook or chess.square_distance(start, at) > 1]
    return Gesture(target, origin, shortcuts=tuple((origin, chess.square_name(at)) for at in ways))


def _rights(board: chess.Board, chess960: bool) -> Iterator[Right]:
    """Each is named by its letter in a FEN."""
    by_file = chess960 or board.has_chess960_castling_rights()
    for colour, rank in ((chess.WHITE, chess.BB_RANK_1), (chess.BLACK, chess.BB_RANK_8)):
        king = board.king(colour)
        homes = rank if by_file else rank & chess.BB_FILE_E
        if king is None or not homes & chess.BB_SQUARES[king]:
            continue
        corners = rank if by_file else rank & chess.BB_CORNERS
        for rook in chess.scan_reversed(board.pieces_mask(chess.ROOK, colour) & corners):
            file = chess.FILE_NAMES[chess.square_file(rook)]
            letter = file if by_file else "qk"[rook > king]
            way = f"with the {file}-rook" if by_file else "kingside" if rook > king else "queenside"
            yield Right(
                letter.upper() if colour else letter,
                f"{chess.COLOR_NAMES[colour].title()} may castle {way}",
                bool(board.castling_rights & chess.BB_SQUARES[rook]),
            )


def chess_scene(board: chess.Board, moves: list[str], chess960: bool = False) -> Scene:
    """The scene for a valid position, whose legal moves are given in UCI's notation."""
    pieces = {square: _PIECES[piece.symbol()] for square, piece in board.piece_map().items()}
    cells = grid(8, 8, lambda file, rank: pieces.get(8 * rank + file))
    king = board.king(board.turn)
    queen_first = sorted(moves, key=lambda move: "qrbn".index(move[4:]))
    return Scene(
        cells,
        {move: _gesture(board, move) for move in queen_first},
        colours=(WHITE, BLACK),
        alerts=[cells[king].name] if king is not None and board.is_check() else [],
        near_player=0,
        kit=tuple(_PIECES.values()),
        rights=tuple(_rights(board, chess960)),
        **coordinates(8, 8),
    )


def chess_refusal(board: chess.Board, origin: str | None, target: str) -> str:
    end = chess.parse_square(target)
    start = None if origin is None else chess.parse_square(origin)
    kind = None if start is None else board.piece_type_at(start)
    is_own = board.color_at(end) == board.turn
    if start is not None and kind == chess.KING and _looks_like_castling(board, start, end):
        if not _castling_rooks(board, start, end):
            return "You cannot castle once the king or that rook has moved."
        return "To castle, the king's way must be clear and safe, and it may not be in check."
    if is_own and board.is_check():
        return "Your king is in check, and that piece cannot get it out."
    if is_own and board.is_pinned(board.turn, end):
        return "That piece is pinned: moving it would leave your king in check."
    if is_own or start is None or kind is None:
        return ""
    if not any(board.generate_pseudo_legal_moves(chess.BB_SQUARES[start], chess.BB_SQUARES[end])):
        return _HOW_IT_MOVES[kind]
    if kind == chess.KING:
        return "Your king would be in check there."
    return "Your king is in check." if board.is_check() else "That would leave your king in check."


def _looks_like_castling(board: chess.Board, start: int, end: int) -> bool:
    home_rank = 0 if board.turn else 7
    is_rook = board.piece_at(end) == chess.Piece(chess.ROOK, board.turn)
    on_rank = chess.square_rank(start) == chess.square_rank(end) == home_rank
    return on_rank and (is_rook or abs(end - start) == 2)
