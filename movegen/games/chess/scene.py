"""What a chess position looks like, and why a move is refused."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import ClassVar, Protocol

from movegen.games.chess import kernels
from movegen.games.chess.board import CASTLING, EMPTY, KING, LETTERS, PAWN, ROOK, Board
from movegen.games.chess.geometry import PAWN_ATTACKS, SQUARE_NAMES
from movegen.scene import BLACK, WHITE, Gesture, Piece, Right, Scene, Shape, coordinates, grid

_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
_WORTH = (1, 3, 3, 5, 9, 0)
_HOW_IT_MOVES = (
    "A pawn moves straight forward to an empty square, and captures slantwise.",
    "A knight jumps in an L: two squares one way, then one to the side.",
    "A bishop moves slantwise, and cannot jump.",
    "A rook moves in straight lines, and cannot jump.",
    "The queen moves in straight lines or slantwise, and cannot jump.",
    "The king moves one square at a time.",
)

# Both sides get the solid glyphs: the hollow ones are too faint on a coloured square.
_GLYPHS = "♟♞♝♜♛♚"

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


@cache
def _picture(letter: str) -> str:
    import chess.svg

    return str(chess.svg.piece(chess.Piece.from_symbol(letter)))


def _piece(piece: int) -> Piece:
    (kind, colour), letter = divmod(piece, 2), LETTERS[piece]
    sheets = (sheet.strip().splitlines() for sheet in _SPRITES.split("\n\n"))
    sprites = tuple(tuple(row.split()[kind] for row in sheet) for sheet in sheets)
    picture = partial(_picture, letter)
    name, worth = _NAMES[kind], _WORTH[kind]
    return Piece(colour, letter, _GLYPHS[kind], Shape.GLYPH, sprites, name, picture, worth)


_PIECES = {piece: _piece(piece) for piece in (*range(0, EMPTY, 2), *range(1, EMPTY, 2))}


_WORTHLESS = {piece: replace(it, worth=0) for piece, it in _PIECES.items()}


class _Rules(Protocol):
    has_castling: ClassVar[bool]
    shows_material: ClassVar[bool]

    def move_text(self, state: Board, move: int) -> str: ...
    def has_rights_by_file(self, state: Board) -> bool: ...


def _gesture(mover: int, text: str, move: int) -> Gesture:
    origin, target, promotion = text[:2], text[2:4], text[4:]
    if promotion:
        piece = _PIECES[LETTERS.index(promotion.upper()) + mover]
        return Gesture(target, origin, label=piece.name.title(), piece=piece)
    if not move & CASTLING:
        return Gesture(target, origin)
    # Castling is written as a move to the king's square or to the rook's, and either is taken.
    king, rook = SQUARE_NAMES.index(origin), move & 63
    landing = king & 56 | (6 if rook > king else 2)
    # A single step of the king is a move of its own.
    ways = {SQUARE_NAMES[at] for at in (rook, landing) if at == rook or abs(at - king) > 1}
    return Gesture(target, origin, shortcuts=tuple((origin, at) for at in ways - {target}))


def _rights(board: Board, by_file: bool) -> Iterator[Right]:
    """Each is named by its letter in a FEN."""
    for colour, side in enumerate(("White", "Black")):
        row = board.squares[56 * colour :][:8].tolist()
        king = row.index(2 * KING + colour) if 2 * KING + colour in row else None
        if king is None or not (by_file or king == 4):
            continue
        for rook in reversed(range(8) if by_file else (0, 7)):
            if row[rook] == 2 * ROOK + colour:
                file, wing = "abcdefgh"[rook], "kingside" if rook > king else "queenside"
                letter = file if by_file else wing[0]
                yield Right(
                    letter if colour else letter.upper(),
                    f"{side} may castle {f'with the {file}-rook' if by_file else wing}",
                    bool(board.castling_rooks >> 56 * colour + rook & 1),
                )


def chess_scene(rules: _Rules, board: Board, legal_moves: Iterable[int]) -> Scene:
    squares, pieces = board.squares.tolist(), _PIECES if rules.shows_material else _WORTHLESS
    moves = {rules.move_text(board, move): move for move in legal_moves}
    queen_first = sorted(moves, key=lambda move: "qrbnk".index(move[4:]))
    return Scene(
        grid(8, 8, lambda file, rank: pieces.get(squares[8 * rank + file])),
        {text: _gesture(board.mover, text, moves[text]) for text in queen_first},
        colours=(WHITE, BLACK),
        alerts=[SQUARE_NAMES[squares.index(2 * KING + board.mover)]] if board.checkers else [],
        near_player=0,
        kit=tuple(pieces.values()),
        rights=tuple(_rights(board, rules.has_rights_by_file(board))) if rules.has_castling else (),
        **coordinates(8, 8),
    )


def chess_refusal(board: Board, origin: str | None, target: str, has_castling: bool) -> str:
    end, squares, us = SQUARE_NAMES.index(target), board.squares.tolist(), board.mover
    start = end if origin is None else SQUARE_NAMES.index(origin)
    kind, is_own = squares[start] >> 1, int(board.sides[us]) >> end & 1
    is_along_home = has_castling and kind == KING and start >> 3 == end >> 3 == 7 * us
    if is_along_home and (squares[end] == 2 * ROOK + us or abs(end - start) == 2):
        rooks = board.castling_rooks & int(board.sides[us])
        if not (rooks >> start if end > start else rooks % (1 << start)):
            return "You cannot castle once the king or that rook has moved."
        return "To castle, the king's way must be clear and safe, and it may not be in check."
    if is_own and board.checkers:
        return "Your king is in check, and that piece cannot get it out."
    if is_own and board.pinned >> end & 1:
        return "That piece is pinned: moving it would leave your king in check."
    if is_own or origin is None or squares[start] == EMPTY:
        return ""
    is_en_passant = kind == PAWN and 0 < end == board.passed_square
    moves_so = squares[start] & 1 == us and (
        kernels.reaches(board, start, end)
        or (is_en_passant and int(PAWN_ATTACKS[us, start]) >> end & 1)
    )
    if not moves_so:
        return _HOW_IT_MOVES[kind]
    if kind == KING:
        return "Your king would be in check there."
    return "Your king is in check." if board.checkers else "That would leave your king in check."
