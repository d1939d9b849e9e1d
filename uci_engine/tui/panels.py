"""What surrounds a board: player cards, the evaluation bar, the move list and the log.

Outside text only ever goes into `rich.text.Text`, which is never read as markup.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.containers import Horizontal
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import RichLog

from movegen.scene import Scene
from uci_engine.tournament import Info
from uci_engine.tournament.errors import excerpt
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView
from uci_engine.tui.history import Ply
from uci_engine.tui.outlook import Outlook

PV_MOVES = 12
REFRESH_TIME = 0.1
"""Seconds between looks at what the engines have reported."""

_LOG_LINES = 500
_LINES_AT_ONCE = 40
_LONGEST_LINE = 300
_SIGN_COLOURS = {"?": palette.BAD, "?!": palette.CAUTION, "??": palette.BAD}


def swatch(colour: str) -> Text:
    backing = palette.FAINT if palette.brightness(colour) < 0.3 else palette.PANEL
    return Text(" ● ", f"{colour} on {backing}")


class Table(Horizontal):
    """A board with a column beside it, which gets the width that the board cannot use."""

    def on_resize(self) -> None:
        self.share_out()

    def share_out(self) -> None:
        board, (width, height) = self.query_one(BoardView), self.size
        least = 25 if width < 100 else 34
        room = Size(width - least, height) - board.gutter.totals
        spare = width - board.width_wanted(room) - board.gutter.width - 2
        self.query_one("#side").styles.width = max(least, min(spare, max(36, width // 3)))


class PlayerCard(Widget):
    def __init__(self, side: int) -> None:
        super().__init__(id=f"card{side}")
        self.side = side
        self.state = ""
        self.figures = ""
        self.line = ""
        self.clock = ""

    def introduce(self, scene: Scene, role: str, name: str, *, to_move: bool) -> None:
        self.set_class(to_move, "to-move")
        tally = "" if scene.tallies is None else f": {scene.tallies[self.side]}"
        pointer, colour = "▶" if to_move else "", scene.colours[self.side]
        self.border_title = Text.assemble(
            pointer, swatch(colour), f" {role}{tally} {self.clock}".rstrip()
        )
        self.border_subtitle = Text(excerpt(name))

    def report(self, info: Info | None, line: Sequence[str] = ()) -> None:
        parts = []
        if info:
            parts.append("" if info.depth is None else f"d{info.depth}")
            parts.append(info.score_text)
            parts.append(f"{_abbreviated(info.nps)} n/s" if info.nps else "")
        self.figures, self.line = " ".join(filter(None, parts)), " ".join(line)
        self.refresh()

    def say(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self.refresh()

    def render(self) -> Text:
        width = self.size.width
        heading = Text(self.figures, "bold")
        if len(self.figures) + len(self.state) < width:
            gap = width - len(self.figures) - len(self.state) if self.figures else 0
            heading.append(" " * gap + self.state, f"not bold {palette.ACCENT}")
        heading.truncate(width, overflow="ellipsis")
        return Text.assemble(heading, "\n", (self.line, palette.FAINT))


def _abbreviated(number: int) -> str:
    if number >= 1_000_000:
        return f"{number / 1_000_000:.1f}M"
    return f"{number // 1000}k" if number >= 1000 else str(number)


class EvaluationBar(Widget):
    """Player 1's share is solid and on the left; the figure is from player 1's side too."""

    outlook: Outlook | None = None
    colours = (palette.TEXT, palette.BORDER)

    def set(self, outlook: Outlook | None) -> None:
        self.outlook = outlook
        self.refresh()

    def render(self) -> Text:
        label = f" {self.outlook.label if self.outlook else '-':>6}"
        width = max(self.size.width - len(label), 0)
        if self.outlook is None:
            return Text.assemble(("┈" * width, palette.BORDER), (label, palette.FAINT))
        solid = round(width * self.outlook.share)
        first, second = (
            palette.BORDER if palette.brightness(colour) < 0.3 else colour
            for colour in self.colours
        )
        return Text.assemble(("█" * solid, first), ("━" * (width - solid), second), label)


class MoveList(ScrollView, can_focus=False):
    """One column for each player. Whoever moves again starts a new row."""

    @dataclass
    class Chosen(Message):
        shown: int

    _NUMBER_WIDTH = 4

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Moves"
        self._plies: Sequence[Ply] = ()
        self._shown = self._current_row = 0
        self._rows: list[tuple[str, list[int | None]]] = []

    def show(self, plies: Sequence[Ply], shown: int, first_number: int) -> None:
        self._plies, self._shown, self._rows = list(plies), shown, []
        number, previous, current_row = first_number, None, 0
        for index, ply in enumerate(plies):
            mover = ply.before.mover
            is_alone = ply.before.rules.is_solitaire
            new_turn = (previous, mover) == (0 if is_alone else 1, 0)
            number += new_turn
            if (previous, mover) != (0, 1):
                self._rows.append((f"{number}." * (new_turn or not index), [None, None]))
            self._rows[-1][1][mover], previous = index, mover
            if index < shown:
                current_row = len(self._rows) - 1
        self._current_row = current_row
        self.virtual_size = Size(0, len(self._rows))
        self.on_resize()

    def on_resize(self) -> None:
        if self._rows:
            row = Region(0, self._current_row, 1, 1)
            self.call_after_refresh(self.scroll_to_region, row, animate=False)
        self.refresh()

    @property
    def _column_width(self) -> int:
        return max(1, min(14, (self.scrollable_content_region.width - self._NUMBER_WIDTH) // 2))

    def render_line(self, y: int) -> Strip:
        text = Text(style=self.rich_style, end="")
        if (row := y + self.scroll_offset.y) < len(self._rows):
            number, indices = self._rows[row]
            text.append(number.rjust(self._NUMBER_WIDTH), palette.FAINT)
            for index in indices:
                entry = Text() if index is None else self._entry(index)
                entry.truncate(self._column_width, overflow="ellipsis", pad=True)
                text.append(entry)
        strip = Strip(text.render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _entry(self, index: int) -> Text:
        ply, current = self._plies[index], index == self._shown - 1
        style = f"bold {palette.ACCENT}" if current else "" if index < self._shown else "dim"
        sign = (ply.sign, _SIGN_COLOURS.get(ply.sign, palette.GOOD))
        return Text.assemble(("▸" if current else " ", style), (ply.spelled, style), sign)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and (row := place.y + self.scroll_offset.y) < len(self._rows):
            index = self._rows[row][1][place.x >= self._NUMBER_WIDTH + self._column_width]
            if index is not None:
                self.post_message(self.Chosen(index + 1))


class LogPane(RichLog, can_focus=False):
    """`add` may be called from any thread. An engine that floods loses its oldest lines."""

    def __init__(self, title: str, id: str) -> None:
        super().__init__(max_lines=_LOG_LINES, min_width=10, wrap=True, id=id)
        self.border_title = title
        self._waiting: deque[tuple[str, str]] = deque(maxlen=_LINES_AT_ONCE)

    def on_mount(self) -> None:
        self.set_interval(REFRESH_TIME, self._drain)

    def add(self, text: str, style: str = "") -> None:
        self._waiting.append((text[: _LONGEST_LINE + 1], style))

    def add_engine_line(self, text: str, sent: bool) -> None:
        self.add(f"{'>' if sent else '<'} {text}", palette.ACCENT if sent else palette.FAINT)

    def _drain(self) -> None:
        if self.display and self.size.width and self._waiting:
            lines = [self._waiting.popleft() for _ in range(len(self._waiting))]
            self.write(Text("\n").join(Text(excerpt(t, _LONGEST_LINE), s) for t, s in lines))
