"""The moves of a game: the main line in two columns, and each variation beneath its move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from uci_engine.table.snapshot import Mark, Move, Snapshot
from uci_engine.tui import palette

_NUMBER_WIDTH = 4
_WIDEST_COLUMN = 14
_DEEPEST_INDENT = 6
_SIGN_COLOURS = {"?!": palette.CAUTION, "?": palette.BAD, "??": palette.BAD}


@dataclass
class MoveChosen(Message):
    node: int


def sign_of(mark: Mark | None) -> Text:
    if mark is None:
        return Text()
    sign = mark.sign or {"book": "✓", "best": "✓", "good": "~" * mark.exact}.get(mark.grade, "")
    return Text(sign, _SIGN_COLOURS.get(sign, palette.GOOD))


def number_of(move: Move) -> str:
    return f"{move.number}{'…' if move.mover else '.'}"


@dataclass
class _Row:
    margin: str
    entries: list[tuple[int, int, str, int]] = field(default_factory=list)
    """Each one's first column, its width, the number before it and its node."""


class MoveList(ScrollView, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Moves"
        self._moves: Sequence[Move] = ()
        self._main_line: Sequence[int] = ()
        self._on_board: set[int] = set()
        self._cursor = 0
        self._opening = ""
        self._has_signs = True
        self._rows: list[_Row] = []

    def show(self, shown: Snapshot, *, signs: bool) -> None:
        now = shown.moves, shown.main_line, shown.cursor, signs
        if shown.opening != self._opening:
            self._opening, self.border_subtitle = shown.opening, Text(shown.opening)
        if now != (self._moves, self._main_line, self._cursor, self._has_signs):
            has_moved = shown.cursor != self._cursor
            self._moves, self._main_line, self._cursor, self._has_signs = now
            self._on_board = set(shown.line[: [0, *shown.line].index(shown.cursor)])
            self._lay_out(follow=has_moved)

    def on_resize(self) -> None:
        self._lay_out(follow=True)

    def render_line(self, y: int) -> Strip:
        text = Text(style=self.rich_style, end="")
        if row := self._row_at(y):
            text.append(row.margin, palette.FAINT)
            for x, width, number, node in row.entries:
                entry = self._entry(number, node)
                entry.truncate(width, overflow="ellipsis")
                text.pad_right(x - text.cell_len)
                text.append(entry)
        strip = Strip(text.render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and (row := self._row_at(place.y)) and row.entries:
            begun = [node for x, _, _, node in row.entries if x <= place.x]
            self.post_message(MoveChosen(begun[-1] if begun else row.entries[0][-1]))

    def _row_at(self, y: int) -> _Row | None:
        y += self.scroll_offset.y
        return self._rows[y] if y < len(self._rows) else None

    def _entry(self, number: str, node: int) -> Text:
        move, is_current = self._moves[node], node == self._cursor
        style = f"bold {palette.ACCENT}" if is_current else "" if node in self._on_board else "dim"
        return Text.assemble(
            ("▸" if is_current else " ", style),
            (number, palette.FAINT),
            (move.text + "".join(move.glyphs), style),
            sign_of(move.mark if self._has_signs and not move.glyphs[0] else None),
            ("¶" * bool(move.comment), palette.FAINT),
        )

    def _lay_out(self, *, follow: bool) -> None:
        self._rows = list(self._main_rows(self.scrollable_content_region.width))
        self.virtual_size = Size(0, len(self._rows))
        if follow:
            nodes = ([node for *_, node in row.entries] for row in self._rows)
            y = next((y for y, row in enumerate(nodes) if self._cursor in row), 0)
            self.call_after_refresh(self.scroll_to_region, Region(0, y, 1, 1), animate=False)
        self.refresh()

    def _main_rows(self, width: int) -> Iterator[_Row]:
        """Whoever moves again starts a new row."""
        column = max(1, min(_WIDEST_COLUMN, (width - _NUMBER_WIDTH) // 2))
        row, before = None, None
        for move in (self._moves[node] for node in self._main_line):
            if not row or not before or (before.mover, move.mover) != (0, 1):
                is_numbered = not row or not before or before.number != move.number
                yield (row := _Row((f"{move.number}." * is_numbered).rjust(_NUMBER_WIDTH)))
            row.entries.append((_NUMBER_WIDTH + column * move.mover, column, "", move.id))
            before = move
            if others := self._moves[move.parent].children[1:]:
                yield from self._variation_rows(others, width)
                row = None
        if self._moves:
            # Play that goes on after a resignation.
            last = self._moves[self._main_line[-1] if self._main_line else 0]
            yield from self._variation_rows(last.children, width)

    def _variation_rows(self, firsts: Sequence[int], width: int) -> Iterator[_Row]:
        """With a stack of its own, since variations can be nested deeper than Python's goes."""
        waiting = [(node, 1, True) for node in reversed(firsts)]
        while waiting:
            node, depth, is_new = waiting.pop()
            indent = " " * min(depth, _DEEPEST_INDENT)
            row, x = _Row(indent + ("└" if is_new else " ")), len(indent) + 1
            yield row
            while True:
                move = self._moves[node]
                parent = self._moves[move.parent]
                number = number_of(move) if not row.entries or parent.number != move.number else ""
                size = self._entry(number, node).cell_len
                if row.entries and x + size > width:
                    waiting.append((node, depth, False))
                    break
                row.entries.append((x, size, number, node))
                x += size
                others, is_new = () if is_new else parent.children[1:], False
                if others or not move.children:
                    waiting += [(child, depth, False) for child in move.children[:1]]
                    waiting += [(other, depth + 1, True) for other in reversed(others)]
                    break
                node = move.children[0]
