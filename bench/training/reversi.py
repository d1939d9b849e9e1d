"""A short way to ask `python -m bench.training` for a better reversi network."""

import argparse
import math
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench.training.learning import command
from bench.training.learning.course import BEST
from bench.training.learning.student import Student
from eval.games.reversi.features import ReversiFeatures
from eval.games.reversi.knowledge import DISC
from eval.games.reversi.patterns import EMPTIES_PER_STAGE, STAGES, WEIGHTS_PER_STAGE
from eval.nnue.network import Network, built_in_network
from movegen.errors import InputError
from movegen.files import write_file
from movegen.games.reversi import Reversi

_GENERATIONS, _PLIES, _PAIRS = 4, 3_000_000, 1500
_OLD_STAGES, _OLD_EMPTIES_PER_STAGE = 6, 10


def _network_of_old_checkpoint(path: Path, features: ReversiFeatures) -> Network:
    """Version 1 was one file, with the terms alone, in discs."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            discs = stored["weights"].reshape(_OLD_STAGES, WEIGHTS_PER_STAGE)
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is not a reversi checkpoint; name a new file") from None
    middles = np.arange(STAGES) * EMPTIES_PER_STAGE + EMPTIES_PER_STAGE // 2
    student = Student(features, features.sums, 0)
    student.take_terms(DISC * discs[middles // _OLD_EMPTIES_PER_STAGE])
    return student.network()


def _train(checkpoint: Path, out: Path, seed: int, scale: float) -> int:
    features, folder = ReversiFeatures(Reversi()), checkpoint.with_name(f"{checkpoint.name}.run")
    if not (start := folder / "start.nnue").exists():
        is_old = checkpoint.exists()
        first = (
            _network_of_old_checkpoint(checkpoint, features)
            if is_old
            else built_in_network(features)
        )
        folder.mkdir(parents=True, exist_ok=True)
        first.save(start)
    plies, pairs = (math.ceil(usual * scale) for usual in (_PLIES, _PAIRS))
    words = f"--generations {_GENERATIONS} --plies {plies} --pairs {pairs} --nodes 25 --reuse 8"
    status = command.main(
        ["reversi", f"--out={folder}", f"--start={start}", f"--seed={seed}", *words.split()]
    )
    if not status:
        write_file(out, (folder / BEST if (folder / BEST).exists() else start).read_bytes())
    return status


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.training.reversi", description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="progress is kept in CHECKPOINT.run")
    parser.add_argument(
        "--out", type=Path, default=ReversiFeatures.network, help="default: the engine's own"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the games played")
    options = parser.parse_args(arguments)
    if options.seed < 0 or not 0 < options.scale < math.inf:
        parser.error("--seed must be 0 or more, and --scale a number above 0")
    try:
        if status := _train(options.checkpoint, options.out, options.seed, options.scale):
            sys.exit(status)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
