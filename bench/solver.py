"""The solver against published values and against BitBully, with the processor time for each.

Every problem gets a new solver. The exit status is 1 if an answer is wrong or late.
"""

import argparse
import importlib.util
import json
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.support.cli import at_least, new_parser, run_command
from movegen.errors import InputError
from movegen.position import Position
from search.solver import DEFAULT_MEGABYTES, Solution, Solver
from search.solver.solver import kernels
from uci_engine.catalogue.registry import load_game
from uci_engine.formats.text import read_text
from uci_engine.tournament.extras import install_command

_JSON_VERSION = 1
_ALLOWED_SECONDS = 60.0
_PATIENCE = 5
"""A solve is given up after this many times its allowance, by the wall clock."""

_KALAH_MARGINS: dict[int, list[int | tuple[int, int]]] = {
    1: [0, -2, 6, -2, 2, 0],
    2: [2, -2, -2, (-12, -10), 6, 8],
    3: [0, 4, 2, 2, 6, (-10, -8)],
    4: [2, 6, (8, 6), 2, (2, 4), 0],
    5: [0, (0, 2), (8, 6), (12, 10)],
    6: [2, (10, 6), 2],
}
"""By pits and then stones, from 1. A pair is for the two capture rules, where they differ."""
_CAPTURES = ("always", "nonempty")
_DOTS_MARGINS = {
    (1, 1): -1, (1, 2): 0, (1, 3): -1, (1, 4): 0, (2, 2): 2, (2, 3): -2, (2, 4): 2, (3, 3): -3
}  # fmt: skip
_CONNECT4_DISCS = 12
_BITBULLY_FACTOR = 2


@dataclass(frozen=True)
class Figure:
    name: str
    expected: str
    found: str
    seconds: float
    allowed_seconds: float
    nodes: int
    remark: str = ""

    @property
    def passed(self) -> bool:
        return self.found == self.expected and self.seconds <= self.allowed_seconds

    def __str__(self) -> str:
        verdict = "ok" if self.passed else "LATE" if self.found == self.expected else "WRONG"
        wanted = "" if self.found == self.expected else f"; expected {self.expected}"
        effort = f"{self.seconds:7.2f} s {self.nodes:13,} nodes"
        return f"{verdict:6}{self.name:44}{effort}  {self.found}{wanted}{self.remark}"


def timed(
    position: Position, megabytes: int, allowed: float = _ALLOWED_SECONDS
) -> tuple[Solution, float]:
    for kernel in kernels(position.rules):
        _ = kernel.address
    started = time.process_time()
    solution = Solver(megabytes).solve(position, seconds=allowed * _PATIENCE)
    return solution, time.process_time() - started


def _start(
    options: argparse.Namespace,
    spec: str,
    expected: object,
    read: Callable[[Solution], object],
    allowed: float = _ALLOWED_SECONDS,
) -> Figure:
    solution, seconds = timed(load_game(spec).position(), options.megabytes, allowed)
    return Figure(spec, str(expected), str(read(solution)), seconds, allowed, solution.nodes)


def _margin(solution: Solution) -> int | None:
    return solution.margin


def _value(solution: Solution) -> str:
    return solution.value


def _wolves(options: argparse.Namespace) -> Iterator[Figure]:
    def read(solution: Solution) -> str:
        return f"{solution.summary}, {solution.census and solution.census.positions} positions"

    yield _start(options, "wolves", "loss in 44 plies, 895280 positions", read, allowed=5)


def _mutorere(options: argparse.Namespace) -> Iterator[Figure]:
    expected = "draw, Census(won=208, drawn=844, lost=128)"
    yield _start(options, "mutorere", expected, lambda found: f"{found.value}, {found.census}")


def _kalah(options: argparse.Namespace) -> Iterator[Figure]:
    for pits, row in _KALAH_MARGINS.items():
        for stones, entry in enumerate(row, start=1):
            margins = entry if isinstance(entry, tuple) else (entry, entry)
            for capture, margin in zip(_CAPTURES, margins, strict=True):
                spec = f"mancala:pits={pits},stones={stones},capture={capture}"
                yield _start(options, spec, margin, _margin)


def _full_kalah(options: argparse.Namespace) -> Iterator[Figure]:
    for capture, margin in zip(_CAPTURES, (10, 8), strict=True):
        spec = f"mancala:pits=6,stones=4,capture={capture}"
        yield _start(options, spec, margin, _margin, allowed=10 * _ALLOWED_SECONDS)


def _domineering(options: argparse.Namespace) -> Iterator[Figure]:
    for size in range(2, 7):
        value = "loss" if size == 5 else "win"
        yield _start(options, f"domineering:size={size}", value, _value)


def _dots(options: argparse.Namespace) -> Iterator[Figure]:
    for (rows, columns), margin in _DOTS_MARGINS.items():
        yield _start(options, f"dots:rows={rows},cols={columns}", margin, _margin)


def _tictactoe(options: argparse.Namespace) -> Iterator[Figure]:
    for size, line, value in ((3, 3, "draw"), (4, 3, "win"), (4, 4, "draw"), (5, 4, "draw")):
        yield _start(options, f"tictactoe:size={size},line={line}", value, _value)


def random_connect4(discs: int, chance: random.Random) -> tuple[list[str], Position]:
    """A random game's moves and position. One that the next move could win is no test."""
    start = load_game("connect4").position()
    while True:
        moves, position = list[str](), start
        while len(moves) < discs and not position.result:
            moves.append(chance.choice(position.moves))
            position = position.play(moves[-1])
        if not position.result and not any(position.after(m).result for m in position.codes):
            return moves, position


class BitBully:
    """The peer, with no opening book."""

    def __init__(self) -> None:
        if not importlib.util.find_spec("bitbully"):
            raise InputError(f"BitBully is not installed: {install_command('peers')}")
        from bitbully import bitbully_core

        self._core, self._solver = bitbully_core, bitbully_core.BitBullyCore()

    def solve(self, moves: Sequence[str]) -> tuple[str, int | None, float]:
        """The value, the plies, and the seconds taken once its table is cleared."""
        board = self._core.BoardCore()
        board.setBoard([int(move) - 1 for move in moves])
        self._solver.resetTranspositionTable()
        started = time.process_time()
        score = self._solver.mtdf(board, 0)
        seconds = time.process_time() - started
        if score == 0:
            return "draw", None, seconds
        return "win" if score > 0 else "loss", self._solver.scoreToMovesLeft(score, board), seconds


def _connect4(options: argparse.Namespace) -> Iterator[Figure]:
    peer, chance = BitBully(), random.Random(options.seed)
    agreed = nodes = 0
    ours = theirs = 0.0
    for _ in range(options.positions):
        moves, position = random_connect4(_CONNECT4_DISCS, chance)
        solution, seconds = timed(position, options.megabytes)
        value, plies, their_seconds = peer.solve(moves)
        agreed += (solution.value, solution.plies) == (value, plies)
        ours, theirs, nodes = ours + seconds, theirs + their_seconds, nodes + solution.nodes
    name = f"connect4, {options.positions} positions of {_CONNECT4_DISCS} discs"
    remark = f"; BitBully takes {theirs:.2f} s"
    tallies = f"{options.positions} agree", f"{agreed} agree"
    yield Figure(name, *tallies, ours, _BITBULLY_FACTOR * theirs, nodes, remark)


def read_endgames(path: Path) -> list[tuple[Position, int]]:
    """Each position of an OBF file, with its best move's margin."""
    game, endgames = load_game("reversi"), []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if line.strip():
            board, *moves = filter(str.strip, line.split(";"))
            try:
                margin = max(int(move.partition(":")[2]) for move in moves)
                endgames.append((game.position(board), margin))
            except ValueError as error:
                form = "a line is POSITION; MOVE:MARGIN; ..."
                raise InputError(f"{path}, line {number}: {error} ({form})") from None
    return endgames


def _reversi(options: argparse.Namespace) -> Iterator[Figure]:
    if not options.endgames:
        raise InputError("reversi needs --endgames FOLDER, with the French federation's OBF files")
    easy = read_endgames(options.endgames / "fforum-1-19.obf")
    hard = read_endgames(options.endgames / "fforum-40-59.obf")[:5]
    results = [(*timed(position, options.megabytes), margin) for position, margin in easy]
    exact = sum(solution.margin == margin for solution, _, margin in results)
    seconds, nodes = sum(each[1] for each in results), sum(each[0].nodes for each in results)
    yield Figure("reversi, FFO 1-19", "19 exact", f"{exact} exact", seconds, 5, nodes)
    for number, (position, margin) in enumerate(hard, start=40):
        solution, seconds = timed(position, options.megabytes)
        margins = str(margin), str(solution.margin)
        yield Figure(f"reversi, FFO {number}", *margins, seconds, _ALLOWED_SECONDS, solution.nodes)


_SUITES = {
    "wolves": _wolves,
    "mutorere": _mutorere,
    "kalah": _kalah,
    "domineering": _domineering,
    "dots": _dots,
    "tictactoe": _tictactoe,
    "connect4": _connect4,
    "reversi": _reversi,
    "kalah64": _full_kalah,
}


def main(argv: Sequence[str] | None = None) -> int:
    epilog = (
        f"suites: {', '.join(_SUITES)}\n"
        "By default all run but kalah64, which is slow, and reversi without --endgames."
    )
    parser = new_parser("bench.solver", __doc__, epilog)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE")
    add("--endgames", type=Path, metavar="FOLDER", help="has fforum-1-19.obf and fforum-40-59.obf")
    add("--positions", type=at_least(1), default=100, help="of Connect 4 (100)")
    add("--seed", type=at_least(0), default=0)
    add("--megabytes", type=at_least(1), default=DEFAULT_MEGABYTES, help="(%(default)s)")
    add("--json", action="store_true", help="print one JSON object for each figure")
    options = parser.parse_args(argv)
    if unknown := [name for name in options.suites if name not in _SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}; the suites are {', '.join(_SUITES)}")
    left_out = ("kalah64",) if options.endgames else ("kalah64", "reversi")

    def command() -> int:
        passed = True
        try:
            for name in options.suites or [name for name in _SUITES if name not in left_out]:
                for figure in _SUITES[name](options):
                    fields = {"version": _JSON_VERSION, **asdict(figure), "passed": figure.passed}
                    print(json.dumps(fields) if options.json else figure, flush=True)
                    passed &= figure.passed
        except InputError as error:
            parser.error(str(error))
        return 0 if passed else 1

    return run_command("bench.solver", command)


if __name__ == "__main__":
    sys.exit(main())
