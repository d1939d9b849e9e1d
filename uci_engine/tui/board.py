"""The board on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from movegen.scene import Gesture, Scene
from uci_engine.tui import palette
from uci_engine.tui.canvas import Canvas
from uci_engine.tui.layout import Layout, turned, with_pockets_beside
from uci_engine.tui.painter import Mark, Marks, Painter
from uci_engine.tui.pointer import Pointer

_BLANK = Style(bgcolor=palette.PANEL)


class BoardView(ScrollView, can_focus=False):
    ALLOW_SELECT = False

    @dataclass
    class Pointed(Message):
        """The player has pointed at a move, or at several that only a question can tell apart."""

        moves: list[str]
        scene: Scene | None
        """The one that was pointed at, which may have gone by the time that this arrives."""

    class Selected(Message):
        """The player has pointed at a cell, and made no move yet."""

    def __init__(self, players: Sequence[str] = ("", "")) -> None:
        super().__init__()
        self.players = players
        self.pointer = Pointer(Scene([]))
        self.flipped = False
        self.sprites = True
        self.playable = False
        self.hint: Gesture | None = None
        self.start: Scene | None = None
        self._notes: Marks = {}
        self._pressed: str | None = None
        self._scene: Scene | None = None
        self._is_turned = False
        self._last: Gesture | None = None
        self._cursor_shown = False
        self._plan: Layout | None = None
        self._strips: list[Strip] | None = None

    def show(self, scene: Scene, last: Gesture | None = None, *, playable: bool = False) -> None:
        """A piece that has been picked up stays so for as long as the scene is the same."""
        turn = self.flipped and scene.near_player is not None
        if scene is not self._scene or (turn, playable) != (self._is_turned, self.playable):
            seen = with_pockets_beside(turned(scene) if turn else scene)
            self.pointer = Pointer(seen, self.pointer.cursor)
            self._scene, self._is_turned = scene, turn
            self._last, self.playable = last, playable
            self._fit()

    def star(self, hint: Gesture | None, notes: Marks | None = None) -> None:
        if (hint, notes or {}) != (self.hint, self._notes):
            self.hint, self._notes = hint, notes or {}
            self.redraw()

    def width_wanted(self, room: Size) -> int:
        """The columns that this game's board would take of `room`."""
        scene = with_pockets_beside(self.start) if self.start else self.pointer.scene
        return self._layout_in(scene, room).size.width

    def step(self, across: int, down: int) -> None:
        self.pointer.step(across, down)
        self._follow_cursor()

    def cycle(self, direction: int) -> None:
        self.pointer.cycle(direction)
        self._follow_cursor()

    def press(self) -> None:
        """Point at the cursor's cell."""
        self._cursor_shown = True
        if self.playable:
            pointer = self.pointer
            moves = pointer.point(pointer.cursor) if pointer.cursor else []
            if pointer.must_pass:
                moves = list(pointer.scene.gestures)
            self.post_message(self.Pointed(moves, self._scene) if moves else self.Selected())
        self.redraw()

    def redraw(self) -> None:
        self._strips = None
        shown = self._cursor_shown and self.playable
        self.border_subtitle = Text(self.pointer.cursor or "") if shown else None
        self.refresh()

    def offset_of(self, name: str) -> Offset:
        """Where a cell's middle is in the widget, its border included."""
        assert self._plan
        middle = Offset(*self._plan.middle(self.pointer.cells[name]))
        return middle + self._margin - self.scroll_offset + self.gutter.top_left

    def on_resize(self) -> None:
        self._fit()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._cell_under(event) if event.button == 1 else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        name, pressed = self._cell_under(event), self._pressed
        if event.button and self.playable and pressed and name != pressed:
            # A drag picks the piece up, and its release is a click on the target.
            self._pressed = None
            if pressed in self.pointer.scene.steps[0].taps:
                self.pointer.put_down()
                self.pointer.point(pressed)
        if self.playable and name and (name != self.pointer.cursor or not self._cursor_shown):
            self.pointer.cursor, self._cursor_shown = name, True
            self.redraw()

    def on_leave(self) -> None:
        self._cursor_shown = False
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (name := self._cell_under(event)):
            self.pointer.cursor = name
            self.press()
        else:
            self.pointer.put_down()
            self.redraw()

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._paint()
        left, top = self.scroll_offset - self._margin
        width = self.size.width
        if not 0 <= y + top < len(self._strips):
            return Strip.blank(width, _BLANK)
        line = Strip.join([Strip.blank(max(-left, 0), _BLANK), self._strips[y + top]])
        return line.crop_extend(max(left, 0), max(left, 0) + width, _BLANK)

    @property
    def _margin(self) -> Offset:
        """What centres a board that is smaller than the widget."""
        spare = self.size - self.virtual_size
        return Offset(spare.width // 2, spare.height // 2)

    def _layout_in(self, scene: Scene, room: Size) -> Layout:
        start = self.start and with_pockets_beside(self.start)
        return Layout.fitted(scene, room - Size(0, len(scene.notes)), start)

    def _fit(self) -> None:
        if not self.size:  # The smallest board would be drawn for a moment, and take clicks.
            return
        scene = self.pointer.scene
        self._plan = self._layout_in(scene, self.content_size)
        width = max([self._plan.size.width, *map(len, scene.notes)])
        self._plan.indent((width - self._plan.size.width) // 2)
        self.virtual_size = Size(width, self._plan.size.height + len(scene.notes))
        self.redraw()

    def _paint(self) -> list[Strip]:
        if self._plan is None:
            return []
        canvas = Canvas(*self.virtual_size)
        Painter(canvas, self._plan, self._marks(), self.players, self.sprites).paint()
        for row, note in enumerate(self.pointer.scene.notes, self._plan.size.height):
            canvas.write(0, row, note.center(canvas.width), palette.FAINT)
        return canvas.strips()

    def _marks(self) -> Marks:
        pointer, scene = self.pointer, self.pointer.scene
        marks: Marks = {Mark.ALERT: scene.alerts, Mark.WINNING: scene.winning, **self._notes}
        if self._last:
            marks |= {Mark.LAST: _ends(self._last), Mark.ROUTE: _between(self._last)}
            marks[Mark.BLAST] = self._last.blast
        if self.hint:
            marks[Mark.HINT] = _ends(self.hint)
        if self.playable:
            marks[Mark.TARGET] = pointer.now.marked
            marks[Mark.SELECTED] = pointer.path
            if self._cursor_shown and pointer.cursor:
                marks[Mark.CURSOR] = [pointer.cursor]
                if len(moves := pointer.moves_to(pointer.cursor)) == 1:
                    gesture = scene.gestures[moves[0]]
                    marks[Mark.PREVIEW] = _between(gesture) | {*gesture.blast}
        return marks

    def _cell_under(self, event: events.MouseEvent) -> str | None:
        place = event.get_content_offset(self)
        if place is None or self._plan is None:
            return None
        names = [c.name for c in self._plan.cells_at(*(place + self.scroll_offset - self._margin))]
        return next(filter(self.pointer.is_live, names), names[0] if names else None)

    def _follow_cursor(self) -> None:
        self._cursor_shown = True
        if self._plan and self.pointer.cursor:
            x, row = self._plan.middle(self.pointer.cells[self.pointer.cursor])
            self.scroll_to_region(Region(x - 2, row - 1, 5, 3), animate=False, force=True)
        self.redraw()


def _ends(gesture: Gesture) -> set[str]:
    return {name for name in (gesture.origin, gesture.target) if name}


def _between(gesture: Gesture) -> set[str]:
    return set(gesture.route) - _ends(gesture)
