"""Make a Polyglot opening book from Zermelo's own analysis.

The book grows from the start position, likeliest line first. In each position it keeps the moves
that score nearly as well as the best, and follows the merely reasonable ones too, since an opponent
may play them.
"""

import argparse
import heapq
import math
import struct
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import chess
import chess.polyglot

from bench.support.cli import at_least, new_parser, run_command
from bench.training._jobs import progress_bar
from uci_engine import Engine, Info, Limits

_CANDIDATES = 4
_PLAYABLE_LOSS, _EXPECTED_LOSS = 10, 45
"""The search's centipawns below the best move: what the book plays, and what it prepares for."""
_LOSS_PER_FACTOR_E = 20
_PLY_COST = 0.25
_FULL_WEIGHT = 1000

Entry = tuple[int, int, int, int]


def analyse(nodes: int) -> Iterator[list[Entry]]:
    """Each position's entries, without end."""
    engine, order = Engine("chess:chess960=true"), count()
    knowledge = engine.game.knowledge
    engine.set_option("MultiPV", _CANDIDATES)
    frontier, seen = [(0.0, next(order), chess.Board(chess960=True))], set[int]()
    while frontier:
        cost, _, board = heapq.heappop(frontier)
        key = chess.polyglot.zobrist_hash(board)
        if key in seen or board.is_game_over():
            continue
        seen.add(key)
        infos = list[Info]()
        engine.set_position(board.fen())
        best = engine.search(Limits(nodes=nodes), infos.append)
        entries = []
        for line in {info.multipv: info for info in infos}.values():
            top, own = (knowledge.from_reported(engine.position, it.score) for it in (best, line))
            loss, move = max(0, top - own), chess.Move.from_uci(line.pv[0])
            if loss <= _PLAYABLE_LOSS:
                weight = round(_FULL_WEIGHT * math.exp(-loss / _LOSS_PER_FACTOR_E))
                entries.append((key, _polyglot_move(move), weight, 0))
            if loss <= _EXPECTED_LOSS:
                child = board.copy(stack=False)
                child.push(move)
                child_cost = cost + _PLY_COST + loss / _LOSS_PER_FACTOR_E
                heapq.heappush(frontier, (child_cost, next(order), child))
        yield entries


def _polyglot_move(move: chess.Move) -> int:
    """Polyglot writes castling as Chess960 does."""
    return move.to_square | move.from_square << 6 | (move.promotion or 1) - 1 << 12


def _run(arguments: argparse.Namespace) -> int:
    with progress_bar() as bar:
        positions = islice(analyse(arguments.nodes), arguments.positions)
        tracked = bar.track(positions, arguments.positions, description="positions")
        entries = sorted(entry for position in tracked for entry in position)
    arguments.out.write_bytes(b"".join(struct.pack(">QHHI", *entry) for entry in entries))
    print(f"{arguments.out}: {len(entries)} moves")
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.book", __doc__, "")
    parser.add_argument("out", type=Path, help="the book to write")
    parser.add_argument("--positions", type=at_least(1), default=300)
    parser.add_argument("--nodes", type=at_least(1000), default=600_000, help="for each position")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
