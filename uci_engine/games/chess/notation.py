"""Chess as people write it. What they type is tidied, and handed to the compiled SAN matcher."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from movegen.errors import MoveError, quoted
from movegen.games.chess.play import LONGEST_COUNT
from movegen.games.chess.rules import Chess
from movegen.games.chess.san import AMBIGUOUS, ILLEGAL
from movegen.position import Position
from uci_engine.formats.board import Board, Ply, RulesBoard
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import NULL_MOVE, Outcome
from uci_engine.games.chess.epd import is_epd, parse_epd, parse_fen
from uci_engine.games.chess.helpmates import can_mate
from uci_engine.games.chess.languages import translations

_CHESS960 = "chess:chess960=true"
_CHESS960_NAMES = re.compile(r"(?i)(chess ?)?960|fischer ?r?andom( ?chess)?|frc|freestyle|wild/fr")
_LETTERS = str.maketrans("♔♕♖♗♘♚♛♜♝♞×:Оо", "KQRBNKQRBNxxOo", "♙♟\ufe0e\ufe0f()/")
_NEEDLESS = re.compile(r"(?i)^p(?=[a-h])|(?:\s*e\.?p\.?|ch|mate|[+#†‡x])+$")
_CASTLING = re.compile(r"(?i)[o0](-?[o0]){1,2}")
_COORDINATES = re.compile(r"(?i)([a-h][1-8])[-x]?([a-h][1-8])=?([qrbnk]?)")
_LONGEST_MOVE = 24


class _IllegalMove(MoveError):
    """Spelling out the legal moves costs more than reading a game, so a file's faults do not."""


class ChessBoard(RulesBoard):
    side_names = Chess.players

    @property
    def number(self) -> int:
        return self.ply // 2 + 1

    @property
    def ply(self) -> int:
        return int(self.now.state.plies_played)

    def play(self, move: str) -> Ply:
        before = self.now
        try:
            code = before.parse_move(move)
        except MoveError:
            raise _refusal(before, move) from None
        self._go_to(before.after(code))
        return Ply(before.mover, before.move_text(code), san(before, code, self.now))

    def enter(self, text: str) -> str:
        before = self.now
        code = read_move(before, text)
        self._go_to(before.after(code))
        return before.move_text(code)

    def jump(self, setup: str = "") -> Ply:
        before = self.now
        if setup:
            raise MoveError("a game of chess is set up by its FEN tag")
        if before.state.checkers:
            raise MoveError("a side that is in check cannot make a null move")
        state = before.state.new()
        cast(Chess, before.rules).null_move(before.state, state)
        state.reversible_plies = min(state.reversible_plies + 1, LONGEST_COUNT)
        self._go_to(Position(before.rules, state))
        return Ply(before.mover, NULL_MOVE, "--")

    @property
    def must_pass(self) -> bool:
        return False

    def ending(self) -> tuple[Outcome, str] | None:
        if not (result := self.now.result):
            return None
        if result.winner is None:
            return Outcome.DRAW, result.reason.capitalize()
        deed = "mates" if result.reason == "checkmate" else f"wins: {result.reason}"
        return Outcome.win_for(result.winner), f"{self.side_names[result.winner]} {deed}"

    @property
    def made_progress(self) -> bool:
        return not self.now.state.reversible_plies

    def can_win(self, side: int) -> bool:
        return can_mate(self.now, side)


def san(position: Position, code: int, after: Position | None = None) -> str:
    rules = cast(Chess, position.rules)
    return rules.san(position.state, code, (after or position.after(code)).state)


def read_move(position: Position, text: str) -> int:
    """SAN or coordinates, however people spell them."""
    rules, moves, is_notation = cast(Chess, position.rules), set(), False
    for spelling in _spellings(text):
        move = rules.match(position.state, spelling)
        if move > 0:
            # As in SAN itself, a small `b` is a pawn if it can be.
            if spelling == text or text[0] == "b":
                return move
            moves.add(move)
        elif move == AMBIGUOUS:
            cause = "more than one piece can make it; add the file or rank, as in Nbd2"
            raise MoveError(f"{quoted(text)} is ambiguous: {cause}")
        is_notation |= move == ILLEGAL
    if len(moves) > 1:
        choices = " or ".join(sorted(san(position, move) for move in moves))
        raise MoveError(f"{quoted(text)} is ambiguous: write {choices}")
    if moves:
        return moves.pop()
    if is_notation:
        is_over = not position.codes
        raise _IllegalMove(f"illegal move {quoted(text)}{': the game is over' * is_over}")
    raise MoveError(f"illegal move {quoted(text)}: it is not a move in English notation")


def _refusal(position: Position, text: str) -> MoveError:
    legal = " ".join(sorted(san(position, code) for code in position.codes))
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
    archiving = "uci_engine.games.chess.archiving:ChessArchiving"
    move_pattern = re.compile(r"(?i)[♔-♟]?[a-z]{0,3}[-x]?[a-h][1-8]|o-o|0-0")
    position_pattern = re.compile(r'"?(?:\w+/){3}')

    @property
    def is_shuffled(self) -> bool:
        return cast(Chess, self.rules).chess960

    def board(self, start: Position | str | None = None) -> ChessBoard:
        return ChessBoard(self._position(start))

    def spell_move(self, before: Position, code: int, after: Position) -> str:
        return san(before, code, after)

    def read(self, position: Position | str, text: str) -> str:
        try:
            return super().read(position, text)
        except _IllegalMove:
            raise _refusal(self._position(position), text.strip()) from None

    def fresh_start(self) -> str | None:
        rules = cast(Chess, self.rules)
        return rules.shuffled_start(random.randrange(960)) if self.is_shuffled else None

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
        position = parse_epd(text, self.rules)[0] if is_epd(text) else parse_fen(text, self.rules)
        notation = self if position.rules is self.rules else notation_of(position.rules.spec)
        return notation, notation.board(position)
