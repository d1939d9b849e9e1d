"""SAN, FEN and PGN, by python-chess: it is independent of the engine, and compiles nothing."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import chess

from movegen.errors import MoveError, quoted
from movegen.games.chess.fen import read_fen
from uci_engine.formats.board import Board, Ply
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import NULL_MOVE, Outcome
from uci_engine.games.chess.epd import is_epd, parse_epd, parse_fen
from uci_engine.games.chess.helpmates import can_mate
from uci_engine.games.chess.languages import translations

if TYPE_CHECKING:
    from movegen.position import Position

_CHESS960 = "chess:chess960=true"
_CHESS960_NAMES = re.compile(r"(?i)(chess ?)?960|fischer ?r?andom( ?chess)?|frc|freestyle|wild/fr")
_LETTERS = str.maketrans("♔♕♖♗♘♚♛♜♝♞×:Оо", "KQRBNKQRBNxxOo", "♙♟\ufe0e\ufe0f()/")
_NEEDLESS = re.compile(r"(?i)^p(?=[a-h])|(?:\s*e\.?p\.?|ch|mate|[+#†‡x])+$")
_CASTLING = re.compile(r"(?i)[o0](-?[o0]){1,2}")
_COORDINATES = re.compile(r"(?i)([a-h][1-8])[-x]?([a-h][1-8])=?([qrbn]?)")
_LONGEST_MOVE = 24


class _IllegalMove(MoveError):
    """Spelling out the legal moves costs more than reading a game, so a file's faults do not."""


class ChessBoard(Board):
    side_names = ("White", "Black")

    def __init__(self, board: chess.Board) -> None:
        self.board = board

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
            raise self.refusal(move)
        return Ply(self.mover, parsed.uci(), self.board.san_and_push(parsed))

    def enter(self, text: str) -> str:
        move = self.parse(text)
        self.board.push(move)
        return move.uci()

    def jump(self, setup: str = "") -> Ply:
        if setup:
            raise MoveError("a game of chess is set up by its FEN tag")
        if self.board.is_check():
            raise MoveError("a side that is in check cannot make a null move")
        return Ply(self.mover, NULL_MOVE, self.board.san_and_push(chess.Move.null()))

    @property
    def must_pass(self) -> bool:
        return False

    def parse(self, text: str) -> chess.Move:
        """SAN or coordinates, however people spell them."""
        moves, is_notation = set(), False
        for spelling in _spellings(text):
            try:
                move = self.board.parse_san(spelling)
                if move and spelling == text:
                    return move
                moves.add(move)
            except chess.AmbiguousMoveError:
                cause = "more than one piece can make it; add the file or rank, as in Nbd2"
                raise MoveError(f"{quoted(text)} is ambiguous: {cause}") from None
            except ValueError as error:
                is_notation |= isinstance(error, chess.IllegalMoveError)
            # As in SAN itself, a small `b` is a pawn if it can be.
            if moves and text[0] == "b":
                break
        moves.discard(chess.Move.null())
        if len(moves) > 1:
            choices = " or ".join(sorted(map(self.board.san, moves)))
            raise MoveError(f"{quoted(text)} is ambiguous: write {choices}")
        if moves:
            return moves.pop()
        if is_notation:
            is_over = not any(self.board.generate_legal_moves())
            raise _IllegalMove(f"illegal move {quoted(text)}{': the game is over' * is_over}")
        raise MoveError(f"illegal move {quoted(text)}: it is not a move in English notation")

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
        if board.halfmove_clock >= 100:
            return Outcome.DRAW, "Fifty-move rule"
        # A position cannot stand for the third time in fewer than eight reversible plies.
        if board.halfmove_clock >= 8 and board.is_repetition(3):
            return Outcome.DRAW, "Threefold repetition"
        return None

    @property
    def made_progress(self) -> bool:
        return not self.board.halfmove_clock

    def can_win(self, side: int) -> bool:
        return can_mate(self.board, chess.BLACK if side else chess.WHITE)

    def refusal(self, text: str) -> MoveError:
        legal = " ".join(sorted(map(self.board.san, self.board.legal_moves)))
        why = f"; the legal moves are {legal}" if legal else ": the game is over"
        return MoveError(f"illegal move {quoted(text)}{why}")


def _spellings(text: str) -> Iterator[str]:
    """The text itself first. No other is made until it is needed, and none is given twice."""
    yield text
    if len(text) <= _LONGEST_MOVE:
        yield from (spelling for spelling in _respellings(text) if spelling != text)


def _respellings(text: str) -> Iterator[str]:
    word = _NEEDLESS.sub("", text.translate(_LETTERS))
    if _CASTLING.fullmatch(word):
        yield "-".join("O" * len(word.replace("-", "")))
    elif squares := _COORDINATES.fullmatch(word):
        yield "".join(squares.groups()).lower()
        yield word.capitalize()
    elif word.isupper() or word.islower():
        yield word.lower()
        yield word.capitalize()
    else:
        # Here the case means something. `Dxe4` is a German queen, not a pawn.
        yield word


class ChessNotation(Notation):
    position_word = "FEN"
    move_pattern = re.compile(r"(?i)[♔-♟]?[a-z]{0,3}[-x]?[a-h][1-8]|o-o|0-0")
    position_pattern = re.compile(r'"?(?:\w+/){3}')

    @property
    def is_shuffled(self) -> bool:
        return bool(self.rules.settings["chess960"] == "true")

    def shuffled(self) -> Notation:
        return notation_of(_CHESS960)

    def board(self, start: "Position | str | None" = None) -> ChessBoard:
        if start is None:
            return ChessBoard(chess.Board(chess960=self.is_shuffled))
        return ChessBoard(read_fen(str(start), self.is_shuffled))

    def read(self, position: "Position | str", text: str) -> str:
        try:
            return super().read(position, text)
        except _IllegalMove:
            raise self.board(position).refusal(text.strip()) from None

    def fresh_start(self) -> str | None:
        if not self.is_shuffled:
            return None
        return chess.Board.from_chess960_pos(random.randrange(960)).shredder_fen()

    def game_tags(self) -> dict[str, str]:
        # Of its many names, this is the one that both Cute Chess and python-chess read.
        return {"Variant": "fischerandom"} if self.is_shuffled else {}

    @classmethod
    def game_named_by(cls, tags: Mapping[str, str]) -> str | None:
        return _CHESS960 if _CHESS960_NAMES.fullmatch(tags.get("Variant", "")) else None

    @classmethod
    def translations(cls, words: Sequence[str], tags: Mapping[str, str]) -> dict[str, list[str]]:
        return translations(words, tags.get("FEN"))

    def read_start(self, text: str) -> tuple[Notation, Board]:
        chess960 = self.is_shuffled
        board = parse_epd(text, chess960)[0] if is_epd(text) else parse_fen(text, chess960)
        return self.shuffled() if board.chess960 else self, ChessBoard(board)
