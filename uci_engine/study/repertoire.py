"""The moves that one side has prepared, and the replies that it expects.

It is a graph of positions, so two orders of moves that transpose share all that follows. Nodes
keep their numbers for ever, and a deleted move is only marked so.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.engine.engine import LONGEST_GAME
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Record, line_of
from uci_engine.formats.writer import format_moves

MOST_POSITIONS = 50_000


class Line(msgspec.Struct, frozen=True):
    """A way to a position, which need not be in any repertoire."""

    start: str | None = None
    """None is the game's usual start."""
    moves: tuple[str, ...] = ()

    def then(self, move: str) -> "Line":
        return Line(self.start, (*self.moves, move))

    @property
    def before(self) -> "Line":
        return Line(self.start, self.moves[:-1])


class Branch(msgspec.Struct, omit_defaults=True):
    move: str
    to: int
    comment: str = ""
    preface: str = ""
    nags: list[int] = []
    deletion: int = 0
    """The number of the deletion that took it, if one has."""

    @property
    def remarks(self) -> str:
        """A person reads and writes the preface and the comment as one."""
        return f"{self.preface} {self.comment}".strip()


class Node(msgspec.Struct, omit_defaults=True):
    mover: int
    branches: list[Branch] = []
    """The main move first."""


class Start(msgspec.Struct, omit_defaults=True):
    position: str | None
    node: int
    tags: dict[str, str] = {}
    comment: str = ""


class Graph(msgspec.Struct):
    """All that is stored. It has no position keys, since another release may hash otherwise."""

    game: str
    side: int
    starts: list[Start] = []
    nodes: list[Node] = []
    deletions: dict[int, Line] = {}
    """Each with the line whose last move it took."""


class _Arrival(NamedTuple):
    parent: int
    move: str


class Repertoire:
    """Any number of threads may read one that is not being changed."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.game = graph, load_game(graph.game, files=False)
        self.notation = notation_of(self.game)

    @classmethod
    def empty(cls, game: str, side: int) -> "Repertoire":
        rules = load_game(game, files=False).rules
        if side and rules.is_solitaire:
            raise InputError(f"{rules.heading} has only one player")
        repertoire = cls(Graph(rules.spec, side))
        repertoire.open_start(None)
        return repertoire

    def copy(self) -> "Repertoire":
        twin = Repertoire(msgspec.msgpack.decode(msgspec.msgpack.encode(self.graph), type=Graph))
        twin._numbers = dict(self._numbers)
        return twin

    # Reading

    @property
    def side(self) -> int:
        return self.graph.side

    @property
    def about(self) -> str:
        return f"{self.game.rules.heading} as {self.game.rules.players[self.side]}"

    @property
    def starts(self) -> list[Start]:
        """Those that are in use, or else the usual one."""
        used = [it for it in self.graph.starts if it.comment or self.branches(it.node)]
        return used or self.graph.starts[:1]

    def branches(self, node: int) -> list[Branch]:
        return [branch for branch in self.graph.nodes[node].branches if not branch.deletion]

    def branch(self, node: int | None, move: str) -> Branch | None:
        branches = [] if node is None else self.branches(node)
        return next((branch for branch in branches if branch.move == move), None)

    def is_own(self, node: int) -> bool:
        """Whether the repertoire's side is to move."""
        return self.graph.nodes[node].mover == self.side

    def find(self, position: Position) -> int | None:
        node = self._numbers.get(position.state.key)
        return node if node in self._arrivals else None

    def node_at(self, position: Position) -> int:
        if (node := self.find(position)) is None:
            raise InputError("that position is not in the repertoire")
        return node

    def position(self, line: Line) -> Position:
        if len(line.moves) > LONGEST_GAME:
            raise InputError(f"a line has at most {LONGEST_GAME} plies")
        return self.game.position(line.start).play(*line.moves)

    def line(self, node: int) -> Line:
        """The shortest way to a node; of several, the one with the earliest main moves."""
        if node not in self._arrivals:
            raise InputError("that position is no longer in the repertoire")
        moves, arrival = [], self._arrivals[node]
        while not isinstance(arrival, Start):
            moves.append(arrival.move)
            arrival = self._arrivals[arrival.parent]
        return Line(arrival.position, tuple(reversed(moves)))

    def transposes(self, node: int, branch: Branch) -> bool:
        """Whether the position that the move reaches has its `line` by another way."""
        return self._arrivals[branch.to] != (node, branch.move)

    def is_root(self, start: Start) -> bool:
        """Whether no earlier start leads to it."""
        return self._arrivals.get(start.node) is start

    def nodes(self, top: int | None = None) -> list[int]:
        """Each once, line by line with the main ones first; with `top`, those that it leads to."""
        tops = [start.node for start in self.starts] if top is None else [top]
        found, waiting = dict[int, None](), tops[::-1]
        while waiting:
            if (node := waiting.pop()) not in found:
                found[node] = None
                waiting += (branch.to for branch in reversed(self.branches(node)))
        return list(found)

    def positions(self) -> Iterator[tuple[int, Position]]:
        """Every node, as its `line` reaches it."""
        waiting = [(it.node, self.game.position(it.position)) for it in self._roots()][::-1]
        while waiting:
            yield (visit := waiting.pop())
            node, position = visit
            onward = (it for it in reversed(self.branches(node)) if not self.transposes(node, it))
            waiting += ((branch.to, position.play(branch.move)) for branch in onward)

    @property
    def size(self) -> int:
        """Its moves, of both sides."""
        return sum(len(self.branches(node)) for node in self._arrivals)

    @property
    def deletions(self) -> dict[int, Line]:
        """Those of which some move has not been added again, the latest first."""
        used = {branch.deletion for node in self.graph.nodes for branch in node.branches}
        return {n: line for n, line in sorted(self.graph.deletions.items())[::-1] if n in used}

    def text(self, line: Line) -> str:
        """As people write it: "1. e4 c5 2. Nf3"."""
        record = Record(self.graph.game, line.start, line_of(line.moves))
        return " ".join(format_moves(record).split()[:-1])

    def labels(self, line: Line, moves: Iterable[str]) -> list[str]:
        """Each of these moves from the end of a line, with its number: "5... e6"."""
        board = self.notation.board(line.start)
        for move in line.moves:
            board.play(move)
        number, labels = f"{board.number}{'...' if board.mover else '.'}", []
        for move in moves:
            labels.append(f"{number} {board.play(move).text}")
            board.undo()
        return labels

    def choice(self, line: Line, moves: Iterable[str]) -> str:
        """Those labels as alternatives: "2. Nf3, Nc3 or c3". Empty if there is no move."""
        labels = self.labels(line, moves)
        texts = labels[:1] + [label.partition(" ")[2] for label in labels[1:]]
        return " or ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))

    # Changing

    def open_start(self, text: str | None) -> Start:
        node = self._node(position := self.game.position(text))
        start = next((start for start in self.graph.starts if start.node == node), None)
        if not start:
            self.graph.starts.append(start := Start(text and str(position), node))
        self._changed()
        return start

    def add(self, start: str | None, moves: Sequence[Move]) -> list[Branch]:
        """A line with its variations and comments. Returns the moves that are new."""
        self.open_start(start)
        added, waiting = [], deque([(self.game.position(start), moves)])
        while waiting:
            position, line = waiting.popleft()
            for move in line:
                waiting += ((position, variation) for variation in move.variations)
                code, node = position.parse_move(move.move), self._node(position)
                text, position = position.move_text(code), position.after(code)
                if not (branch := self.branch(node, text)):
                    added.append(branch := self._grow(node, text, position))
                branch.comment = joined(branch.comment, move.comment)
                branch.preface = joined(branch.preface, move.preface)
                branch.nags = list(dict.fromkeys((*branch.nags, *move.nags)))
        self._changed()
        return added

    def add_line(self, line: Line) -> list[Branch]:
        self.position(line)
        return self.add(line.start, line_of(line.moves))

    def comment(self, line: Line, text: str) -> None:
        """On its last move, or before the first. It replaces the preface too."""
        if not line.moves:
            self.open_start(line.start).comment = text.strip()
        else:
            branch = self._last_move(line)[1]
            branch.preface, branch.comment = "", text.strip()

    def promote(self, line: Line) -> None:
        """Make its last move the main one of its position."""
        node, branch = self._last_move(line)
        self.graph.nodes[node].branches.sort(key=lambda other: other is not branch)
        self._changed()

    def delete(self, line: Line) -> int:
        """Its last move, and all that nothing else leads to. Returns the number for `restore`."""
        node, branch = self._last_move(line)
        nodes, known = self.graph.nodes, self._arrivals
        number = 1 + max(it.deletion for each in nodes for it in each.branches)
        self.graph.deletions[number], branch.deletion = self.line(node).then(branch.move), number
        self._changed()
        # A chapter that starts in one of these positions keeps it.
        for lost in known.keys() - self._arrivals.keys():
            for each in self.branches(lost):
                each.deletion = number
        return number

    def restore(self, number: int) -> Line:
        """With the line that leads there, if that has been deleted since."""
        if not (line := self.graph.deletions.pop(number, None)):
            raise InputError("those moves have been brought back already")
        for node in self.graph.nodes:
            for branch in node.branches:
                branch.deletion *= branch.deletion != number
        self.add_line(line)
        return line

    def _last_move(self, line: Line) -> tuple[int, Branch]:
        node = self.find(self.position(line.before))
        if node is None or not line.moves or not (branch := self.branch(node, line.moves[-1])):
            raise InputError("that move is not in the repertoire")
        return node, branch

    def _grow(self, node: int, move: str, reached: Position) -> Branch:
        branches = self.graph.nodes[node].branches
        if branch := next((it for it in branches if it.move == move), None):
            branches.remove(branch)
            branch.deletion = 0
        branches.append(branch := branch or Branch(move, self._node(reached)))
        return branch

    def _node(self, position: Position) -> int:
        nodes, key = self.graph.nodes, position.state.key
        if key not in self._numbers:
            if len(nodes) >= MOST_POSITIONS:
                raise InputError(f"a repertoire has at most {MOST_POSITIONS:,} positions")
            self._numbers[key] = len(nodes)
            nodes.append(Node(position.mover))
        return self._numbers[key]

    def _changed(self) -> None:
        vars(self).pop("_arrivals", None)

    def _roots(self) -> list[Start]:
        return [start for start in self.starts if self.is_root(start)]

    @cached_property
    def _arrivals(self) -> dict[int, Start | _Arrival]:
        """How a breadth-first walk first comes to each node that has not been deleted."""
        arrivals = dict[int, Start | _Arrival]()
        for start in self.starts:
            found = [start.node] if arrivals.setdefault(start.node, start) is start else []
            for node in found:
                for branch in self.branches(node):
                    if branch.to not in arrivals:
                        arrivals[branch.to] = _Arrival(node, branch.move)
                        found.append(branch.to)
        return arrivals

    @cached_property
    def _numbers(self) -> dict[int, int]:
        """Every node by its position's key, deleted or not."""
        waiting = [(it.node, self.game.position(it.position)) for it in self.graph.starts]
        numbers, seen = dict[int, int](), {node for node, _ in waiting}
        while waiting:
            node, position = waiting.pop()
            numbers[position.state.key] = node
            for branch in self.graph.nodes[node].branches:
                if branch.to not in seen:
                    seen.add(branch.to)
                    waiting.append((branch.to, position.play(branch.move)))
        return numbers


def joined(first: str, second: str) -> str:
    """Two comments as one, which says nothing twice."""
    one, other = (f" {' '.join(text.split())} " for text in (first, second))
    if not second or other in one:
        return first
    return second if not first or one in other else f"{first} {second}"
