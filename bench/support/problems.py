"""The positions of an EPD suite, and what counts as solving each."""

import re
from dataclasses import dataclass
from pathlib import Path

from movegen.errors import InputError, MoveError, excerpt
from movegen.position import Position
from uci_engine.client import Reply
from uci_engine.formats.notation import notation_of
from uci_engine.formats.positions import LONGEST_ENTRY
from uci_engine.formats.text import BadEntry, Skipped, text_files
from uci_engine.games.chess.epd import check_pawns, parse_epd
from uci_engine.games.chess.notation import read_move, san

CHESS960 = "chess:chess960=true"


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

    def judge(self, reply: Reply) -> tuple[bool, str]:
        """Whether a search met every condition, and its answer in words."""
        try:
            move = self.position.parse_move(reply.move)
        except MoveError:
            return False, f"the illegal move '{excerpt(reply.move, 20)}'"
        solved = move not in self.avoid and (move in self.best or not self.best)
        if self.mate:
            # A shorter mate than the file knows of is a solution too.
            solved = solved and 0 < (reply.info.mate or 0) / self.mate <= 1
        return solved, f"{san(self.position, move)} {reply.info.score_text}".strip()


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
    problem = Problem(
        name=excerpt(" ".join(operations.get("id", []))) or default_name,
        position=position,
        best=tuple(_move(position, word) for word in best if not word.startswith("#")),
        avoid=tuple(_move(position, word) for word in operations.get("am", [])),
        mate=mate,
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


def _move(position: Position, word: str) -> int:
    return read_move(position, word.rstrip("!?"))


def _whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"[-+]?\d{1,30}", text):
        raise ValueError(f"{what} is a whole number, not '{excerpt(text)}'")
    return int(text)
