"""What surrounds a board: player cards, the evaluation bar and the log.

Outside text only ever goes into `rich.text.Text`, which is never read as markup.
"""

import math
from collections import deque

from rich.text import Text
from textual.containers import Horizontal
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import RichLog

from movegen.errors import excerpt
from movegen.scene import Scene
from uci_engine.table.snapshot import Line, Outlook
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView

REFRESH_TIME = 0.1
"""Seconds between looks at what has changed."""

_LOG_LINES = 500
_LINES_AT_ONCE = 40
_LONGEST_LINE = 300
_SHORT_OF_TIME = 20
"""Seconds."""


def clock_text(seconds: float) -> str:
    if seconds < _SHORT_OF_TIME:
        return f"0:{seconds:04.1f}"
    minutes, whole = divmod(math.floor(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{whole:02}"
        if minutes >= 60
        else f"{minutes}:{whole:02}"
    )


def visible(colour: str) -> str:
    """A player's colour, or a stand-in if it is too dark for a panel."""
    return palette.BORDER if palette.brightness(colour) < 0.3 else colour


def swatch(colour: str) -> Text:
    backing = palette.FAINT if palette.brightness(colour) < 0.3 else palette.PANEL
    return Text(" ● ", f"{colour} on {backing}")


class BoardAndPanels(Horizontal):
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
        self._title = Text()
        self._clock = Text()

    def introduce(self, scene: Scene, role: str, name: str, *, to_move: bool) -> None:
        self.set_class(to_move, "to-move")
        tally = "" if scene.tallies is None else f": {scene.tallies[self.side]}"
        pointer, colour = "▶" if to_move else "", scene.colours[self.side]
        self._title = Text.assemble(pointer, swatch(colour), f" {role}{tally}")
        self.border_title = self._title + self._clock
        self.border_subtitle = Text(excerpt(name))

    def show_clock(self, seconds: float | None) -> None:
        clock = Text()
        if seconds is not None:
            colour = palette.BAD if seconds < _SHORT_OF_TIME else palette.TEXT
            clock.append(f" {clock_text(seconds)}", f"bold {colour}")
        if clock != self._clock:
            self._clock, self.border_title = clock, self._title + clock

    def report(self, line: Line | None) -> None:
        parts = []
        if line:
            parts.append("" if line.depth is None else f"d{line.depth}")
            parts.append(line.own_label)
            parts.append(f"{_abbreviated(line.nps)} n/s" if line.nps else "")
        self.figures, self.line = (
            " ".join(filter(None, parts)),
            " ".join(line.texts if line else ()),
        )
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
        if outlook != self.outlook:
            self.outlook = outlook
            self.refresh()

    def render(self) -> Text:
        label = f" {self.outlook.label if self.outlook else '-':>6}"
        width = max(self.size.width - len(label), 0)
        if self.outlook is None:
            return Text.assemble(("┈" * width, palette.BORDER), (label, palette.FAINT))
        solid = round(width * self.outlook.share)
        first, second = map(visible, self.colours)
        return Text.assemble(("█" * solid, first), ("━" * (width - solid), second), label)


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
