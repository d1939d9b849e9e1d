"""Cutting PGN, and the formats that copy its layout, into games. No game's rules are needed.

python-chess's reader passes over what it does not understand, so that the German `Sf3` becomes the
pawn move `f3`. Nor can it say on which line a fault lies, or read any game but chess.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from movegen.errors import quoted
from uci_engine.formats.comments import unwrap
from uci_engine.formats.text import COMMENT_MARKS, plain

DEEPEST_VARIATION = 200
LONGEST_TAG = 4096
_MOST_TOKENS = 500_000

_TAG = rf"""
    \[\s*(?P<tag>\w[\w+\#=:.-]{{0,254}}+)\s*
    "(?P<value> (?:[^"\\]|\\.){{0,{LONGEST_TAG}}}+ | .{{0,{LONGEST_TAG}}}? )"\s*\]
"""
_TAG_LINE = re.compile(rf"\s*{_TAG}\s*$", re.VERBOSE)
_UNQUOTED_TAG_LINE = re.compile(r"\s*\[\s*(?P<tag>[A-Za-z][\w-]*+) ++(['‘]?)([^\"\]]*?)['’]?\]\s*$")
_TOKEN = re.compile(
    _TAG
    + r"""
    | (?P<forum> \[/?(?i:pgn)\] )
    | (?P<brace> \{ ) | ;(?P<remark> .* )
    | (?P<result> (?: 1\ ?-\ ?0 | 0\ ?-\ ?1 | (?:1/2|½|0[.,]5)(?:\ ?[-:]\ ?(?:1/2|½|0[.,]5))? | \*
                    | 2-0 | 1-1 | 0-2 )
                  (?![\w/:*-]) )
    | /(?: FEN\s*"? | (?=[BW]:) ) (?P<setup> [^/"]{1,4096}+ ) "?\s*/
    | \( (?P<strength> [!?]{1,4} ) \)
    | (?P<first> 1[ \t]*+\.(?![ \t]*[.…]) )
    | (?P<number> \d++[ \t]*+[.…]+ | [.…]+ )
    | \$(?P<nag> [0-9]{1,3} ) (?!\d)
    | (?P<word> (?: \d\d?\ ?[-x]\ ?(?=\d) ){0,16}  # draughts moves may have spaces: 11 - 15
                [^\s(){}\[\];$]+
                (?: \( (?![=!?]) [^\s()\d]{1,4}\)[+\#!?]* )?  # a8(Q); but (=) offers a draw
      )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<stray> \S+ )
    """,
    re.VERBOSE,
)
_RULE = re.compile(r"\s*(?:[-=_*~+] ?){3,}\s*$")
# Between games, text is a heading unless it starts as a game does: with a tag, a comment, or a word
# that has a digit and is no link. A game may follow on the same line.
_HEADING = re.compile(
    r"\s*+(?![\[{]|/FEN)(?:https?://\S++|[^\s\d]++)(?!\S).*?(?=(?<!\S)1\.|\[\w+ \"|$)"
)
_DRAUGHTS_MOVE = re.compile(r"\d\d?[-x:]\d")
_NEXT_NUMBER = re.compile(r"\s*\d+ ?\.")
USUAL_TAGS = {
    name.lower(): name
    for name in (
        *("Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteElo", "BlackElo"),
        *("FEN", "SetUp", "Variant", "GameType", "TimeControl", "Termination", "ECO", "Opening"),
    )
}
_NOTATION_TAGS = ("FEN", "Result", "Variant", "GameType")
"""The others hold people's own words."""

Kind = Literal["word", "nag", "comment", "open", "close", "setup"]


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int


@dataclass(slots=True)
class GameText:
    """One game, of which nothing is known yet but its layout."""

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    result: str = ""
    """As written after the moves."""
    is_numbered: bool = False
    is_position: bool = False
    """It is a line in a file of positions, and not the record of a game."""
    fault: tuple[int, str] | None = None
    """The first thing that was wrong, and its line."""
    is_open: bool = False
    """Nothing ended it but a line that begins with `1.`, which may be its own second move."""

    def main_line(self) -> Iterator[Token]:
        depth = 0
        for token in self.tokens:
            if token.kind == "word" and not depth:
                yield token
            depth += (token.kind == "open") - (token.kind == "close")


def split_games(lines: Iterable[tuple[int, str]]) -> Iterator[GameText]:
    splitter = _Splitter()
    for number, line in lines:
        splitter.read(number, line)
        yield from splitter.finished
        splitter.finished.clear()
    splitter.end()
    yield from splitter.finished


def is_tag_line(line: str) -> bool:
    return bool(_TAG_LINE.match(plain(line)))


class _Splitter:
    def __init__(self) -> None:
        self.finished: list[GameText] = []
        self._game: GameText | None = None
        self._in_moves = False
        self._open_variations: list[int] = []
        self._comment: list[tuple[str, int]] | None = None
        """Its part of each line so far, and the length of that line."""
        self._comment_line = 0
        self._preface: list[Token] = []
        """The comment that stands before the next game."""
        self._after_blank = False
        self._line = 0

    def read(self, number: int, verbatim: str) -> None:
        self._line = number
        if "\0" in verbatim:
            # A crash leaves zeros where a file's blocks were, so nothing beside them is whole.
            before, after = verbatim.partition("\0")[0], verbatim.rpartition("\0")[2]
            self.read(number, before)
            self._comment, self._in_moves = None, True
            self._fail("the file is damaged here: it holds zero bytes")
            verbatim = after
        line = plain(verbatim)
        if (start := self._skip(line, verbatim)) is not None:
            self._read_tokens(line, verbatim, start)
        self._after_blank = not line.strip()

    def end(self) -> None:
        if self._comment is not None:
            self._give_up_comment()
        self._finish()

    def _skip(self, line: str, verbatim: str) -> int | None:
        """Where the line's tokens begin, if it has any."""
        if self._comment is not None:
            tag = _TAG_LINE.match(line)
            if not tag or not (self._after_blank or tag["tag"].lower() == "event"):
                return self._read_comment(verbatim, 0)
            self._give_up_comment()
        bare = line.lstrip()
        if not bare or _RULE.match(line):
            return None
        if bare.startswith(COMMENT_MARKS) and not (bare[0] == ";" and self._game):
            return None
        if bare[0] == "[" and (tag := _UNQUOTED_TAG_LINE.match(line)):
            self._add_tag(tag["tag"], verbatim[tag.start(3) : tag.end(3)])
            return None
        return self._after_heading(line, 0)

    def _after_heading(self, line: str, start: int) -> int:
        heading = None if self._game else _HEADING.match(line, start)
        return heading.end() if heading else start

    def _read_tokens(self, line: str, verbatim: str, start: int) -> None:
        indent = len(line) - len(line.lstrip())
        while token := _TOKEN.search(line, start):
            kind, start = token.lastgroup, token.end()
            if line.startswith(")", start) and token[0].isdigit() and self._is_typed:
                self._begin_moves().is_numbered, start = True, start + 1
            elif kind == "word" and token[0] == "0-0" and self._is_draughts:
                # Both players forfeit. In chess these are the words for castling.
                start = self._add_result(token[0], line, verbatim, start)
            elif kind == "word" and token[0][0] == "%" and self._is_draughts:
                return
            elif kind == "strength":
                self._add("word", token["strength"])
            elif kind == "setup":
                self._set_up(token["setup"].strip())
            elif kind == "word":
                self._add("word", sys.intern(token[0].replace(" ", "")))
            elif kind == "number":
                self._begin_moves().is_numbered = True
            elif kind == "first":
                self._first_move(token.start() == indent)
            elif kind == "value":
                self._add_tag(token["tag"], verbatim[token.start("value") : token.end("value")])
            elif kind == "brace":
                self._comment, self._comment_line = [], self._line
                start = self._read_comment(verbatim, start) or len(line)
            elif kind == "remark" and self._is_typed and _NEXT_NUMBER.match(token["remark"]):
                # As newspapers print it: `1. e4 e5; 2. Nf3`.
                start = token.start("remark")
            elif kind == "remark":
                self._add_comment(verbatim[token.start("remark") :])
            elif kind == "result":
                start = self._add_result(token[0], line, verbatim, start)
            elif kind == "nag":
                self._add("nag", token["nag"])
            elif kind == "open":
                self._add("open", "(")
                self._open_variations.append(self._line)
                if len(self._open_variations) > DEEPEST_VARIATION:
                    self._fail(f"variations are nested more than {DEEPEST_VARIATION} deep")
            elif kind == "close" and self._open_variations:
                self._open_variations.pop()
                self._add("close", ")")
            elif kind != "forum":
                is_tag = token[0][0] == "["
                if is_tag and token.start() == indent and self._after_blank:
                    # A broken tag spoils the game that it begins, not the one before.
                    self._finish_before_tag()
                if is_tag and len(line) - start > LONGEST_TAG:
                    self._fail(f"a tag is broken, or has more than {LONGEST_TAG} characters")
                else:
                    self._fail(f"{quoted(token[0])} is not a move, a tag or a comment")
                if is_tag or not self._in_moves:
                    return

    @property
    def _is_typed(self) -> bool:
        """Whether this is the main line of a game without tags, which need not keep to PGN."""
        return not (self._open_variations or (self._game and self._game.tags))

    @property
    def _is_draughts(self) -> bool:
        if not self._game:
            return False
        first = next(self._game.main_line(), None)
        if first is None:
            return "GameType" in self._game.tags
        return bool(_DRAUGHTS_MOVE.match(first.text)) and first.text[:2] != "0-"

    def _set_up(self, position: str) -> None:
        game = self._begin()
        if self._in_moves or position.endswith("::"):
            self._add("setup", position)
        else:
            game.tags["FEN"] = position

    def _first_move(self, begins_line: bool) -> None:
        # Books often leave out results. Then a new move 1 begins the next game.
        game = self._game
        if game and self._in_moves and begins_line and not self._open_variations:
            game.is_open = True
            self._finish(before_another=True)
        self._begin_moves().is_numbered = True

    def _add_tag(self, name: str, value: str) -> None:
        name = USUAL_TAGS.get(name.lower(), name)
        value = re.sub(r'\\(["\\])', r"\1", value)
        if name in _NOTATION_TAGS:
            value = plain(value).strip()
        self._finish_before_tag()
        tags = self._game.tags if self._game else {}
        if name in tags and (self._after_blank or "FEN" in tags or "Result" in tags):
            self._finish()
        game = self._begin()
        if game.tags.setdefault(name, value) != value and len(game.tags[name]) < LONGEST_TAG:
            game.tags[name] += f"; {value}"
        if len(game.tags) > _MOST_TOKENS:
            game.tags.popitem()
            self._fail("the game is too long")

    def _finish_before_tag(self) -> None:
        if self._in_moves:
            self._finish(before_another=True)

    def _add_result(self, text: str, line: str, verbatim: str, end: int) -> int:
        """Returns where to read on."""
        if self._open_variations or not self._game:
            return end
        self._game.result = text
        if remark := re.compile(r"\s*\{([^}]*)\}").match(verbatim, end):
            self._add_comment(remark[1])
            end = remark.end()
        self._finish()
        return self._after_heading(line, end)

    def _read_comment(self, verbatim: str, start: int) -> int | None:
        """Returns where the comment ends, if that is on this line."""
        assert self._comment is not None
        end = verbatim.find("}", start)
        self._comment.append((verbatim[start : None if end < 0 else end + 1], len(verbatim)))
        if end < 0:
            return None
        text, self._comment = unwrap(self._comment).removesuffix("}"), None
        self._add_comment(text)
        return end + 1

    def _give_up_comment(self) -> None:
        self._comment = None
        self._fail("a comment is never closed", self._comment_line)
        self._finish()

    def _add_comment(self, text: str) -> None:
        token = Token("comment", text.strip(), self._line)
        if self._game:
            self._append(self._game, token)
        elif len(self._preface) < _MOST_TOKENS:
            self._preface.append(token)

    def _add(self, kind: Kind, text: str) -> None:
        self._append(self._begin_moves(), Token(kind, text, self._line))

    def _append(self, game: GameText, token: Token) -> None:
        if len(game.tokens) < _MOST_TOKENS:
            game.tokens.append(token)
        else:
            self._fail("the game is too long")

    def _begin(self) -> GameText:
        if self._game is None:
            self._game, self._preface = GameText(self._line, tokens=self._preface), []
        return self._game

    def _begin_moves(self) -> GameText:
        self._in_moves = True
        return self._game or self._begin()

    def _fail(self, cause: str, line: int | None = None) -> None:
        game = self._begin()
        game.fault = game.fault or (line or self._line, cause)

    def _finish(self, before_another: bool = False) -> None:
        if self._open_variations:
            self._fail("a variation is never closed", self._open_variations[0])
        if self._game and not _is_heading(self._game, before_another):
            self.finished.append(self._game)
        self._game, self._in_moves, self._open_variations = None, False, []


def _is_heading(game: GameText, before_another: bool) -> bool:
    """Such as `2024 club games` or `1. Bundesliga`."""
    if game.tags or game.result:
        return False
    words = [token.text for token in game.tokens if token.kind == "word"]
    has_moves = any(re.search(r"[^\W\d_]\d|\d[-x:]\d", word) for word in words)
    has_prose = any(re.fullmatch(r"[^\W\d_]{3,}\W?", word) for word in words)
    is_label = before_another and not game.fault and len(words) + game.is_numbered < 2
    return not has_moves and (has_prose or is_label)
