"""A game as the library keeps it. Moves are nodes, whose numbers never change."""

import random
import time
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import msgspec

from uci_engine.coach import MoveReview
from uci_engine.formats.record import Move, Outcome, Record
from uci_engine.library.seats import HUMAN, Seats

START = 0
"""The node before the first move."""
AS_RECORDED = "as recorded"


Source: TypeAlias = Literal["played", "analysis", "imported", "tournament"]


class Ending(msgspec.Struct, frozen=True):
    winner: int | None
    reason: str
    margin: int | None = None
    text: str = ""
    """All of that in a sentence, for whoever is looking."""


class Offer(msgspec.Struct, frozen=True):
    kind: Literal["draw", "take_back", "rematch"]
    side: int


def date_tag(moment: float | None = None) -> str:
    """Today's, by default."""
    return time.strftime("%Y.%m.%d", time.localtime(moment))


def fresh_seed() -> int:
    return random.randrange(1, 2**31)


class Node(msgspec.Struct, omit_defaults=True):
    parent: int = START
    move: str = ""
    children: list[int] = []
    """The main move first."""
    comment: str = ""
    preface: str = ""
    nags: list[int] = []
    clock: float | None = None
    """The mover's seconds left after the move."""
    review: MoveReview | None = None
    concession: Ending | None = None
    """An ending that the board does not show. Any children are no part of the game."""
    is_last: bool = False
    """A record with no result stops here. Any children are no part of the game."""
    earlier_comments: list[str] = []
    """Those that `comment` has replaced, oldest first."""

    @property
    def ends_game(self) -> bool:
        return self.is_last or self.concession is not None

    @property
    def remarks(self) -> str:
        """A person reads and writes the preface and the comment as one."""
        return f"{self.preface} {self.comment}".strip()


class Scoresheet(msgspec.Struct, omit_defaults=True):
    game: str
    seats: Seats = (HUMAN, HUMAN)
    start: str | None = None
    source: Source = "played"
    tags: dict[str, str] = {}
    nodes: list[Node] = msgspec.field(default_factory=lambda: [Node()])
    head: int = START
    """Where the game stands: the engines answer, and the clock runs, here."""
    outcome: Ending | None = None
    """Of the main line. Once there is one, new moves only make variations."""
    clock: str = ""
    spent: float = 0.0
    """Seconds that the player at the head has used on this move."""
    paused: bool = False
    offer: Offer | None = None
    declined: Offer | None = None
    """The latest offer, if it was refused, until whoever made it has moved."""
    rematch: int | None = None
    counts: bool = False
    """Whether the result has yet to move the person's rating."""
    seed: int = 1
    is_set_up: bool = False
    """Whether `start` was chosen, and not drawn by lot."""
    own: int | None = None
    """In a game by invitation, the side of the person whose library this is."""
    reviewed_with: str = ""
    """The settings of the review that graded the main line, if they were not the usual ones."""

    def add(self, parent: int, move: str) -> int:
        self.nodes[parent].children.append(len(self.nodes))
        self.nodes.append(Node(parent, move))
        return len(self.nodes) - 1

    def child(self, parent: int, move: str) -> int | None:
        return next((n for n in self.nodes[parent].children if self.nodes[n].move == move), None)

    def back_from(self, node: int) -> Iterator[int]:
        """The moves that lead to a node, latest first."""
        while node != START:
            yield node
            node = self.nodes[node].parent

    def path(self, node: int) -> list[int]:
        return list(self.back_from(node))[::-1]

    def onward(self, node: int) -> list[int]:
        """The main moves after a node."""
        line = []
        while self.nodes[node].children and not self.nodes[node].ends_game:
            node = self.nodes[node].children[0]
            line.append(node)
        return line

    @property
    def last(self) -> int:
        """The end of the main line."""
        return (self.onward(START) or [START])[-1]

    @property
    def is_fixed(self) -> bool:
        """Whether the main line is a record of what was played, which nothing changes."""
        return (bool(self.outcome) and self.source != "analysis") or self.nodes[self.last].is_last

    @property
    def is_blank(self) -> bool:
        root = self.nodes[START]
        is_used = self.is_set_up or self.own is not None or root.comment or root.earlier_comments
        return self.source in ("played", "analysis") and len(self.nodes) == 1 and not is_used

    def fix_main_line(self) -> None:
        """That of somebody's record, if no result does so already. A bare position has none."""
        if self.source == "imported" and not self.outcome and self.last != START:
            self.nodes[self.last].is_last = True

    def reachable(self) -> set[int]:
        """The nodes that have not been deleted."""
        found = [START]
        for node in found:
            found += self.nodes[node].children
        return set(found)

    def holds(self, other: "Scoresheet") -> bool:
        """Whether this is the other game, with nothing missing. It may have more annotations."""
        winners = [sheet.outcome and [sheet.outcome.winner] for sheet in (self, other)]
        if winners[0] != winners[1] or self.main_moves() != other.main_moves():
            return False
        pairs = [(self.nodes[START], other.nodes[START])]
        for mine, theirs in pairs:
            if not self._says_all(mine, theirs):
                return False
            unmatched = [self.nodes[child] for child in mine.children]
            for wanted in (other.nodes[child] for child in theirs.children):
                if not (twin := next((it for it in unmatched if it.move == wanted.move), None)):
                    return False
                unmatched.remove(twin)
                pairs.append((twin, wanted))
        return True

    def leads_to(self, node: int, later: int) -> bool:
        return node == START or node in self.back_from(later)

    def nearest(self, node: int) -> int:
        """The node itself or, if it was pruned, the one from which its variation began."""
        for each in self.path(node):
            if each not in self.nodes[parent := self.nodes[each].parent].children:
                return parent
        return node

    def promote(self, node: int) -> None:
        for each in self.back_from(node):
            siblings = self.nodes[self.nodes[each].parent].children
            siblings.insert(0, siblings.pop(siblings.index(each)))

    @classmethod
    def of(cls, record: Record, seats: Seats, source: Source) -> "Scoresheet":
        sheet = cls(record.game, seats, record.start, source, dict(record.tags))
        sheet.is_set_up = record.start is not None
        sheet.nodes[START].comment = record.comment
        sheet._graft(START, record.moves)
        sheet.head = sheet.last
        if record.result:
            sheet.outcome = Ending(record.result.winner, AS_RECORDED)
            sheet.nodes[sheet.head].concession = sheet.outcome
        sheet.fix_main_line()
        return sheet

    def record(self) -> Record:
        root = self.nodes[START]
        # A study may come with a result and no moves, and have its solution entered here.
        moves = [] if root.concession and self.source == "played" else self._line(root.children)
        result = Outcome.win_for(self.outcome.winner) if self.outcome else None
        tags, conceded = dict(self.tags), self.nodes[self.last].concession
        if self.outcome and conceded and conceded.reason != AS_RECORDED:
            tags.setdefault("TerminationDetails", conceded.reason)
        return Record(self.game, self.start, moves, result, tags, root.comment)

    def main_moves(self) -> list[str]:
        return [self.nodes[node].move for node in self.onward(START)]

    def _says_all(self, mine: Node, theirs: Node) -> bool:
        """Earlier releases kept a comment's line breaks, and gave a comment that follows a
        variation to the move that has the variation."""
        if theirs.preface:
            parent = self.nodes[mine.parent]
            near = [parent, *(self.nodes[child] for child in parent.children)]
            if {*theirs.preface.split()} - {word for it in near for word in it.remarks.split()}:
                return False
        has_comment = " ".join(theirs.comment.split()) in " ".join(mine.remarks.split())
        return has_comment and {*theirs.nags} <= {*mine.nags} and theirs.clock in (None, mine.clock)

    def _graft(self, parent: int, line: Sequence[Move]) -> None:
        for move in line:
            number = self.add(parent, move.move)
            node = self.nodes[number]
            node.comment, node.preface = move.comment, move.preface
            node.nags, node.clock = list(move.nags), move.clock
            for variation in move.variations:
                self._graft(parent, variation)
            parent = number

    def _line(self, choices: Sequence[int]) -> list[Move]:
        """The line that begins with the first of these moves, with the others as variations."""
        line = []
        while choices:
            node = self.nodes[choices[0]]
            variations = [self._line([other]) for other in choices[1:]]
            choices = node.children
            if node.ends_game and choices:
                # A file can only go on past the end in a variation that repeats the last move.
                variations.append([Move(node.move), *self._line(choices)])
                choices = []
            nags = list(node.nags)
            line.append(Move(node.move, node.comment, nags, node.clock, variations, node.preface))
        return line
