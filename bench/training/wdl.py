"""Fit the chances that UCI_ShowWDL reports to games that bench.match has saved as PGN."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import chess.pgn
import numpy as np

from bench.support.cli import new_parser, run_command
from eval.games.chess.chances import FITTED, reported_unit, win_chance
from movegen.errors import InputError
from movegen.jit import Array

_SCORE = re.compile(r"([-+]?\d+\.\d+)/\d+")
_RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
_LARGEST_SCORE = 800
_FIRST_STEP, _LAST_STEP, _LEAST_VALUE = 32.0, 0.25, 1.0


def observations(path: Path, player: str) -> Iterator[tuple[int, int, int]]:
    """The search's score, the number of pieces and the result, at each move of a player so named,
    who is taken to have reported by today's `FITTED`."""
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        while game := chess.pgn.read_game(stream):
            result, board = _RESULTS.get(game.headers["Result"]), game.board()
            for node in game.mainline() if result is not None else ():
                name, sign = ("White", 1) if board.turn else ("Black", -1)
                found = _SCORE.match(" ".join(node.comments))
                if found and player in game.headers[name]:
                    pieces = chess.popcount(board.occupied)
                    score = round(100 * float(found[1]) * reported_unit(pieces))
                    if abs(score) <= _LARGEST_SCORE:
                        yield score, pieces, sign * (result or 0)
                board.push(node.move)


def fit(scores: Array, pieces: Array, results: Array) -> Array:
    """The most likely model, found by trying ever smaller steps in each of its numbers."""

    def surprise(model: Array) -> float:
        win, loss = win_chance(scores, pieces, model), win_chance(-scores, pieces, model)
        chance = np.choose(results + 1, (loss, 1 - win - loss, win))
        return float(-np.log(chance.clip(1e-9)).mean())

    model, step = np.array(FITTED), _FIRST_STEP
    while step >= _LAST_STEP:
        moves = step * np.vstack([np.zeros(4), np.eye(4), -np.eye(4)])
        best = min((model + moves).clip(_LEAST_VALUE), key=surprise)
        step /= 2 if (best == model).all() else 1
        model = best
    return model


def _run(arguments: argparse.Namespace) -> int:
    rows = [row for path in arguments.pgn for row in observations(path, arguments.player)]
    if not rows:
        raise InputError("the games have no scored moves by such a player")
    model = fit(*np.array(rows).T)
    print(f"From {len(rows):,} positions, for eval/games/chess/chances.py:")
    print(f"FITTED = {tuple(round(float(value), 1) for value in model)}")
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.wdl", __doc__, "")
    parser.add_argument("pgn", type=Path, nargs="+")
    parser.add_argument("--player", default="", help="use only names that contain this")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
