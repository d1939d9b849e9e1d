"""What a view of a table draws: plain data, which later changes at the table leave alone."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from movegen.scene import Gesture, Scene
from uci_engine.coach import GameReview, MoveReview
from uci_engine.coach.results import Phrase
from uci_engine.library.scoresheet import Ending, Offer, Source
from uci_engine.library.seats import Seats
from uci_engine.table.annotations import Shape


class Outlook(msgspec.Struct, frozen=True):
    """Who is ahead, from player 1's side."""

    share: float
    """The expected score, from 0 to 1."""
    label: str


class Mark(msgspec.Struct, frozen=True):
    """A move's grade. If the coach could give none, `text` says why and the rest is blank."""

    grade: str
    sign: str
    text: str
    best: str
    exact: bool
    riddle: tuple[Phrase, ...] = ()
    """An error's verdict, without whatever would give the better move away."""


class Quoted(msgspec.Struct, frozen=True):
    """A line of play that is not in the tree."""

    moves: tuple[str, ...]
    numbered: tuple[str, ...]
    """As people write them in a line: `12… Nf6`, `13. e5`, `Nd5`."""


class Material(msgspec.Struct, frozen=True):
    """What one player is ahead by."""

    pieces: tuple[int, ...] = ()
    """The opponent's, of each kind that the player has more of, by their places in the kit."""
    lead: int = 0
    """In the pieces' worth; 0 for the player who is behind."""


class Move(msgspec.Struct, frozen=True):
    """A node of the tree. Node 0 is the start, and has only children and a comment."""

    id: int
    parent: int
    children: tuple[int, ...]
    """The main move first."""
    move: str
    text: str
    """As people write it."""
    mover: int
    number: int
    comment: str
    """Its words, without the commands that are for programs."""
    nags: tuple[int, ...]
    glyphs: tuple[str, str]
    """The record's own marks: the one that judges the move, and any others."""
    shapes: tuple[Shape, ...]
    clock: float | None
    mark: Mark | None
    outlook: Outlook | None
    review: MoveReview | None
    """All that the coach found, of which `mark` and `outlook` are the gist."""
    better: Quoted | None
    """The line that should have been played instead, if this move is an error."""
    refutation: Quoted | None
    """The best play after it, likewise."""


class Line(msgspec.Struct, frozen=True):
    """What a search expects."""

    moves: tuple[str, ...]
    texts: tuple[str, ...]
    numbered: tuple[str, ...]
    depth: int | None
    nps: int | None
    share: float | None
    label: str
    """This and `share` are from player 1's side."""
    own_label: str
    """From the side of the player to move."""
    is_kept: bool = False
    """Whether it comes from the library, and no search here has bettered it."""

    @property
    def outlook(self) -> Outlook | None:
        return None if self.share is None else Outlook(self.share, self.label)


class Clocks(msgspec.Struct, frozen=True):
    control: str
    remaining: tuple[float, float]
    """Seconds, when the snapshot was taken."""
    running: int | None


class Advice(msgspec.Struct, frozen=True):
    move: str
    """Blank if the coach could give none; `text` then says why."""
    text: str
    explanation: tuple[str, ...] = ()
    exact: bool = False
    words: str = ""
    """What to do and how things stand, with no figures."""


class Attempt(msgspec.Struct, frozen=True):
    """A move that is graded without being played."""

    asked: str
    """As it was sent."""
    text: str
    mark: Mark | None = None
    """None until it has been graded."""
    is_good: bool = False
    reason: tuple[Phrase, ...] = ()


class Deleted(msgspec.Struct, frozen=True):
    """A variation, or else a comment, that can be brought back."""

    node: int
    comment: str
    title: str


class Value(msgspec.Struct, frozen=True):
    """What a move is worth to the player who makes it."""

    move: str
    text: str
    value: Literal["win", "draw", "loss", "unknown"]
    summary: str
    """An estimate while the value is unknown."""


class Progress(msgspec.Struct, frozen=True):
    """Of the review of the main line."""

    done: int
    total: int
    accuracy: tuple[float | None, float | None]
    summary: GameReview | None
    """Once every move is graded."""
    left_out: tuple[str, ...] = ()
    """With the summary, a sentence for each part of the game that it does not cover."""
    side_moves: int = 0
    """The moves in variations that are still to be graded."""


class Snapshot(msgspec.Struct, frozen=True, kw_only=True):
    id: int
    key: str
    game: str
    title: str
    roles: tuple[str, str]
    solitaire: bool
    source: Source
    tags: Mapping[str, str]
    """Those that can be edited, as a file has them: where Black moves first, player 1 may be under
    `Black`."""
    ratings: tuple[str, str]
    seats: Seats
    side: int | None
    """The one seat that this view commands; None for all of the people's."""
    own: int | None
    """The side of the person who is looking, if they have just one."""
    present: tuple[bool, bool]

    moves: list[Move]
    """By node."""
    cursor: int
    """The node on this view's board."""
    head: int
    """The node at which the game stands."""
    end: int
    """The last node of the main line. Any moves after it are no part of the game."""
    line: list[int]
    """The nodes of the line through the cursor, from the first move to the last."""
    main_line: list[int]
    deleted: list[Deleted]
    sets_aside: int
    """How many plies of the game in progress would become a variation if a move were made here."""

    position: str
    mover: int
    scene: Scene
    last: Gesture | None
    better: Gesture | None
    """What should have been played instead, if `last` is graded as an error."""
    material: tuple[Material, Material]
    opening: str
    news: str
    """A pass, a capture or an extra turn in the latest moves of a game in progress."""
    playable: bool
    terminal: bool
    """Whether the position at the cursor is itself an end, as that of a resignation is not."""
    result: Ending | None
    """At the cursor."""
    outcome: Ending | None
    """Of the game."""
    aborted: bool

    clocks: Clocks | None
    paused: bool
    trouble: str
    """Why the engines have stopped. `Pause(False)` tries again."""
    thinking: int | None
    reports: tuple[Line | None, Line | None]
    offer: Offer | None
    declined: Offer | None
    rematch: int | None

    hint: Advice | None
    awaiting_hint: bool
    attempt: Attempt | None
    values: list[Value] | None
    analysis: list[Line]
    depth: int | None
    """That the analysis has reached in this sitting, while it goes on."""
    review: Progress | None
    can: list[str]
    """The kinds of command that would be taken now."""
    outlook: Outlook | None = None
    """What the evaluation bar shows."""
