"""A line of play that a reason is checked on, and quotes from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from movegen.position import Position
from uci_engine.coach.results import Highlight, HighlightKind, Phrase
from uci_engine.formats.notation import Notation


class Idea(NamedTuple):
    """How one player's moves along a variation work."""

    theme: str
    ply: int
    """That of the move which carries it out."""
    name: str = ""
    """What that move is: "a fork of the king and rook"."""
    cause: str = ""
    """Or else why it works: "the knight hangs on g4"."""
    arrows: Sequence[Sequence[str]] = ()
    """Each is an origin and a target."""
    rings: Sequence[str] = ()
    """These and the arrows name cells, on the board after that move."""
    was_threatened: bool = False
    """Whether it could have been played before the move under review."""
    victim: str = ""
    """The name of the piece that it wins, which the remark may speak of."""

    @property
    def themes(self) -> tuple[str, ...]:
        own = (self.theme, "ignored threat") if self.was_threatened else (self.theme,)
        return tuple(dict.fromkeys(own))

    @property
    def remark(self) -> str:
        """What follows the move in a sentence."""
        return f", {self.name}" if self.name else f", as {self.cause}" * bool(self.cause)

    def highlights(self, kind: HighlightKind) -> tuple[Highlight, ...]:
        arrows = (Highlight(kind, target, origin) for origin, target in self.arrows)
        return (*arrows, *rings(kind, self.rings))


class Variation:
    """Plies count from 1, so `positions[ply]` is the one after that ply."""

    def __init__(self, notation: Notation, start: Position, moves: Sequence[str]) -> None:
        self.notation, self.moves = notation, tuple(moves)
        self.positions, self._codes = [start], list[int]()
        for move in moves:
            self._codes.append(self.positions[-1].parse_move(move))
            self.positions.append(self.positions[-1].after(self._codes[-1]))

    def __len__(self) -> int:
        return len(self.moves)

    def code(self, ply: int) -> int:
        return self._codes[ply - 1]

    def plies_of(self, player: int) -> list[int]:
        return [ply for ply, it in enumerate(self.positions[:-1], 1) if it.mover == player]

    def quote(self, first: int, last: int, highlights: Iterable[Highlight] = ()) -> list[Phrase]:
        """The moves of these plies and those between. The last gets the highlights."""
        phrases = []
        for ply in range(first, last + 1):
            before, after = self.positions[ply - 1 : ply + 1]
            text = self.notation.spell_move(before, self.code(ply), after)
            shown = tuple(highlights) if ply == last else ()
            phrases += [Phrase(" "), Phrase(text, self.moves[:ply], shown)]
        return phrases[1:]

    def pointed(self, ply: int, kind: HighlightKind) -> tuple[Highlight, ...]:
        """A move as an arrow or a ring. A pass has neither."""
        if ply > len(self):
            return ()
        before = self.positions[ply - 1]
        move = before.move_text(self.code(ply))
        gesture = before.rules.scene(before.state).gestures[move]
        if not gesture.target:
            return ()
        if gesture.origin and not gesture.either_way:
            return (Highlight(kind, gesture.target, gesture.origin, tuple(gesture.route)),)
        return rings(kind, filter(None, (gesture.origin, gesture.target)))

    def drawn(self, idea: Idea | None, missed: bool) -> tuple[Highlight, ...]:
        """For the board after the move under review, on which only a next move's idea makes sense.
        Views point at the best move themselves."""
        if missed:
            return idea.highlights("chance") if idea and idea.ply == 1 else ()
        own = idea.highlights("threat") if idea and idea.ply <= 2 else ()
        return tuple(dict.fromkeys((*self.pointed(2, "threat"), *own)))


def rings(kind: HighlightKind, cells: Iterable[str]) -> tuple[Highlight, ...]:
    return tuple(Highlight(kind, cell) for cell in cells)
