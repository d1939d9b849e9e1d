"""Make a book of varied openings, such as the two that come with chess.

Each move is drawn at random from those that a shallow search finds nearly as good as the best. A
line is kept if a longer search finds its last position level. With --unbalanced the last move is
instead one that leaves a side about a pawn up. No outside games or books are used.

The defaults made level-openings.txt.gz in uci_engine/games/chess/, and --unbalanced made
unbalanced-openings.txt.gz.
"""

import argparse
import gzip
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
from rich.console import Console
from rich.progress import track

from bench.support.cli import (
    ENGINE_WORDS,
    OUR_ENGINE,
    at_least,
    new_parser,
    parse_engine,
    run_command,
)
from eval.scales import ReportedScore, SearchScore
from movegen.errors import InputError
from movegen.files import write_file
from search.report import Report
from uci_engine.catalogue.registry import load_game
from uci_engine.client import Termination
from uci_engine.formats.positions import BOOK_HEADER
from uci_engine.tournament import EngineClient, EngineFailure, EngineSpec, Limits
from uci_engine.tournament.storage import check_writable

_CANDIDATES = 8
_CHOOSING = Limits(depth=4)
_SCREENING = Limits(depth=3)
_JUDGING = Limits(nodes=6000)
# In the search's centipawns: the most that a move may give away, and that a side may end ahead.
_LARGEST_CONCESSION = 50
_LARGEST_LEAD = 70
_UNBALANCED_LEADS = range(80, 131)
_ALL_MOVES = 50
# So that no few lines make up the whole of an unbalanced book.
_MOST_ENDINGS = 3
_MOST_MISSES = 500


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.openings", __doc__, ENGINE_WORDS)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="where to write; compressed if it ends in .gz")
    add("--count", type=at_least(1), default=3000, metavar="N", help="openings (3000)")
    add("--plies", type=at_least(1), default=8, metavar="N", help="the length of each (8)")
    add("--unbalanced", action="store_true", help="end 0.8 to 1.3 pawns up for one side")
    add("--seed", type=int, default=0, metavar="N", help="for the random choices (0)")
    add("--engine", nargs="+", default=[], metavar="KEY=VALUE", help="by default Zermelo")
    add("--replace", action="store_true", help="overwrite FILE")
    arguments = parser.parse_args(argv)
    return run_command("bench.openings", lambda: _write_book(arguments))


def _write_book(arguments: argparse.Namespace) -> int:
    path = arguments.file
    check_writable(path)
    if path.exists() and not arguments.replace:
        raise InputError(f"{path} already exists; --replace overwrites it")
    spec = parse_engine([f"cmd={OUR_ENGINE}", *arguments.engine])
    try:
        with _Author(spec) as author:
            make = author.unbalanced_lines if arguments.unbalanced else author.lines
            found = make(arguments.count, arguments.plies, random.Random(arguments.seed))
            lines = sorted(track(found, "Openings", arguments.count, console=Console(stderr=True)))
    except EngineFailure as failure:
        raise InputError(f"{spec.name} {failure}") from None
    recipe = f"# By {author.identity}: --plies {arguments.plies} --seed {arguments.seed}"
    recipe += " --unbalanced" * arguments.unbalanced
    data = "\n".join([BOOK_HEADER, recipe, *(f"moves {line}" for line in lines), ""]).encode()
    write_file(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
    print(f"Wrote {len(lines)} openings to {path}")
    return 0


class _Author(EngineClient):
    """An engine that is asked for its opinion of opening moves."""

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec, on_line=self._note_report)
        self._chess = load_game("chess")
        self._reports: list[str] = []
        self._good_moves: dict[str, list[str]] = {}

    def lines(self, count: int, plies: int, dice: random.Random) -> Iterator[str]:
        """Lines that end in `count` different level positions."""
        seen: set[str] = set()
        misses = 0
        while count:
            board = self._walk(plies, dice)
            if (
                board.epd() not in seen
                and not board.is_game_over()
                and abs(self._judgement(board)) <= _LARGEST_LEAD
            ):
                yield _line_to(board)
                count, misses = count - 1, 0
            elif (misses := misses + 1) > _MOST_MISSES:
                raise InputError(f"there are too few level openings of {plies} plies")
            seen.add(board.epd())

    def unbalanced_lines(self, count: int, plies: int, dice: random.Random) -> Iterator[str]:
        """Some are a ply short, so that either side may make the last, poor move."""
        seen: set[str] = set()
        misses = 0
        while count:
            if (misses := misses + 1) > _MOST_MISSES:
                raise InputError(f"there are too few unbalanced openings of {plies} plies")
            board = self._walk(plies - dice.randint(1, 2), dice)
            if board.is_game_over():
                continue
            scores = self._scores(board, _SCREENING, _ALL_MOVES)
            likely = sorted(move for move in scores if -scores[move] in _UNBALANCED_LEADS)
            for move in dice.sample(likely, min(len(likely), _MOST_ENDINGS, count)):
                board.push_uci(move)
                is_new = board.epd() not in seen and not board.is_game_over()
                if is_new and self._judgement(board) in _UNBALANCED_LEADS:
                    yield _line_to(board)
                    count, misses = count - 1, 0
                seen.add(board.epd())
                board.pop()

    def _walk(self, plies: int, dice: random.Random) -> chess.Board:
        board = chess.Board()
        while board.ply() < plies and not board.is_game_over():
            board.push_uci(dice.choice(self._candidates(board)))
        return board

    def _candidates(self, board: chess.Board) -> list[str]:
        key = board.epd()
        if key not in self._good_moves:
            scores = self._scores(board, _CHOOSING, _CANDIDATES)
            worst = max(scores.values()) - _LARGEST_CONCESSION
            self._good_moves[key] = sorted(move for move in scores if scores[move] >= worst)
        return self._good_moves[key]

    def _scores(self, board: chess.Board, limits: Limits, lines: int) -> dict[str, SearchScore]:
        reports = self._analyse(board, limits, lines)
        deepest = (each for each in reports if each.depth == reports[-1].depth)
        return {each.pv[0]: self._centipawns(board, each) for each in deepest}

    def _judgement(self, board: chess.Board) -> SearchScore:
        return self._centipawns(board, self._analyse(board, _JUDGING, 1)[-1])

    def _centipawns(self, board: chess.Board, report: Report[ReportedScore]) -> SearchScore:
        position = self._chess.position(board.fen())
        return self._chess.knowledge.from_reported(position, ReportedScore(report.value or 0))

    def _analyse(self, board: chess.Board, limits: Limits, lines: int) -> list[Report]:
        self._reports.clear()
        self.set_option("MultiPV", str(lines))
        self.go(board.fen(), limits=limits)
        if self.wait_for_move(self.spec.limits.timeout) is None:
            raise EngineFailure(Termination.HANG, "did not finish a search")
        if not self._reports:
            raise InputError(f"{self.spec.name} reports no scored lines")
        return [Report.parse(report) for report in self._reports]

    def _note_report(self, line: str, sent: bool) -> None:
        if not sent and " score " in line and " pv " in line and "bound " not in line:
            self._reports.append(line)


def _line_to(board: chess.Board) -> str:
    return " ".join(move.uci() for move in board.move_stack)


if __name__ == "__main__":
    sys.exit(main())
