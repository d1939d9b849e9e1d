"""Writing a record as PGN, or as whatever format of the same layout its game has."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from uci_engine.formats.board import Board, Ply
from uci_engine.formats.colours import by_colour
from uci_engine.formats.comments import LINE_WIDTH, words_of
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Record
from uci_engine.formats.tokens import LONGEST_TAG, is_tag_line


def format_game(record: Record) -> str:
    """It ends in a blank line, so games can be joined. Raises `MoveError` at an illegal move."""
    return format_tags(tags_of(record)) + format_moves(record)


def tags_of(record: Record) -> dict[str, str]:
    """The seven that every game must have, then what sets the game up, then the record's others."""
    notation = notation_of(record.game)
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= dict.fromkeys(notation.player_tags, "?")
    fields = {"Result": record.result or record.tags.get("Result", "*"), **notation.game_tags()}
    if record.start:
        fields |= {"SetUp": "1", "FEN": record.start}
    own = {tag: value for tag, value in by_colour(record.tags).items() if tag not in fields}
    return tags | fields | own


def format_tags(tags: Mapping[str, str]) -> str:
    return "".join(f'[{_tag_name(tag)} "{_escape(value)}"]\n' for tag, value in tags.items()) + "\n"


def format_moves(record: Record, plies: Sequence[Ply] | None = None) -> str:
    """`plies`, if the game has no variations and has been spelled already, saves replaying it."""
    notation = notation_of(record.game)
    board = notation.board(record.start)
    tokens = _line(record.moves, board, iter(plies) if plies else None)
    return _wrap([*_comment(record.comment), *tokens, record.result or "*"]) + "\n\n"


def _line(moves: Sequence[Move], board: Board, plies: Iterator[Ply] | None = None) -> list[str]:
    tokens: list[str] = []
    number, last_side, was_interrupted = board.number, None, True
    for move in moves:
        variations = [_variation(line, board) for line in move.variations if line]
        side, _, text = next(plies) if plies else board.follow(move)
        number += side == 0 and last_side == 1
        # A player who moves twice gets one number.
        is_numbered = side == 0 or was_interrupted or move.preface
        if side != last_side and is_numbered and text[0] != "/":
            text = f"{number}{'...' if side else '.'} {text}"
        tokens += [*_comment(move.preface), text, *(f"${nag}" for nag in move.nags)]
        remarks = _comment(" ".join(filter(None, (move.comment, _clock(move.clock)))))
        tokens += chain(remarks, *variations, _comment(move.afterword))
        last_side, was_interrupted = side, bool(remarks or variations) or side == last_side
    return tokens


def _variation(moves: Sequence[Move], board: Board) -> list[str]:
    tokens = _line(moves, board)
    for _ in moves:
        board.undo()
    return ["(", *tokens, ")"]


def _comment(text: str) -> list[str]:
    lines = [_printable(line).strip() for line in text.strip().splitlines()]
    if "}" in text:
        # Braces cannot hold one. The other kind of comment runs to the end of its line.
        parts = textwrap.wrap(
            " ".join(lines), LINE_WIDTH - 2, break_long_words=False, break_on_hyphens=False
        )
        return [f"; {part}\n" for part in parts]
    if not lines:
        return []
    if any(map(is_tag_line, lines)):
        lines = [" ".join(lines)]
    lines[0] = "{" + lines[0]
    lines[-1] += "}"
    if len(lines) == 1 and len(lines[0]) <= LINE_WIDTH:
        return lines
    tokens = words_of(lines[0])
    for line in lines[1:]:
        first, *rest = words_of(line) or [""]
        tokens += f"\n {first}".rstrip(" "), *rest
    return tokens


def _clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, milliseconds = divmod(round(1000 * max(seconds, 0)), 60_000)
    fraction = f".{milliseconds % 1000:03}".rstrip("0").rstrip(".")
    return f"[%clk {minutes // 60}:{minutes % 60:02}:{milliseconds // 1000:02}{fraction}]"


def _wrap(tokens: Iterable[str]) -> str:
    """A token may ask for a line break, before itself or after."""
    pieces, width = list[str](), 0
    for token in tokens:
        if width and token[0] != "\n":
            token = ("\n" if width + 1 + len(token.rstrip()) > LINE_WIDTH else " ") + token
        pieces.append(token)
        width = len(token) - token.rfind("\n") - 1 if "\n" in token else width + len(token)
    return "".join(pieces)


def _tag_name(name: str) -> str:
    return re.sub(r"^\W|[^\w+#=:.-]", "_", name)[:255] or "_"


def _escape(value: str) -> str:
    line = re.sub(r"[\x00-\x1f\x7f]", " ", value[:LONGEST_TAG])
    return line.replace("\\", "\\\\").replace('"', '\\"')


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", " ", text)
