"""A game's tokens played through on a board, to give its tree of moves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile

from movegen.errors import MoveError, quoted
from uci_engine.engine.engine import LONGEST_GAME
from uci_engine.formats.board import Board
from uci_engine.formats.record import NULL_MOVE, Move, Outcome
from uci_engine.formats.text import BadEntry
from uci_engine.formats.tokens import GameText, Token

_GLYPHS = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "‼": 3, "⁇": 4, "⁉": 5, "⁈": 6},
    **{"□": 7, "=": 10, "∞": 13, "⩲": 14, "+=": 14, "+/=": 14, "⩱": 15, "=+": 15, "=/+": 15},
    **{"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19, "=/=": 10, "N": 146},
}
_MARKED = re.compile(r"(.*?)([!?‼⁇⁉⁈]{0,4})(\+/?[-=]|[-=]/?\+|[□=∞⩲⩱±∓])?[*,.]?")
_FILLERS = ("", "+", "++", "#", "-", "e.p", "ep")
_NULL_MOVES = ("--", "z0", "0000", "@@@@", "null", "<>")
_PASSES = ("pa", *_NULL_MOVES)
_CLOSING_WORD = re.compile(
    r"(?i)(white|black|red|and|resign(s|ed)?|drawn?|wins|(check|stale)?mate)\W?"
)
_MOVE_SHAPE = re.compile(r"[A-Za-z]\d|O-O|\d[-x][1-9]")
_LONGEST_WORD = 100
_CLOCK = re.compile(r" ?\[%clk\s++(?:(\d{1,4}):)?(\d{1,3}):(\d\d?(?:\.\d{1,6})?)\s*\]")
# Draughts players give two points for a game.
_OUTCOMES = {
    **dict.fromkeys(("1-0", "2-0"), Outcome.FIRST_WINS),
    **dict.fromkeys(("0-1", "0-2"), Outcome.SECOND_WINS),
    **dict.fromkeys(("1/2-1/2", "1/2", "1-1"), Outcome.DRAW),
}


def read_outcome(text: str) -> Outcome | None:
    halves = re.sub(r"½|0[.,]5", "1/2", text)
    return _OUTCOMES.get(halves.replace(" ", "").replace(":", "-"))


def read_score(text: str) -> Outcome | None:
    """Each player's points, as in `64-0`, which is how games that keep a score are recorded."""
    score = re.fullmatch(r"(\d{1,3}) ?[-:] ?(\d{1,3})", text)
    if not score or not any(points := [int(each) for each in score.groups()]):
        return None
    return Outcome.win_for(None if points[0] == points[1] else int(points[0] < points[1]))


def unread_in(comment: str) -> str:
    """If a line's last comment is what `Entry.read` makes of the moves past a null move, why."""
    words = list(
        dropwhile(lambda word: word.lower() not in (*_NULL_MOVES, "/fen"), comment.split())
    )
    if not any(map(_MOVE_SHAPE.search, words[1:])):
        return ""
    return f"the moves after {quoted(words[0])} are only a comment"


class NullMove(MoveError):
    """Annotators use one to show a threat. No game's rules allow it."""


class MoveReader:
    """Reads the moves of one game. The board is left at the end of the main line.

    Only for a transcript does a line go on past a null move. `is_scored` lets a score end the game.
    """

    def __init__(
        self,
        file: str,
        game: GameText,
        board: Board,
        *,
        is_transcript: bool = False,
        is_scored: bool = False,
    ) -> None:
        self.result = game.result
        self.unread = ""
        """Why the main line stops short of its last moves, if it does."""
        self.cuts: list[BadEntry] = []
        """Each fault from which on a line is kept only as a comment."""
        self._file, self._game, self._board = file, game, board
        self._is_transcript, self._is_scored = is_transcript, is_scored
        self._last_word = next((t for t in reversed(game.tokens) if t.kind == "word"), None)

    def tree(self) -> tuple[list[Move], str]:
        """The main line, and the comment before it. Raises `BadEntry`."""
        return self._line(iter(self._game.tokens), is_main=True)

    def take(self, word: Token) -> tuple[list[str], list[int]]:
        """Play what one word holds, which may be no move or several, and give its glyphs too."""
        text = word.text
        if text in _GLYPHS and not self._is_move(text):
            return [], [_GLYPHS[text]]
        if text.isdigit() and text[0] != "0" and not self._moves_are_numbers:
            # A move's number without its full stop.
            return [], []
        try:
            return self._enter(text), []
        except MoveError as error:
            refusal = error
        if word is self._last_word and self._is_result(text):
            self.result = text
            return [], []
        nags = []
        if len(text) <= _LONGEST_WORD and (marked := _MARKED.fullmatch(text)):
            text, nags = marked[1], [_GLYPHS[m] for m in (marked[2][:2], marked[3]) if m in _GLYPHS]
        if text.lower() in _PASSES and self._board.must_pass:
            return [self._board.play("pass").move], nags
        if text.lower() in _NULL_MOVES:
            raise NullMove(f"{quoted(text)} is a null move")
        if text.lower() in _FILLERS:
            return [], nags
        if text != word.text:
            try:
                return self._enter(text), nags
            except MoveError as error:
                refusal = error
        if moves := self._run_together(text):
            return moves, nags
        raise refusal

    def fault(self, word: Token, error: MoveError) -> BadEntry:
        return BadEntry(self._file, word.line, f"at move {self._board.number}, {error}")

    def _line(self, tokens: Iterator[Token], is_main: bool) -> tuple[list[Move], str]:
        # What comes before the first move gathers on a stand-in.
        line = [Move("")]
        remarks: defaultdict[int, list[str]] = defaultdict(list)
        # Those after a move's variations lead on to what comes next.
        leading: defaultdict[int, list[str]] = defaultdict(list)
        for token in tokens:
            last = len(line) - 1
            texts = (leading if line[-1].variations else remarks)[last]
            if token.kind in ("word", "setup"):
                try:
                    self._add_word(line, token)
                except MoveError as error:
                    if is_main and isinstance(error, NullMove):
                        self.unread = f"at move {self._board.number}, {error}"
                    elif is_main and not self._closes(token):
                        raise self.fault(token, error) from None
                    if not is_main or self.unread:
                        self.cuts.append(self.fault(token, error))
                    # The game itself is sound, so it opens, and these words are kept as words.
                    texts += _as_written(token), _rest_of_line(tokens)
                    break
            elif token.kind == "comment":
                texts.append(token.text)
            elif token.kind == "nag":
                line[-1].nags.append(int(token.text))
            elif token.kind == "close":
                break
            elif words := self._add_variation(line[-1], tokens) if last else _rest_of_line(tokens):
                texts.append(f"({words})")
            elif last in leading and line[-1].variations:
                first = line[-1].variations[-1][0]
                first.preface = _joined([*leading.pop(last), first.preface])
        for index, texts in remarks.items():
            line[index].comment = _joined(texts)
            if index:
                line[index].comment = _without_clock(line[index].comment, line[index])
        for index, texts in leading.items():
            move = line[index]
            text = _without_clock(_joined(texts), move)
            if index + 1 < len(line):
                line[index + 1].preface = text
            elif self._is_transcript:
                move.afterword = text
            else:
                move.comment = _joined([move.comment, text])
        return line[1:], line[0].comment

    def _add_word(self, line: list[Move], word: Token) -> None:
        try:
            if word.kind == "setup":
                raise NullMove("the board is set up anew")
            moves, nags = self.take(word)
            line += map(Move, moves)
            line[-1].nags += nags
        except NullMove:
            if not self._is_transcript:
                raise
            line.append(self._jump(word.text if word.kind == "setup" else ""))
        if len(line) > LONGEST_GAME + 1:
            raise MoveError(f"a game has at most {LONGEST_GAME} plies")

    def _jump(self, setup: str) -> Move:
        try:
            self._board.jump(setup)
        except MoveError as error:
            raise NullMove(str(error)) from None
        return Move(NULL_MOVE, setup=setup and self._board.position())

    def _is_result(self, text: str) -> bool:
        is_score = self._is_scored and read_score(text)
        return bool(is_score or read_outcome(text) or text == self._game.tags.get("Result"))

    def _add_variation(self, move: Move, tokens: Iterator[Token]) -> str:
        """Returns its words, if it has no move to hold them."""
        self._board.undo()
        variation, preface = self._line(tokens, is_main=False)
        for _ in variation:
            self._board.undo()
        self._board.follow(move)
        if not variation:
            return preface
        variation[0].preface = preface
        move.variations.append(variation)
        return ""

    def _enter(self, text: str) -> list[str]:
        board = self._board
        try:
            return [board.enter(text)]
        except MoveError:
            # Records mostly leave out a pass that is forced.
            if not board.must_pass:
                raise
        board.play("pass")
        try:
            return ["pass", board.enter(text)]
        except MoveError:
            board.undo()
            raise

    def _run_together(self, text: str) -> list[str]:
        """Moves with only commas between them; or in a bare list with nothing, as in `f5d6c3`."""
        played: list[str] = []
        if "," not in text and (self._game.is_numbered or len(text) < 2):
            return played
        try:
            for part in filter(None, text.split(",")):
                start = 0
                while start < len(part) and len(played) <= LONGEST_GAME:
                    piece = self._next_piece(part, start)
                    played += self._enter(piece)
                    start += len(piece)
        except MoveError:
            for _ in played:
                self._board.undo()
            return []
        return played

    def _next_piece(self, text: str, start: int) -> str:
        board, ahead = self._board, text[start : start + _LONGEST_WORD].lower()
        legal = [] if self._game.is_numbered else board.legal_moves()
        if legal == ["pass"] and not ahead.startswith("pass"):
            board.play("pass")
            legal = board.legal_moves()
            board.undo()
        return max(filter(ahead.startswith, legal), key=len, default="") or text[start:]

    def _closes(self, word: Token) -> bool:
        """Whether it begins a last remark, such as `Black resigns`, that lacks its braces."""
        if not _CLOSING_WORD.fullmatch(word.text):
            return False
        rest = dropwhile(lambda token: token is not word, self._game.main_line())
        return not any(re.search(r"\d", token.text) for token in rest)

    def _is_move(self, text: str) -> bool:
        return text.isalpha() and text.lower() in self._board.legal_moves()

    @cached_property
    def _moves_are_numbers(self) -> bool:
        legal = self._board.legal_moves()
        return not legal or any(move.isdigit() for move in legal)


def _joined(texts: list[str]) -> str:
    return " ".join(filter(None, texts))


def _without_clock(comment: str, move: Move) -> str:
    """The time that the comment gives goes on the move."""
    if not (clock := _CLOCK.search(comment)):
        return comment
    hours, minutes, seconds = clock.groups("0")
    move.clock = round(3600 * int(hours) + 60 * int(minutes) + float(seconds), 3)
    return (comment[: clock.start()] + comment[clock.end() :]).strip()


def _as_written(token: Token) -> str:
    return {"nag": "${}", "setup": '/FEN "{}"/'}.get(token.kind, "{}").format(token.text)


def _rest_of_line(tokens: Iterator[Token]) -> str:
    words, depth = [], 0
    for token in tokens:
        depth += (token.kind == "open") - (token.kind == "close")
        if depth < 0:
            break
        words.append(_as_written(token))
    return " ".join(words)
