"""Turns pointing at cells into moves, by following the scene's steps."""

from movegen.scene import Cell, Ground, Scene

_SIDEWAYS_COST = 3
"""An arrow key prefers a cell straight ahead to one this many times nearer but off to the side."""


class Pointer:
    """The cursor and the selection, on one scene."""

    def __init__(self, scene: Scene, cursor: str | None = None) -> None:
        self.scene = scene
        self.cells = {cell.name: cell for cell in scene.cells}
        self.put_down()
        self.cursor = cursor if cursor in self.cells else self._first_cursor()

    def put_down(self) -> None:
        self.path: list[str] = []
        """The cell that has been picked up, and any landings that have been chosen since."""
        self.now = self.scene.steps[0]

    @property
    def live(self) -> set[str]:
        """The cells at which pointing would select or move. Lines are quicker than their dots."""
        taps = (name for name in self.now.taps if self.cells[name].ground is not Ground.DOT)
        return {*self.now.targets, *taps}

    @property
    def must_pass(self) -> bool:
        """Whether there are moves, but none with a place on the board."""
        gestures = self.scene.gestures.values()
        return bool(gestures) and not any(gesture.target for gesture in gestures)

    def meant(self, name: str) -> str:
        return self.cells[name].stands_for or name

    def is_live(self, name: str) -> bool:
        return self.meant(name) in self.live

    def moves_to(self, name: str) -> list[str]:
        """The moves that end here."""
        effect = self.now.targets.get(self.meant(name), ())
        return [] if isinstance(effect, int) else list(effect)

    def point(self, name: str) -> list[str]:
        """Select, or return the moves that are meant: more than one if the player must be asked."""
        self.cursor, name, held = name, self.meant(name), self.path
        effect = self.now.taps.get(name) or self.now.targets.get(name)
        self.put_down()
        if isinstance(effect, tuple):
            return list(effect)
        if effect:
            self.path, self.now = [*held, name], self.scene.steps[effect]
        elif name not in held and name in self.now.taps:
            return self.point(name)
        return []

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

    def _first_cursor(self) -> str | None:
        middle_x, middle_y = (self.scene.width - 1) / 2, (self.scene.height - 1) / 2
        cells = [self.cells[name] for name in sorted(self.live)]
        central = min(
            cells or self.scene.cells,
            key=lambda cell: abs(cell.x - middle_x) + abs(cell.y - middle_y),
            default=None,
        )
        return central.name if central else None
