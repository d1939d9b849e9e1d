"""Chess as Python sees it: FEN, UCI moves, and the bridge to python-chess."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import chess

from movegen import diagram
from movegen.games.chess import kernels
from movegen.games.chess.board import (
    CASTLING,
    EMPTY,
    ORIGIN_SHIFT,
    PROMOTION,
    PROMOTION_SHIFT,
    Board,
)
from movegen.games.chess.fen import read_fen
from movegen.games.chess.play import FIFTY_MOVES
from movegen.rules import Parameter, Rules

if TYPE_CHECKING:
    from movegen.scene import Scene

_NAMES = chess.SQUARE_NAMES
_STANDARD_CASTLING = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}
_CASTLES_SHORT = {"o-o": True, "0-0": True, "o-o-o": False, "0-0-0": False}


class Chess(Rules[Board]):
    name = "chess"
    title = "Chess"
    players = ("White", "Black")
    parameters = (
        Parameter(
            "chess960",
            "false",
            ("false", "true"),
            "Chess960, with castling as king takes rook",
            "Starting position",
            ("The usual one", "Shuffled (Chess960)"),
        ),
    )
    tagline = "Checkmate the king"
    how_to_play = (
        "Attack the other king so that it cannot get away. That is checkmate, and you win. You "
        "may never leave your own king under attack.\n"
        "A rook moves in straight lines, a bishop slantwise, and the queen both ways. The king "
        "moves one square. A knight jumps in an L. Land on one of the other side's pieces to "
        "capture it.\n"
        "A pawn goes one square forward, or two on its first move, and captures one square "
        "slantwise. On the far row it becomes a queen, rook, bishop or knight.\n"
        "If a pawn goes two squares and lands beside one of yours, you may capture it at once, as "
        "if it had gone only one.\n"
        "To castle, move your king on to one of your rooks. Neither may have moved, the way must "
        "be clear, and the king may not be attacked on any square of its way.\n"
        "It is a draw if a player has no move but is not in check, if the same position comes "
        "three times, after fifty moves with no capture or pawn move, or if too few pieces are "
        "left to checkmate."
    )
    example = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4"
    solvability = (
        "Zermelo's theorem says that chess has an exact value, but with about 10^44 positions "
        "nobody can compute it. Only endings of up to seven pieces have been solved."
    )

    state = Board
    legal_moves = kernels.legal_moves
    count_moves = kernels.count_legal_moves
    play = kernels.play
    outcome = kernels.outcome

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        if self.chess960:
            self.tagline = "Chess from a shuffled start"
            self.how_to_play = (
                "The pieces behind the pawns are shuffled for each game, alike for both sides. "
                "After castling, the king and rook stand where they would in ordinary chess.\n"
                f"{self.how_to_play}"
            )

    @property
    def heading(self) -> str:
        return "Chess960" if self.chess960 else self.title

    @property
    def chess960(self) -> bool:
        return bool(self.settings["chess960"] == "true")

    def start(self) -> Board:
        return from_python_chess(chess.Board())

    def parse(self, text: str) -> Board:
        return from_python_chess(read_fen(text, self.chess960))

    def format(self, state: Board) -> str:
        board = to_python_chess(state)
        return board.fen(shredder=self.chess960 or board.has_chess960_castling_rights())

    def move_text(self, state: Board, move: int) -> str:
        text = _coordinates(move)
        return _STANDARD_CASTLING.get(text, text) if move & CASTLING and not self.chess960 else text

    def parse_move(self, state: Board, text: str) -> int:
        """Castling is also read as the king taking its rook, and as `O-O`."""
        word, castlings = text.lower(), []
        for move in self.moves(state):
            if _coordinates(move) == word:
                return move
            if move & CASTLING:
                castlings.append(move)
        for move in castlings:
            is_short = move & 63 > move >> ORIGIN_SHIFT & 63
            standard = _STANDARD_CASTLING.get(_coordinates(move))
            if word == standard or _CASTLES_SHORT.get(word) == is_short:
                return move
        return super().parse_move(state, text)

    def scene(self, state: Board) -> "Scene":
        from movegen.games.chess.scene import chess_scene

        moves = [self.move_text(state, move) for move in self.moves(state)]
        return chess_scene(to_python_chess(state), moves, self.chess960)

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        from movegen.games.chess.scene import chess_refusal

        return chess_refusal(to_python_chess(state), origin, target)

    def arrange(self, scene: "Scene", mover: int) -> str:
        rights = "".join(sorted(right.name for right in scene.rights if right.held)) or "-"
        return f"{diagram.write_grid(scene.letters(diagram.EMPTY), 8)} {'wb'[mover]} {rights}"

    def ending(self, state: Board) -> str:
        if not self.moves(state):
            return "checkmate" if state.checkers else "stalemate"
        return (
            "fifty-move rule" if state.reversible_plies >= FIFTY_MOVES else "insufficient material"
        )


def _coordinates(move: int) -> str:
    text = _NAMES[move >> ORIGIN_SHIFT & 63] + _NAMES[move & 63]
    return text + "pnbrq"[move >> PROMOTION_SHIFT & 7] if move & PROMOTION else text


def from_python_chess(source: chess.Board) -> Board:
    """`source` must be as sound as those that `read_fen` returns."""
    board = Board.new()
    squares = [EMPTY] * 64
    for square, piece in source.piece_map().items():
        squares[square] = 2 * (piece.piece_type - 1) + (not piece.color)
    board.squares = squares
    board.mover = int(not source.turn)
    board.castling_rooks = source.castling_rights
    board.reversible_plies = source.halfmove_clock
    board.plies_played = source.ply()
    kernels.finish_board(board, source.ep_square or 0)
    return board


def to_python_chess(board: Board) -> chess.Board:
    """The result is in Chess960 mode, which can hold any castling rights."""
    result = chess.Board(None, chess960=True)
    for square, piece in enumerate(board.squares.tolist()):
        if piece != EMPTY:
            result.set_piece_at(square, chess.Piece(piece // 2 + 1, not piece % 2))
    result.turn = not board.mover
    result.castling_rights = board.castling_rooks
    result.ep_square = board.passed_square or None
    result.halfmove_clock = board.reversible_plies
    result.fullmove_number = board.plies_played // 2 + 1
    return result
