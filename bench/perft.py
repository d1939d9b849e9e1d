"""Find the position and the move at which an engine's perft goes wrong.

python -m bench.perft --engine cmd=./mine
python -m bench.perft --engine cmd=./mine --position FEN --depth 6
python -m bench.perft perft.epd --engine cmd=./mine

Each position is counted at depth 1, 2 and so on. A count that differs from Zermelo's is followed
down, move by move. The exit status is 1 if there is a fault.
"""

import argparse
import dataclasses
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.support.cli import (
    ENGINE_WORDS,
    at_least,
    new_parser,
    note_skipped,
    parse_engine,
    plain_console,
    run_command,
    shuffled,
)
from bench.support.problems import PERFT_POSITIONS, perft_timeout
from movegen.errors import InputError, MoveError, excerpt
from movegen.perft import divide, perft
from movegen.position import Position
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.client import EngineClient, EngineFailure
from uci_engine.client.engine import PERFT_COMMAND
from uci_engine.client.uci import position_line
from uci_engine.formats.games import read_games
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Record
from uci_engine.formats.text import BadEntry, Skipped
from uci_engine.tournament.records import Opening
from uci_engine.tournament.storage import check_json_output, write_json
from uci_engine.tournament.walks import random_walks

_RESULT_VERSION = 1
_MOST_LEAVES = 5_000_000
_DEEPEST = 20
_WALKED_PLIES = range(6, 80, 9)
_UNDOING = "so suspect the taking back of a move, or a hash table."
_FINDINGS = {
    "missing": "It is missing",
    "extra": "It has the illegal",
    "repeated": "It lists more than once",
}


@dataclass(frozen=True, kw_only=True)
class Fault:
    start: str | None
    moves: tuple[str, ...]
    """From the start to the position, as the engine writes them."""
    position: str
    depth: int
    missing: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    cause: str = ""
    """What else can be told."""


class Comparison:
    """An engine's counts beside ours, from one start."""

    def __init__(
        self, engine: EngineClient, command: str, start: str | None, root: Position
    ) -> None:
        self._engine, self._command, self._start, self._root = engine, command, start, root

    def fault(self, moves: tuple[str, ...], depth: int) -> Fault | None:
        position = self._root.play(*moves)
        here = Fault(start=self._start, moves=moves, position=str(position), depth=depth)
        ours = {move: count for move, count in divide(position, depth) if count}
        timeout = perft_timeout(self._engine.spec, sum(ours.values()))
        try:
            listed, total = self._engine.divide(self._start, moves, depth, timeout, self._command)
        except EngineFailure as failure:
            return dataclasses.replace(here, cause=f"It {failure}.")
        # Some engines list a move that leaves the king in check, and count nothing for it.
        spellings = [(_our_spelling(position, move), move, n) for move, n in listed if n]
        theirs = Counter(move for move, _, _ in spellings)
        if total and not listed:
            return None if total == sum(ours.values()) else self._undivided(here, total, ours)
        if theirs != Counter(ours.keys()):
            return dataclasses.replace(
                here,
                missing=tuple(move for move in ours if move not in theirs),
                extra=tuple(move for move in theirs if move not in ours),
                repeated=tuple(move for move, times in theirs.items() if times > 1),
            )
        if wrong := [(ours[move], text, n) for move, text, n in spellings if n != ours[move]]:
            right, move, counted = min(wrong)
            if depth > 1 and (deeper := self.fault((*moves, move), depth - 1)):
                return deeper
            cause = f"It counts {counted} for {move}, not {right}." + (depth > 1) * (
                f" It is right when that move is part of `position`, {_UNDOING}"
            )
            return dataclasses.replace(here, cause=cause)
        if total != sum(ours.values()):
            cause = f"Each move's count is right, but its total is {total}, not their sum."
            return dataclasses.replace(here, cause=cause)
        return None

    def _undivided(self, here: Fault, total: int, ours: dict[str, int]) -> Fault:
        """An engine that gives only a total is asked about the position after each move."""
        for move in sorted(ours, key=ours.__getitem__) if here.depth > 1 else ():
            if deeper := self.fault((*here.moves, move), here.depth - 1):
                return deeper
        if here.depth > 1:
            advice = f"It is right after each move given in `position`, {_UNDOING}"
        else:
            legal = ", ".join(sorted(ours)) or "none"
            advice = f"It does not list its moves; the legal ones are {legal}."
        cause = f"It counts {total}, not {sum(ours.values())}. {advice}"
        return dataclasses.replace(here, cause=cause)

    def explained(self, fault: Fault) -> Fault:
        """Tells a fault in making a move from one in generating them."""
        if fault.cause or not fault.moves:
            return fault
        direct = Comparison(
            self._engine, self._command, fault.position, self._root.play(*fault.moves)
        )
        if direct.fault((), fault.depth):
            return fault
        cause = "It is right when given that position directly, so suspect the making of a move."
        return dataclasses.replace(fault, cause=cause)


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.perft", __doc__, ENGINE_WORDS)
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="positions; by default, some hard ones")
    add("--engine", nargs="+", required=True, metavar="KEY=VALUE", help="the engine to test")
    add("--game", default=DEFAULT_GAME, help="one of `zermelo games`, or a game's .py file (chess)")
    add("--chess960", action="store_true", help="the positions are Chess960")
    add("--position", "--fen", help="only this one")
    add("--moves", nargs="+", default=[], metavar="MOVE", help="played from it, or from the start")
    add("--depth", type=at_least(1), metavar="N", help="count this deep")
    add("--perft-limit", type=at_least(1), metavar="N", help=f"or to N leaves ({_MOST_LEAVES})")
    add("--command", default=PERFT_COMMAND, help="what comes before the depth (%(default)s)")
    add("--json", type=Path, metavar="FILE", help="write the fault")
    arguments = parser.parse_args(argv)
    return run_command("bench.perft", lambda: _test(arguments))


def _test(arguments: argparse.Namespace) -> int:
    if arguments.json:
        check_json_output(arguments.json)
    spec, console = parse_engine(arguments.engine), plain_console()
    notation = notation_of(shuffled(arguments.game) if arguments.chess960 else arguments.game)
    skipped: list[Skipped] = []
    cases = _cases(arguments, notation, skipped)
    note_skipped(console, skipped)
    most_leaves = arguments.perft_limit or (sys.maxsize if arguments.depth else _MOST_LEAVES)
    fault, passed = None, 0
    with EngineClient(spec, notation.rules.spec) as engine:
        for start, moves, game in cases:
            kind = notation_of(game) if game else notation
            root = Position.parse(kind.rules, start) if start else Position.start(kind.rules)
            position, depth = root.play(*moves), 0
            try:
                engine.new_game(game)
            except EngineFailure as failure:
                raise InputError(f"{spec.name} {failure}") from None
            comparison = Comparison(engine, arguments.command, start, root)
            for depth in _depths(position, arguments.depth or _DEEPEST, most_leaves):
                if fault := comparison.fault(moves, depth):
                    break
            if fault:
                fault = comparison.explained(fault)
                console.print(f"FAILED at depth {depth}  {position}", style="red", soft_wrap=True)
                console.print(_describe(fault, kind, arguments.command), soft_wrap=True)
                break
            passed += 1
            console.print(f"ok to depth {depth:<2}  {position}", soft_wrap=True)
    if not fault:
        console.print(f"{spec.name} counts right in {passed} of {passed}.", style="bold")
    if arguments.json:
        found = fault and dataclasses.asdict(fault)
        write_json(arguments.json, {"version": _RESULT_VERSION, "passed": passed, "fault": found})
    return int(bool(fault))


def _cases(
    arguments: argparse.Namespace, notation: Notation, skipped: list[Skipped]
) -> list[Opening]:
    rules = notation.rules
    if arguments.position or arguments.moves:
        if arguments.file:
            raise InputError("give a file of positions or --position and --moves, not both")
        is_set_up = arguments.position not in (None, "startpos")
        kind, board = (
            notation.read_start(arguments.position) if is_set_up else (notation, notation.board())
        )
        start = board.position() if is_set_up else None
        return [Opening(start, tuple(map(board.enter, arguments.moves)), kind.rules.spec)]
    if arguments.file:
        found = list(read_games(arguments.file, rules.spec))
        skipped += (each for each in found if isinstance(each, Skipped))
        records = [each for each in found if isinstance(each, Record)]
        if not records:
            raise BadEntry(*skipped[0])
        if other := next(
            (r.game for r in records if notation_of(r.game).rules.name != rules.name), ""
        ):
            raise InputError(f"{arguments.file} has a position of {other}; name that with --game")
        return [Opening(r.start, tuple(r.main_line), r.game) for r in records]
    if known := PERFT_POSITIONS.get(rules.spec):
        return [Opening(fen) for fen in known]
    walks = (
        random_walks(notation, lambda at: at.legal_moves(), n, 0, most=1) for n in _WALKED_PLIES
    )
    return [Opening(), *(walk for found in walks for walk in found)]


def _depths(position: Position, deepest: int, most_leaves: int) -> Iterator[int]:
    """The shallowest depth that shows a fault gives the shortest way to it."""
    yield 1
    for depth in range(2, deepest + 1):
        if not 0 < perft(position, depth) <= most_leaves:
            return
        yield depth


def _our_spelling(position: Position, move: str) -> str:
    try:
        return position.move_text(position.parse_move(move))
    except MoveError:
        return excerpt(move, 20)


def _describe(fault: Fault, notation: Notation, command: str) -> str:
    position = Position.parse(notation.rules, fault.position)

    def named(move: str) -> str:
        return "".join([move, *(f" ({t})" for t in notation.spell(position, [move]) if t != move)])

    findings = [
        f"{words} {', '.join(map(named, moves))}."
        for field, words in _FINDINGS.items()
        if (moves := getattr(fault, field))
    ]
    lines = ["", position.rules.scene(position.state).as_text(), "", f"In {position}:"]
    lines += [*findings, *filter(None, [fault.cause]), "To see it, send:"]
    lines += [f"  {position_line(fault.start, fault.moves)}", f"  {command} {fault.depth}"]
    return "\n".join(lines)


if __name__ == "__main__":
    sys.exit(main())
