"""What a review finds, as plain data that msgspec can store and send."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from eval.scales import ReportedScore

GradeName: TypeAlias = Literal["book", "great", "best", "good", "inaccuracy", "mistake", "blunder"]
Phase: TypeAlias = Literal["opening", "middlegame", "endgame"]
HighlightKind: TypeAlias = Literal["threat", "chance"]
"""What the opponent can do, or what the player could have done."""
Accuracies: TypeAlias = tuple[float | None, float | None]
"""From 0 to 100, for players 1 and 2; None for one who made no move."""

GRADES: tuple[GradeName, ...] = get_args(GradeName)
ERRORS = GRADES[GRADES.index("inaccuracy") :]
PHASES: tuple[Phase, ...] = get_args(Phase)
MARKS: dict[GradeName, str] = dict(zip(GRADES, ("", "!", "", "", "?!", "?", "??"), strict=True))

LINE = "line"
"""The kind of an error of which nothing could be said but the moves that follow."""


class Highlight(Struct, frozen=True, omit_defaults=True):
    """An arrow to a cell of the scene, or with no `origin` a ring round it."""

    kind: HighlightKind
    target: str
    origin: str | None = None
    route: tuple[str, ...] = ()
    """The landings on the way, in a chain of jumps."""


class Phrase(Struct, frozen=True, omit_defaults=True):
    """A part of a verdict: plain words, or one move that it quotes."""

    text: str
    moves: tuple[str, ...] = ()
    """The play from before the move under review, as far as the move that is quoted."""
    highlights: tuple[Highlight, ...] = ()
    """For the board after `moves`."""


class MoveReview(Struct, frozen=True, kw_only=True):
    """Moves are in the protocol's notation, and texts in the one that people write."""

    move: str
    best: str
    """`move` itself if none is better."""
    before: float
    """The mover's expected score, from 0 to 1, with the best move."""
    after: float
    """The same with the move played."""
    grade: GradeName
    reason: str = ""
    """What the move does: "allows mate in 2". For an error of which nothing could be checked on the
    board, only the play that follows."""
    kind: str = ""
    """The class of an error's reason, for counting: "allows a forced win", or `LINE`."""
    themes: tuple[str, ...] = ()
    """The ideas that the reason names, the chief one first: "fork"."""
    missed: bool = False
    """Whether the reason tells what the best move would have done, and so gives that move away."""
    material: int = 0
    """How much the reason says is lost or missed: pawns' worth in chess, pieces in checkers."""
    highlights: tuple[Highlight, ...] = ()
    """The reason, drawn on the board after the move."""
    proved: bool = False
    """Whether the solver proved the worth of both moves."""
    mover: int = 0
    """0 for player 1, 1 for player 2."""
    number: int = 0
    """The move number that people give it, or 0 outside a game."""
    phase: Phase | None = None
    """None outside a game, unless the position itself shows it."""
    move_text: str = ""
    best_text: str = ""
    line: tuple[str, ...] = ()
    """Best play, starting with `best`."""
    refutation: tuple[str, ...] = ()
    """Best play after `move`."""
    score: ReportedScore | None = None
    """The engine's estimate after the move, for the mover, unless the result is known."""
    mate: int | None = None
    """The winner's moves to the end, counting from before this one; negative if the mover loses."""
    text: str = ""
    """The verdict in a line."""
    phrases: tuple[Phrase, ...] = ()
    """An error's `text` in parts. Each move that it quotes is on `line` or `refutation`."""

    @property
    def loss(self) -> float:
        return self.before - self.after

    @property
    def swing(self) -> str:
        """Nothing in a decided game, where an error leaves the expected score as it was."""
        before, after = f"{self.before:.0%}", f"{self.after:.0%}"
        return "" if before == after else f"{before} to {after}"

    @property
    def outlook(self) -> float:
        """Player 1's expected score after the move."""
        return 1 - self.after if self.mover else self.after

    @property
    def mark(self) -> str:
        return MARKS[self.grade]

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def label(self) -> str:
        """Its number, as written before it: "12." or "12..."."""
        return f"{self.number}{'...' if self.mover else '.'}"


class GameReview(Struct, frozen=True, kw_only=True):
    game: str
    start: str
    tags: dict[str, str]
    opening: str
    accuracy: Accuracies
    phases: dict[Phase, Accuracies]
    counts: tuple[dict[GradeName, int], dict[GradeName, int]]
    """Each player's moves of each grade."""
    turning_points: tuple[int, ...]
    """The indices of the moves that mattered most, in the order of play."""
    moves: tuple[MoveReview, ...]

    @property
    def graph(self) -> list[float]:
        """Player 1's expected score at the start and after each move."""
        start = [1 - first.before if first.mover else first.before for first in self.moves[:1]]
        return start + [move.outlook for move in self.moves]


class Puzzle(Struct, frozen=True, kw_only=True):
    game: str
    position: str
    goal: str
    """Such as "Find mate in 2"."""
    solution: tuple[str, ...]
    """The solver's moves, each the only one, and the replies between them."""
    solution_text: tuple[str, ...]
    played: str
    """The move that was played instead."""
    themes: tuple[str, ...] = ()
    """The ideas of the solution, the chief one first: "fork"."""
