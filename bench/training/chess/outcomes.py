"""How games with a given score ended, and the model of the chances that fits them."""

import re
from collections.abc import Iterator
from pathlib import Path

import chess.pgn
import numpy as np

from eval.games.chess.chances import FITTED, reported_unit, win_chance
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
