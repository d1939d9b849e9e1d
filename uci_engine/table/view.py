"""One viewer's place at a table: a window, a tab, or a friend who was invited."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from movegen.position import Position
from movegen.scene import Gesture, Scene
from uci_engine.table.adviser import Adviser
from uci_engine.table.commands import Command
from uci_engine.table.opponents import LineListener
from uci_engine.table.snapshot import Material, Snapshot


class _Host(Protocol):
    def obey(self, view: "View", command: Command) -> None: ...
    def show(self, view: "View") -> Snapshot: ...
    def part(self, view: "View") -> None: ...


class Picture(NamedTuple):
    """What follows from one node alone."""

    node: int
    scene: Scene
    earlier: Mapping[str, Gesture]
    """The gestures of the position before."""
    material: tuple[Material, Material]
    opening: str


class View:
    """`Table.join` makes one. Its attributes are the table's to change."""

    def __init__(
        self,
        table: _Host,
        adviser: Adviser,
        cursor: int,
        side: int | None,
        on_change: Callable[[], object],
        on_line: LineListener | None,
    ) -> None:
        self._table = table
        self.adviser, self.cursor, self.side = adviser, cursor, side
        self.on_change, self.on_line = on_change, on_line
        self.wants_values = self.wants_review = self.plays_hint = False
        self.wants_grades: bool | None = None
        """None leaves it to the settings."""
        self.is_paced = True
        self.studies = False
        self.lines = 0
        self.goes_deep = True
        self.was_contested = False
        self.longest_study = math.inf
        """The seconds for which a deep analysis may search one position."""
        self.picture: Picture | None = None
        """Kept so that snapshots share a scene for as long as the cursor stays."""

    def send(self, command: Command) -> None:
        """Raises `InputError`, with the reason, and then nothing has changed. Otherwise the change
        is in the library before any snapshot shows it."""
        self._table.obey(self, command)

    def snapshot(self) -> Snapshot:
        return self._table.show(self)

    def position(self) -> Position:
        """At the cursor."""
        return self.adviser.position

    def leave(self) -> None:
        """Ends this view's searches. When the last one leaves, the engines and the clocks stop."""
        self._table.part(self)
