"""Chess as Python sees it: FEN, UCI moves and SAN."""

import ctypes
import re
from collections.abc import Mapping
from itertools import combinations
from typing import TYPE_CHECKING, ClassVar

from movegen import diagram
from movegen.contract import MoveList
from movegen.errors import MoveError, PositionError, quoted
from movegen.games.chess import kernels
from movegen.games.chess.board import CASTLING, ORIGIN_SHIFT, PROMOTION, PROMOTION_SHIFT, Board
from movegen.games.chess.fen import FAULTS, LONGEST_FEN
from movegen.games.chess.geometry import SQUARE_NAMES
from movegen.games.chess.play import FIFTY_MOVES
from movegen.games.chess.san import AMBIGUOUS
from movegen.jit import Kernel
from movegen.rules import Parameter, Rules

if TYPE_CHECKING:
    from movegen.scene import Scene

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_STANDARD_CASTLING = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}
_UCI_MOVE = re.compile(r"(?:[a-h][1-8]){2}[qrbnk]?|0-0(?:-0)?")
_TextBuffer = ctypes.c_char * LONGEST_FEN
_MoveBuffer = ctypes.c_uint32 * (MoveList.dtype.itemsize // 4)


class Chess(Rules[Board]):
    name = "chess"
    title = "Chess"
    players = ("White", "Black")
    parameters: ClassVar[tuple[Parameter, ...]] = (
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

    usual_start: ClassVar[str] = START
    faults: ClassVar[Mapping[int, str]] = FAULTS
    has_castling: ClassVar[bool] = True
    shows_material: ClassVar[bool] = True
    """Whether it means anything to be ahead by the pieces' usual worth."""

    state: ClassVar[type[Board]] = Board
    legal_moves = kernels.legal_moves
    count_moves = kernels.count_legal_moves
    play = kernels.play
    outcome = kernels.outcome
    null_move = kernels.null_move
    reaches = kernels.reaches
    parse_fen = kernels.parse_fen
    format_fen = kernels.format_fen
    parse_san = kernels.parse_san
    format_san = kernels.format_san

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
        return self.settings.get("chess960") == "true"

    def start(self) -> Board:
        return self.parse(self.usual_start)

    def shuffled_start(self, number: int) -> str:
        return shuffled_start(number)

    def parse(self, text: str) -> Board:
        board = self.state.new()
        letters = self.read_extras(board, text).encode("ascii", "replace")
        if fault := self.parse_fen(board, letters, len(letters), self.chess960):
            raise PositionError(self.faults[fault].format(quoted(text)))
        return board

    def read_extras(self, board: Board, text: str) -> str:
        """Put what a variant adds to FEN into a new board, and return the plain FEN."""
        return text

    def format(self, state: Board) -> str:
        return self.fen(state, shredder=self.has_rights_by_file(state))

    def has_rights_by_file(self, state: Board) -> bool:
        return self.chess960 or bool(kernels.castles_as_chess960(state))

    def fen(self, state: Board, shredder: bool = False) -> str:
        """X-FEN, which is plain FEN for standard castling rights; or else Shredder-FEN."""
        out = _TextBuffer()
        self.format_fen(state, out, shredder)
        return out.value.decode()

    def san(self, state: Board, move: int, child: Board) -> str:
        """`child` is the position after the move."""
        out = _TextBuffer()
        self.format_san(state, child, move, out)
        return out.value.decode()

    def match(self, state: Board, text: str) -> int:
        """The move that SAN or coordinates name, or else one of the refusals in `san.py`."""
        letters = text.encode("ascii", "replace")
        return int(self.parse_san(state, letters, len(letters), _MoveBuffer()))

    def move_text(self, state: Board, move: int) -> str:
        text = SQUARE_NAMES[move >> ORIGIN_SHIFT & 63] + SQUARE_NAMES[move & 63]
        if move & PROMOTION:
            return text + "pnbrqk"[move >> PROMOTION_SHIFT & 7]
        return _STANDARD_CASTLING.get(text, text) if move & CASTLING and not self.chess960 else text

    def parse_move(self, state: Board, text: str) -> int:
        """Castling is also read as the king taking its rook, and as `O-O`."""
        word = text.lower().replace("o", "0")
        if _UCI_MOVE.fullmatch(word) and (move := self.match(state, word)) > 0:
            return move
        return super().parse_move(state, text)

    def read_move(self, state: Board, text: str) -> int:
        move = self.match(state, text.rstrip("!?"))
        if move == AMBIGUOUS:
            raise MoveError(f"{quoted(text)} is ambiguous: add the file or rank, as in Nbd2")
        return move if move > 0 else self.parse_move(state, text)

    def foreign_move(self, move: object) -> str:
        from movegen.games.chess.interop import move_text

        return move_text(move)

    def foreign_position(self, position: object, with_past: bool) -> tuple[str, list[str]]:
        from movegen.games.chess.interop import board_text

        return board_text(position, self.name, with_past)

    def compiled_parser(self) -> tuple[Kernel, int] | None:
        """A variant whose FEN has extras reads more than the kernel does."""
        is_plain = type(self).read_extras is Chess.read_extras
        return (self.parse_fen, self.chess960) if is_plain else None

    def scene(self, state: Board) -> "Scene":
        from movegen.games.chess.scene import chess_scene

        return chess_scene(self, state, self.moves(state))

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        from movegen.games.chess.scene import chess_refusal

        return chess_refusal(state, origin, target, self.has_castling)

    def arrange(self, scene: "Scene", mover: int) -> str:
        rights = "".join(sorted(right.name for right in scene.rights if right.held)) or "-"
        return f"{diagram.write_grid(scene.letters(diagram.EMPTY), 8)} {'wb'[mover]} {rights}"

    def ending(self, state: Board) -> str:
        if not self.moves(state):
            return "checkmate" if state.checkers else "stalemate"
        return (
            "fifty-move rule" if state.reversible_plies >= FIFTY_MOVES else "insufficient material"
        )


def shuffled_start(number: int) -> str:
    """The Chess960 start of that number, from 0 to 959, in Scharnagl's order."""
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    row = list("rkr")
    for file in list(combinations(range(5), 2))[knights]:
        row.insert(file, "n")
    row.insert(queen, "q")
    for file in sorted((2 * light + 1, 2 * dark)):
        row.insert(file, "b")
    rank = "".join(row)
    rooks = "abcdefgh"[rank.rindex("r")] + "abcdefgh"[rank.index("r")]
    return f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w {rooks.upper()}{rooks} - 0 1"
