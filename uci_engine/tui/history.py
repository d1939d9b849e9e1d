"""The moves of one game, and the place in them that is on the board."""

from dataclasses import dataclass
from functools import cached_property

from movegen.errors import MoveError
from movegen.position import Position, Result
from movegen.scene import Gesture
from uci_engine.registry import load_game
from uci_engine.tournament.errors import excerpt
from uci_engine.tui.notation import notation_of
from uci_engine.tui.outlook import Outlook
from uci_engine.tui.record import Concession, GameRecord


@dataclass(eq=False)
class Ply:
    before: Position
    move: str
    spelled: str
    after: Position
    sign: str = ""
    """Its grade, as in `?!`."""
    comment: str | None = None
    """Its grade in words; None until it has been graded."""
    outlook: Outlook | None = None

    @cached_property
    def gesture(self) -> Gesture | None:
        return self.before.rules.scene(self.before.state).gestures.get(self.move)


class History:
    """Raises `InputError` for a record whose game, position or moves are not valid."""

    def __init__(self, record: GameRecord) -> None:
        self.game = load_game(record.game)
        self.rules = self.game.rules
        self.notation = notation_of(self.rules)
        self.seats = (record.seats[0],) * 2 if self.rules.is_solitaire else record.seats
        """In a solitaire, the one player has both."""
        self.first = self.game.position(record.start)
        self.start = None if record.start is None else str(self.first)
        self.plies: list[Ply] = []
        self.shown = 0
        """How many of the plies are on the board. The rest can be redone."""
        self.concession: Concession | None = None
        for number, move in enumerate(record.moves, 1):
            try:
                self.play(move)
            except MoveError as error:
                raise MoveError(f"move {number} of the record: {error}") from None
        self.shown -= record.undone
        self.concession = record.concession

    @property
    def position(self) -> Position:
        return self.plies[self.shown - 1].after if self.shown else self.first

    @property
    def last(self) -> Ply | None:
        return self.plies[self.shown - 1] if self.shown else None

    @property
    def moves(self) -> tuple[str, ...]:
        """Those on the board."""
        return tuple(ply.move for ply in self.plies[: self.shown])

    @property
    def at_end(self) -> bool:
        return self.shown == len(self.plies)

    @property
    def final_result(self) -> Result | None:
        result = (self.plies[-1].after if self.plies else self.first).result
        if result is None and self.concession:
            return Result(self.concession.winner, excerpt(self.concession.reason))
        return result

    @property
    def result(self) -> Result | None:
        return self.final_result if self.at_end else None

    @property
    def human_to_move(self) -> bool:
        return self.seats[self.position.mover].is_human and not self.result

    @property
    def can_undo(self) -> bool:
        return self._is_conceded or any(stop < self.shown for stop in self._stops())

    @property
    def _is_conceded(self) -> bool:
        return bool(self.result and not self.position.result)

    def play(self, move: str) -> Ply:
        """Moves that were taken back are forgotten, unless this is the next of them."""
        before = self.position
        code = before.parse_move(move)
        move = before.move_text(code)
        if self.at_end or self.plies[self.shown].move != move:
            spelled = self.notation.spell(before, [move]) or [move]
            self.plies[self.shown :] = [Ply(before, move, spelled[0], before.after(code))]
            self.concession = None
        self.shown += 1
        return self.plies[self.shown - 1]

    def forget_undone(self) -> None:
        if not self.at_end:
            del self.plies[self.shown :]
            self.concession = None

    def go_to(self, shown: int) -> None:
        self.shown = max(0, min(shown, len(self.plies)))

    def undo(self) -> None:
        """Go back to where a person last had the move; a resignation is taken back first."""
        if self._is_conceded:
            self.concession = None
        else:
            self.go_to(max((n for n in self._stops() if n < self.shown), default=self.shown))

    def redo(self) -> None:
        self.go_to(min((n for n in self._stops() if n > self.shown), default=len(self.plies)))

    def resign(self, side: int) -> None:
        self.forget_undone()
        self.concession = Concession(1 - side, f"{self.rules.players[side]} resigned")

    def record(self) -> GameRecord:
        return GameRecord(
            self.rules.spec,
            self.seats,
            self.start,
            tuple(ply.move for ply in self.plies),
            len(self.plies) - self.shown,
            self.concession,
            self.result is not None,
        )

    def _stops(self) -> list[int]:
        watching = not any(seat.is_human for seat in self.seats)
        return [
            number
            for number, ply in enumerate(self.plies)
            if watching or self.seats[ply.before.mover].is_human
        ]
