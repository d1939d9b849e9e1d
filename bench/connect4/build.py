"""Make Connect 4's opening table with our own solver.

It follows one move of ours and every reply, from the empty board, for each colour. A line ends at a
position that a new solver can value within --nodes, which is left to be solved in play. Progress is
kept in CHECKPOINT: run the same command again to carry on.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from bench.support.cli import at_least, new_parser, run_command
from eval.hints import hints_for
from movegen.errors import InputError
from movegen.files import writing
from movegen.position import Position
from search.limits import Limits
from search.solver import Solver
from search.solver.alphabeta import Prover
from search.solver.root import Branch
from search.solver.watch import GaveUp, Watch
from uci_engine.engine.engine import Engine
from uci_engine.formats.text import read_text
from uci_engine.games.connect4.table import (
    BUILT_IN_TABLE,
    HEADER,
    LINE,
    BookMove,
    listed_as,
    write_table,
)
from uci_engine.tournament.storage import check_writable

_EASY = " easy"
_PLAYING_MEGABYTES = 64
"""The engine's usual `Hash`."""
_ADVICE_NODES = 100_000
_GROWTH = 3
"""Of the effort from one round to the next, and from each move to the likelier one before it."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.connect4.build", __doc__, "")
    add = parser.add_argument
    add("checkpoint", type=Path, metavar="CHECKPOINT")
    add("--out", type=Path, default=BUILT_IN_TABLE, metavar="FILE", help="(the built-in table)")
    add("--nodes", type=at_least(1), default=200_000, metavar="N", help="left to play (200000)")
    add("--megabytes", type=at_least(1), default=4096, metavar="N", help="for proofs (4096)")
    add("--moves", nargs="+", default=[], metavar="M", help="start after these, not at the start")
    arguments = parser.parse_args(argv)
    return run_command("bench.connect4.build", lambda: _build(arguments))


def _build(arguments: argparse.Namespace) -> int:
    check_writable(arguments.out)
    if arguments.out.resolve() == arguments.checkpoint.resolve():
        raise InputError(f"{arguments.out} is given for two different files")
    author = _Author(arguments.nodes, arguments.megabytes)
    start = author.game.position().play(*arguments.moves)
    if start.result:
        raise InputError(f"after those moves the game is over: {start.result.reason}")
    known = _Checkpoint(arguments.checkpoint, arguments.nodes)
    table: dict[str, BookMove] = {}
    for frontier in (_unfinished([start]), _unfinished(_children(start))):
        while frontier:
            following: list[Position] = []
            for text in frontier:
                position = author.game.position(text)
                if text not in known.entries:
                    known.add(text, None if author.is_easy(position) else author.choose(position))
                if entry := known.entries[text]:
                    table[text] = entry
                    following += _children(position.play(entry.move))
            discs, hard = position.state.occupied.bit_count(), len(table.keys() & frontier)
            seconds = f"{time.process_time():.0f} s"
            print(f"{discs} discs: {hard} of {len(frontier)} are hard; {seconds}", flush=True)
            frontier = _unfinished(following)
    write_table(arguments.out, table)
    print(f"Wrote {len(table)} positions to {arguments.out}")
    return 0


def _children(position: Position) -> list[Position]:
    return list(map(position.after, position.codes))


def _unfinished(positions: list[Position]) -> list[str]:
    return list(dict.fromkeys(listed_as(each) for each in positions if not each.result))


class _Checkpoint:
    """The table's lines as they were found, and a line for each easy position too."""

    def __init__(self, path: Path, nodes: int) -> None:
        self._path, header = path, f"{HEADER}, in progress with --nodes {nodes}"
        self.entries: dict[str, BookMove | None] = {}
        first, *lines = (path.exists() and read_text(path).splitlines()) or [""]
        if first != header and (first or lines):
            raise InputError(f"{path} is not a checkpoint that begins {header!r}")
        if not first:
            self._append(header)
        # A line that was cut short matches neither form, and its position is done again.
        for line in lines:
            if match := LINE.fullmatch(line):
                self.entries[match[1]] = BookMove(match[2], match[3])
            elif line.endswith(_EASY):
                self.entries[line.removesuffix(_EASY)] = None

    def add(self, text: str, entry: BookMove | None) -> None:
        self.entries[text] = entry
        self._append(f"\n{text} {entry.move} {entry.value}" if entry else f"\n{text}{_EASY}")

    def _append(self, text: str) -> None:
        with writing(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write(text)


class _Author:
    """All its proofs share one large table, so that a position's is mostly its parent's."""

    def __init__(self, nodes: int, megabytes: int) -> None:
        self._nodes, self._adviser = nodes, Engine("connect4")
        self.game = self._adviser.game
        self._prover = Prover(hints_for(self.game.rules), megabytes << 20)

    def is_easy(self, position: Position) -> bool:
        solution = Solver(_PLAYING_MEGABYTES).solve(position, nodes=self._nodes, value_only=True)
        return solution.is_proved and solution.nodes <= self._nodes

    def choose(self, position: Position) -> BookMove:
        branches = [Branch(position, position.parse_move(move)) for move in self._ranked(position)]
        for branch in branches:
            if not branch.is_exact:
                branch.enter(self._prover, Watch(None, None, None))
        for target, value in ((1, "win"), (0, "draw")):
            if best := next(self._reaching(branches, target), None):
                return BookMove(best.move, value)
        return BookMove(branches[0].move, "loss")

    def _ranked(self, position: Position) -> list[str]:
        """The moves as the search likes them, less those that mirror an earlier one."""
        lines: dict[int, str] = {}
        self._adviser.position = position
        self._adviser.set_option("MultiPV", len(position.codes))
        limits = Limits(nodes=_ADVICE_NODES)
        self._adviser.search(limits, lambda line: lines.update({line.multipv: line.pv[0]}))
        moves: dict[str, str] = {}
        for move in (*lines.values(), *position.moves):
            moves.setdefault(listed_as(position.play(move)), move)
        return list(moves.values())

    def _reaching(self, branches: list[Branch], target: int) -> Iterator[Branch]:
        """The moves take turns, so that a cheap proof is not kept waiting by a dear refutation."""
        for turn in count():
            if not (branches := [branch for branch in branches if branch.upper >= target]):
                return
            for place, branch in enumerate(branches[: turn + 1]):
                watch = Watch(None, None, None, self._nodes * _GROWTH ** (turn - place))
                with suppress(GaveUp):
                    if watch.run(partial(branch.reaches, target, self._prover, watch)):
                        yield branch


if __name__ == "__main__":
    sys.exit(main())
