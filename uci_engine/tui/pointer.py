"""Turns pointing at cells into moves."""

from collections.abc import Iterator

from movegen.scene import Cell, Gesture, Scene

_SIDEWAYS_COST = 3
"""An arrow key prefers a cell straight ahead to one this many times nearer but off to the side."""


class Pointer:
    """The cursor and the selection, on one scene."""

    def __init__(self, scene: Scene, cursor: str | None = None) -> None:
        self.scene = scene
        self.cells = {cell.name: cell for cell in scene.cells}
        self.selected: str | None = None
        self._landings: list[str] = []
        self._ways = [(move, *way) for move, g in scene.gestures.items() for way in _ways(g)]
        self.origins = {origin for _, origin, _ in self._ways if origin}
        self.cursor = cursor if cursor in self.cells else self._first_cursor()

    @property
    def landings(self) -> list[str]:
        """Those that have been pointed at, on the selected piece's chain of hops."""
        return self._landings if self.selected else []

    @property
    def targets(self) -> set[str]:
        """Where the selected piece can go; with no selection, the moves that need none."""
        return {to for _, origin, to in self._ways if to and origin == self.selected}

    @property
    def marked_targets(self) -> set[str]:
        """`targets`, unless they are simply every cell of their kind."""

        def kind(cell: Cell) -> object:
            return cell.ground, cell.piece is None

        targets = self.targets
        kinds = {kind(self.cells[name]) for name in targets}
        alike = sum(kind(cell) in kinds for cell in self.scene.cells)
        return targets if self.selected or len(targets) < alike else set()

    @property
    def live(self) -> set[str]:
        """The cells at which pointing would select or move."""
        return self.targets if self.selected else self.origins | self.targets

    @property
    def must_pass(self) -> bool:
        """Whether there are moves, but none with a place on the board."""
        return bool(self._ways) and not any(target for _, _, target in self._ways)

    def meant(self, name: str) -> str:
        return self.cells[name].stands_for or name

    def is_live(self, name: str) -> bool:
        return self.meant(name) in self.live

    def moves_to(self, name: str) -> list[str]:
        """The moves between which pointing here would choose."""
        name = self.meant(name)
        arriving = [(move, origin) for move, origin, target in self._ways if target == name]
        if direct := [move for move, origin in arriving if origin == self.selected]:
            return direct
        if self.selected is None and len({origin for _, origin in arriving}) == 1:
            only_move = len(arriving) == 1 and self.scene.gestures[arriving[0][0]].either_way
            if only_move or name not in self.origins:
                return [move for move, _ in arriving]
        return []

    def point(self, name: str) -> list[str]:
        """Select, or return the moves that are meant: more than one if the player must be asked."""
        self.cursor = name
        moves, name = self.moves_to(name), self.meant(name)
        path = [self.selected, *self.landings] if self.selected else []
        if path and name in self._hops(path) and self._hops([*path, name]):
            self._landings = [*self.landings, name]
            return []
        self._landings = []
        selects = not moves and name in self.origins and name != self.selected
        self.selected = name if selects else None
        return moves

    def step(self, across: int, down: int) -> None:
        """Move the cursor to the nearest cell in a direction."""
        if self.cursor is None:
            return
        here, live = self.cells[self.cursor], self.live

        def offset(cell: Cell) -> tuple[int, int]:
            x = cell.x - here.x
            y = max(cell.y - here.y - here.height + 1, 0) + min(
                cell.y + cell.height - 1 - here.y, 0
            )
            return x * across + y * down, abs(x * down + y * across)

        ahead = [
            (forward + _SIDEWAYS_COST * sideways, cell.name not in live, cell.name)
            for cell in self.scene.cells
            for forward, sideways in [offset(cell)]
            if forward > 0
        ]
        if ahead:
            self.cursor = min(ahead)[-1]

    def cycle(self, direction: int) -> None:
        """Move the cursor to the next cell, in reading order, where pointing does something."""
        if (live := self.live) and self.cursor:

            def order(name: str) -> tuple[int, int]:
                return direction * self.cells[name].y, direction * self.cells[name].x

            later = [name for name in live if order(name) > order(self.cursor)]
            self.cursor = min(later or live, key=order)

    def _hops(self, path: list[str]) -> set[str]:
        return set(self.scene.hops.get(path[-1], ())) - set(path)

    def _first_cursor(self) -> str | None:
        middle_x, middle_y = (self.scene.width - 1) / 2, (self.scene.height - 1) / 2
        cells = [self.cells[name] for name in sorted(self.live)]
        central = min(
            cells or self.scene.cells,
            key=lambda cell: abs(cell.x - middle_x) + abs(cell.y - middle_y),
            default=None,
        )
        return central.name if central else None


def _ways(gesture: Gesture) -> Iterator[tuple[str | None, str | None]]:
    yield gesture.origin, gesture.target
    if gesture.either_way:
        yield gesture.target, gesture.origin
