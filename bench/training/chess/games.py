"""Scored games on disk: the one format that generation, labelling and training share.

A data set is a folder of shards. A shard is written whole or not at all, so the shards that exist
are the checkpoint of whatever job is filling the folder.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from bench.training.archives import read_archive, write_archive
from movegen.errors import InputError

FORMAT_VERSION = 2
"""Version 1 had no `starts`."""
NO_SCORE = -32768
MATE_SCORE = 30000

_TYPES = {
    "lengths": np.int32,
    "moves": np.uint16,
    "scores": np.int16,
    "results": np.int8,
    "branch_plies": np.int32,
    "branch_moves": np.uint16,
    "branch_scores": np.int16,
    "starts": np.bytes_,
}


class ShardError(InputError):
    """A file that is not a shard that this version can read."""


@cache
def pack_move(text: str) -> int:
    """Turn a UCI move into origin | target << 6 | promotion << 12 (knight 1 to queen 4)."""
    origin = ord(text[0]) - 97 + 8 * (ord(text[1]) - 49)
    target = ord(text[2]) - 97 + 8 * (ord(text[3]) - 49)
    return origin | target << 6 | (" nbrq".index(text[4]) << 12 if len(text) > 4 else 0)


def unpack_move(packed: int) -> chess.Move:
    promotion = packed >> 12
    return chess.Move(packed & 63, packed >> 6 & 63, promotion + 1 if promotion else None)


@dataclass
class ScoredGame:
    """A game from the start position.

    `scores[i]` is in centipawns for the player about to make `moves[i]`; `result` is 1, 0 or -1
    for White.
    """

    moves: list[int] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    result: int = 0


@dataclass
class Shard:
    """Many games, end to end, and optionally their branches: positions one move off a game.

    `branch_plies` holds the index in `moves` at which each branch leaves its game, in rising order,
    and `branch_scores` is for the player to move after the branch's move. `starts` has a FEN for
    each game, with White to move, or is empty if all begin as usual.
    """

    lengths: NDArray[np.int32]
    moves: NDArray[np.uint16]
    scores: NDArray[np.int16]
    results: NDArray[np.int8]
    labeller: str
    branch_plies: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    branch_moves: NDArray[np.uint16] = field(default_factory=lambda: np.zeros(0, np.uint16))
    branch_scores: NDArray[np.int16] = field(default_factory=lambda: np.zeros(0, np.int16))
    starts: NDArray[np.bytes_] = field(default_factory=lambda: np.zeros(0, np.bytes_))

    @classmethod
    def of(cls, games: Sequence[ScoredGame], labeller: str) -> "Shard":
        return cls(
            np.array([len(game.moves) for game in games], np.int32),
            np.array([move for game in games for move in game.moves], np.uint16),
            np.array([score for game in games for score in game.scores], np.int16),
            np.array([game.result for game in games], np.int8),
            labeller,
        )

    def save(self, path: Path) -> None:
        write_archive(path, FORMAT_VERSION, vars(self))

    @classmethod
    def load(cls, path: Path) -> "Shard":
        with read_archive(path, "shard of games", FORMAT_VERSION) as stored:
            arrays = {name: stored[name].astype(_TYPES[name]) for name in _TYPES if name in stored}
            shard = cls(labeller=str(stored["labeller"]), **arrays)
        plies = (int(shard.lengths.sum()),)
        if (
            (shard.moves.shape, shard.scores.shape) != (plies, plies)
            or shard.lengths.ndim != 1
            or shard.results.shape != shard.lengths.shape
            or shard.starts.shape not in ((0,), shard.lengths.shape)
            or (shard.lengths < 0).any()
            or shard.branch_plies.ndim != 1
            or not shard.branch_plies.shape == shard.branch_moves.shape == shard.branch_scores.shape
        ):
            raise ShardError(f"{path} is damaged: its arrays do not agree in length")
        return shard


def shard_paths(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("*.npz"))
    if not paths:
        raise ShardError(f"{folder} holds no shards; make some with bench.training.generate")
    return paths
