"""The review of a game: a graph of who was ahead, and each player's accuracy."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from movegen.errors import excerpt
from uci_engine.coach import GameReview
from uci_engine.coach.results import ERRORS, MARKS, PHASES
from uci_engine.table.snapshot import Move, Snapshot
from uci_engine.tui import palette
from uci_engine.tui.move_list import MoveChosen, sign_of
from uci_engine.tui.panels import visible

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_BAR = 3
_NAME_WIDTH = 7


class Graph(Widget):
    """Player 1's lead rises from the middle, and player 2's hangs from it. The last row marks the
    errors, and the move that is on the board."""

    moves: Sequence[Move] = ()
    cursor = 0
    colours = (palette.TEXT, palette.BORDER)

    def columns(self) -> list[Sequence[Move]]:
        """The moves that each stands for: in a long game, several."""
        count = len(self.moves)
        width = min(self.size.width, count * _WIDEST_BAR)
        starts = [x * count // width for x in range(width)]
        ends = [*starts[1:], count][:width]
        return [self.moves[a : max(b, a + 1)] for a, b in zip(starts, ends, strict=True)]

    def render(self) -> Text:
        half, columns = (self.size.height - 1) // 2, self.columns()
        shown = [_gravest(moves) for moves in columns]
        rows = [
            Text().join(self._cell(move, level, half) for move in shown)
            for level in range(half - 1, -half - 1, -1)
        ]
        marks = Text()
        for x, (moves, move) in enumerate(zip(columns, shown, strict=True)):
            if x and shown[x - 1] is move:
                marks.append(" ")
            elif any(each.id == self.cursor for each in moves):
                marks.append("▲", f"bold {palette.ACCENT}")
            else:
                marks.append("•?‼"[_gravity(move) - 1] if _gravity(move) else " ", _colour(move))
        return Text("\n").join([*rows, marks])

    def on_click(self, event: events.Click) -> None:
        if event.x < len(columns := self.columns()):
            self.post_message(MoveChosen(_gravest(columns[event.x]).id))

    def _cell(self, move: Move, level: int, half: int) -> Text:
        """Level 0 is the row just above the middle."""
        if move.outlook is None:
            return Text("." if level == 0 else " ", palette.BORDER)
        lead = round((2 * move.outlook.share - 1) * half * 8)
        first, second = map(visible, self.colours)
        if level == 0 and lead <= 0:
            return Text("▁", palette.BORDER)
        if level >= 0:
            return Text(_EIGHTHS[max(0, min(8, lead - 8 * level))], first)
        if (hanging := min(8, -lead + 8 * (level + 1))) <= 0:
            return Text(" ")
        # There are blocks only for the lower part of a cell, so the panel is drawn over the bar.
        return Text(_EIGHTHS[8 - hanging], f"{palette.PANEL} on {second}")


def _gravity(move: Move) -> int:
    return ERRORS.index(move.review.grade) + 1 if move.review and move.review.is_error else 0


def _gravest(moves: Sequence[Move]) -> Move:
    return max(reversed(moves), key=_gravity)


def _colour(move: Move) -> str:
    return str(sign_of(move.mark).style)


class ReviewPanel(Vertical):
    def compose(self) -> ComposeResult:
        yield Graph()
        yield Static(id="accuracy")
        yield Static(id="phases")
        yield Static(id="left-out", classes="aside")

    def show(self, shown: Snapshot) -> None:
        if not (progress := shown.review):
            return
        graph, summary = self.query_one(Graph), progress.summary
        graph.moves = [shown.moves[node] for node in shown.main_line]
        graph.cursor, graph.colours = shown.cursor, shown.scene.colours
        graph.refresh()
        self.border_title = "Review"
        self.border_subtitle = Text(excerpt(summary.opening) if summary else "")
        roles = shown.roles[: 1 if shown.solitaire else 2]
        if summary:
            accuracy, phases = _accuracy(summary, roles), _phases(summary, roles)
        elif progress.done < progress.total:
            accuracy, phases = Text(f"Move {progress.done + 1} of {progress.total}…"), Text()
        else:
            accuracy, phases = Text("Some moves have no grade."), Text()
        self.query_one("#accuracy", Static).update(accuracy, layout=False)
        self.query_one("#phases", Static).update(phases, layout=False)
        left_out = self.query_one("#left-out", Static)
        self.set_class(bool(progress.left_out), "partial")
        if left_out.content != (sentences := Text(" ".join(progress.left_out))):
            left_out.update(sentences)


def _name(role: str) -> str:
    return f"{role:{_NAME_WIDTH}.{_NAME_WIDTH - 1}}"


def _percent(accuracy: float | None) -> str:
    return "-" if accuracy is None else f"{accuracy:.0f}%"


def _accuracy(review: GameReview, roles: Sequence[str]) -> Text:
    signs = "".join(f"{MARKS[grade]:>3}" for grade in ERRORS)
    lines = [Text(f"{'Accuracy':>{_NAME_WIDTH + 4}} {signs}", palette.FAINT)]
    for role, accuracy, counts in zip(roles, review.accuracy, review.counts, strict=False):
        errors = "".join(f"{counts[grade]:3}" for grade in ERRORS)
        lines.append(Text.assemble(_name(role), (f"{_percent(accuracy):>4} ", "bold"), errors))
    return Text("\n").join(lines)


def _phases(review: GameReview, roles: Sequence[str]) -> Text:
    names = "".join(f"{phase.removesuffix('game').title():>8}" for phase in PHASES)
    lines = [Text(" " * (_NAME_WIDTH - 2) + names, palette.FAINT)]
    for side, role in enumerate(roles):
        each = (_percent(review.phases.get(phase, (None, None))[side]) for phase in PHASES)
        lines.append(Text(_name(role) + "".join(f"{text:>8}" for text in each)[2:]))
    return Text("\n").join(lines)
