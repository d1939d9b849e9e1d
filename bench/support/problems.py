"""The positions of an EPD suite, and what counts as solving each."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from movegen.errors import InputError, MoveError, excerpt
from movegen.games.chess.rules import shuffled_start
from movegen.position import Position
from search.report import Report
from uci_engine.client import EngineSpec
from uci_engine.formats.notation import notation_of
from uci_engine.formats.positions import LONGEST_ENTRY
from uci_engine.formats.text import BadEntry, Skipped, text_files
from uci_engine.games.chess.epd import check_pawns, parse_epd
from uci_engine.games.chess.notation import read_move, san

CHESS960 = "chess:chess960=true"
PERFT_POSITIONS = {
    "chess": (
        None,
        # Kiwipete, and an ending with pins through an en passant capture.
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        # Promotions that take a rook with the right to castle.
        "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 1",
        # Castling past attacked squares, and double checks.
        "r3k2r/8/3N2b1/8/8/1B2n3/8/R3K2R b KQkq - 0 1",
        # En passant out of check, and along a pin.
        "8/8/1b6/2k5/3Pp3/8/5K2/1B6 b - d3 0 1",
        "4k3/1p1p1p2/b7/2P1P2r/1p1p3B/8/2P1P1P1/5K2 w - - 0 1",
    ),
    CHESS960: (
        shuffled_start(0),
        shuffled_start(959),
        # Castling in which the king or the rook stays put, or the rook was shielding the king.
        "1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1",
        "3rkr2/8/8/8/8/8/8/3RKR2 w FDfd - 0 1",
        "7k/8/8/8/8/8/8/qRK1R3 w EB - 0 1",
    ),
}
"""Between them they try each rule that a move generator can forget. None is the start."""

_SLOWEST_PERFT = 100_000
"""An engine that counts fewer leaves a second than this has hung."""
_LONGEST_WAIT = 30 * 24 * 3600
"""Seconds. A thread cannot wait much longer on Windows."""
_CREDIT = re.compile(r"([^\s,]{2,12}?) ?= ?(\d{1,9})(?:[\s,]+|$)")


@dataclass(frozen=True)
class Problem:
    name: str
    position: Position
    best: tuple[int, ...]
    avoid: tuple[int, ...]
    mate: int | None
    """In moves; negative if the side to move is the one that gets mated."""
    perft: dict[int, int]
    """Counts by depth."""
    credits: dict[int, int]
    """Points by move, where a move that is not the best may still earn some."""

    @property
    def fen(self) -> str:
        return str(self.position)

    @property
    def game(self) -> str:
        return self.position.rules.spec

    @property
    def needs_search(self) -> bool:
        return bool(self.best or self.avoid or self.mate)

    @property
    def task(self) -> str:
        parts = [
            f"{opcode} {' '.join(san(self.position, move) for move in moves)}"
            for opcode, moves in (("bm", self.best), ("am", self.avoid))
            if moves
        ]
        if self.mate:
            parts.append(f"dm {self.mate}")
        return "; ".join(parts + ["perft"] * bool(self.perft))

    def judge(self, text: str, report: Report) -> tuple[bool, str]:
        """Whether a move and its report meet every condition, and the answer in words."""
        try:
            move = self.position.parse_move(text)
        except MoveError:
            return False, f"the illegal move '{excerpt(text, 20)}'"
        solved = move not in self.avoid and (move in self.best or not self.best)
        if self.mate:
            # A shorter mate than the file knows of is a solution too.
            solved = solved and 0 < (report.mate or 0) / self.mate <= 1
        return solved, f"{san(self.position, move)} {report.score_text}".strip()

    def points(self, text: str) -> int:
        with suppress(MoveError):
            return self.credits.get(self.position.parse_move(text), 0)
        return 0


def perft_timeout(engine: EngineSpec, leaves: int) -> float:
    return min(engine.limits.timeout + leaves / _SLOWEST_PERFT, _LONGEST_WAIT)


def read_problems(path: Path, game: str) -> tuple[list[Problem], list[Skipped]]:
    problems, faults = [], []
    for file in text_files(path):
        for number, line in file.entries():
            try:
                problems.append(_problem(line, f"line {number}", game))
            except ValueError as error:
                faults.append(BadEntry(file.name, number, error))
    if not problems:
        raise faults[0] if faults else InputError(f"there are no positions in {path}")
    return problems, [fault.skipped for fault in faults]


def _problem(line: str, default_name: str, game: str) -> Problem:
    if len(line) > LONGEST_ENTRY:
        raise ValueError(f"a line has at most {LONGEST_ENTRY} characters")
    position, operations = parse_epd(line, notation_of(game).rules)
    check_pawns(position)
    best = operations.get("bm", [])
    mates = [word[1:] for word in best if word.startswith("#")]
    if "dm" in operations:
        mates.append(" ".join(operations["dm"]))
    mate = _whole_number(mates[0], "a mate's length") if mates else None
    credits = _credits(position, operations)
    top = [move for move, points in credits.items() if points == max(credits.values())]
    problem = Problem(
        name=excerpt(" ".join(operations.get("id", []))) or default_name,
        position=position,
        best=tuple(_move(position, word) for word in best if not word.startswith("#"))
        or tuple(top),
        avoid=tuple(_move(position, word) for word in operations.get("am", [])),
        mate=mate,
        credits=credits,
        perft={
            # Commas part operands, so a count that is written 4,865,609 arrives in pieces.
            int(opcode[1:]): _whole_number("".join(operands), "a perft count")
            for opcode, operands in operations.items()
            if re.fullmatch(r"d[1-9]\d?", opcode)
        },
    )
    if any(count < 0 for count in problem.perft.values()):
        raise ValueError("a perft count cannot be negative")
    if not problem.needs_search and not problem.perft:
        if mate == 0:
            raise ValueError("a mate in 0 leaves nothing to find")
        raise ValueError("there is nothing to test: no bm, am, dm or perft count such as D1 20")
    if problem.needs_search and not position.codes:
        raise ValueError("there is no legal move to find")
    return problem


def _credits(position: Position, operations: dict[str, list[str]]) -> dict[int, int]:
    """As the Strategic Test Suite gives them: `c0 "f5=10, Bf2=3"`, or the points in `c8` and the
    moves in `c9` or `c7`. Other suites keep remarks there, which give none."""
    remark, names, points, moves = (" ".join(operations.get(f"c{n}", [])) for n in (0, 7, 8, 9))
    pairs = _CREDIT.findall(remark)
    if not pairs or _CREDIT.sub("", remark).strip():
        words, numbers = (moves or names).split(), points.split()
        is_listed = len(words) == len(numbers) and re.fullmatch(r"(\d{1,9}\b\s*)+", points)
        pairs = list(zip(words, numbers, strict=True)) if is_listed else []
    credits = dict[int, int]()
    for word, number in pairs:
        with suppress(MoveError):
            credits.setdefault(_move(position, word), int(number))
    return credits


def _move(position: Position, word: str) -> int:
    return read_move(position, word.rstrip("!?"))


def _whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"[-+]?\d{1,30}", text):
        raise ValueError(f"{what} is a whole number, not '{excerpt(text)}'")
    return int(text)
