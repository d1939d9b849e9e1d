"""The board of a match's referee. It is python-chess's, so that Zermelo does not judge itself."""

import chess
import chess.variant

from movegen.errors import MoveError, quoted
from uci_engine.formats.board import Board, Ply
from uci_engine.formats.notation import Notation
from uci_engine.formats.record import Outcome


class ArbiterBoard(Board):
    side_names = ("White", "Black")

    def __init__(self, notation: Notation, start: str | None) -> None:
        self._notation = notation
        kind = chess.variant.find_variant(notation.rules.title)
        self.board = kind(notation.board(start).position(), chess960=True)
        self.board.chess960 = notation.is_shuffled or self.board.has_chess960_castling_rights()

    @property
    def mover(self) -> int:
        return int(self.board.turn == chess.BLACK)

    @property
    def number(self) -> int:
        return self.board.fullmove_number

    @property
    def ply(self) -> int:
        return self.board.ply()

    def position(self) -> str:
        return self.board.fen(shredder=self.board.chess960)

    def legal_moves(self) -> list[str]:
        return [move.uci() for move in self.board.legal_moves]

    def play(self, move: str) -> Ply:
        try:
            parsed = self.board.parse_uci(move.lower())
        except ValueError:
            parsed = chess.Move.null()
        if not parsed:
            raise MoveError(f"illegal move {quoted(move)}")
        return Ply(self.mover, parsed.uci(), self.board.san_and_push(parsed))

    def undo(self) -> None:
        self.board.pop()

    def ending(self) -> tuple[Outcome, str] | None:
        # Board.outcome(claim_draw=True) would call these draws a ply before they happen.
        board = self.board
        if not any(board.generate_legal_moves()):
            if not board.is_check():
                return Outcome.DRAW, "Stalemate"
            winner = 1 - self.mover
            return Outcome.win_for(winner), f"{self.side_names[winner]} mates"
        if board.is_insufficient_material():
            return Outcome.DRAW, "Insufficient material"
        if board.is_fifty_moves():
            return Outcome.DRAW, "Fifty-move rule"
        # A position cannot stand for the third time in fewer than eight reversible plies.
        if (board.halfmove_clock >= 8 or board.has_drops) and board.is_repetition(3):
            return Outcome.DRAW, "Threefold repetition"
        return None

    @property
    def made_progress(self) -> bool:
        return not self.board.halfmove_clock

    def can_win(self, side: int) -> bool:
        return self._notation.board(self.position()).can_win(side)
