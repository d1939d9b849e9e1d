"""Train chess's network on scored games, or on walks from any games with Stockfish's network as the
teacher. The run's folder gets checkpoints and a plot of the loss."""

import argparse
import math
import os
import shutil
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np

from bench.peers import STOCKFISH
from bench.support.cli import at_least, new_parser, run_command
from bench.training._jobs import claim, plot_losses, progress_bar
from bench.training.chess.games import shard_paths
from bench.training.chess.samples import FEATURES
from bench.training.chess.stream import Place, Stream, TaughtStream
from bench.training.chess.teacher import NetworkTeacher
from bench.training.chess.teacher_file import READABLE
from bench.training.model import CHECKPOINT, Model, network_at, read_checkpoint
from bench.training.trainer import Trainer
from eval.nnue.rows import MOST_SUMS
from movegen.errors import InputError
from movegen.jit.vectors import SHORT_LANES

_OLD_CHECKPOINT = "checkpoint.version-1.npz"

_WARM_UP_STEPS = 100
_HELD_SHARE = 0.3
"""For this much of a run the rate is held; then it falls to 0."""
_STEPS_PER_CHECKPOINT = 500
_POSITIONS_PER_FAMILY = 4
_LEAST_SLOPE, _THINNING = 0.04, 3
_USUAL_EPOCHS = 6
_SETTINGS = ("width", "king_buckets", "epochs", "batch", "rate", "result_weight", "seed")


def _first_model(arguments: argparse.Namespace) -> Model:
    if not arguments.start:
        return Model(FEATURES, 2 * arguments.width, arguments.king_buckets, arguments.seed)
    network = network_at(arguments.start, FEATURES)
    model = Model.of_network(FEATURES, network, arguments.king_buckets)
    if model.sums != 2 * arguments.width:
        raise InputError(f"{arguments.start} has another --width")
    return model


def _stream(arguments: argparse.Namespace, paths: list[Path]) -> Stream:
    size = _POSITIONS_PER_FAMILY * arguments.batch
    if not arguments.teacher:
        return Stream(paths, size, arguments.threads, arguments.seed)
    if isinstance(arguments.teacher, Path):
        teacher = NetworkTeacher.of_file(arguments.teacher)
    else:
        teacher = NetworkTeacher.of_program(arguments.stockfish or STOCKFISH.require())
    return TaughtStream(teacher, paths, size, arguments.threads, arguments.seed)


def _run(arguments: argparse.Namespace) -> int:
    if not (0 < arguments.rate < 1 and 0 <= arguments.result_weight <= 1):
        raise InputError("--rate and --result-weight must lie between 0 and 1")
    if not (arguments.epochs or arguments.positions):
        arguments.epochs = _USUAL_EPOCHS
    paths = [path for folder in arguments.games for path in shard_paths(folder)]
    settings = {name: getattr(arguments, name) for name in _SETTINGS}
    # A teacher's stream has no end, so games may be added on the way.
    source = {"teacher": True} if arguments.teacher else {"teacher": None, "shards": len(paths)}
    claim(arguments.out, {"job": "train", **source, **settings})
    checkpoint, losses, place, seen = arguments.out / CHECKPOINT, list[list[float]](), Place(), 0
    if checkpoint.exists():
        with read_checkpoint(checkpoint) as stored:
            model, losses = Model.of_checkpoint(FEATURES, stored), stored["losses"].tolist()
            if "place" in stored:
                *where, seen = stored["place"].tolist()
                place = Place(*where)
            else:
                # Version 1 had another shape and no place, so its epochs begin again.
                shutil.copy(checkpoint, arguments.out / _OLD_CHECKPOINT)
    else:
        model = _first_model(arguments)

    stream = _stream(arguments, paths)
    trainer = Trainer(model, arguments.threads, arguments.result_weight, _LEAST_SLOPE, _THINNING)
    held_out, recent = stream.held_out(), list[float]()

    def keep() -> None:
        losses.append([model.steps, float(np.mean(recent)), trainer.loss(held_out)])
        recent.clear()
        model.save(checkpoint, losses=np.array(losses), place=np.array([*astuple(place), seen]))
        report = "step {}: loss {:.6f}, held out {:.6f}".format(*losses[-1])
        print(f"{report}, after {seen:,} positions", flush=True)

    with progress_bar() as bar:
        task = bar.add_task("training", total=100)
        for batch, epochs, after in stream.batches(place):
            done = max(
                epochs / (arguments.epochs or math.inf), seen / (arguments.positions or math.inf)
            )
            bar.update(task, completed=100 * done)
            if done >= 1:
                break
            rise, fall = (model.steps + 1) / _WARM_UP_STEPS, (1 - done) / (1 - _HELD_SHARE)
            loss, count = trainer.learn(batch, arguments.rate * min(rise, 1, fall))
            place, seen = after, seen + count
            recent.append(loss)
            if model.steps % _STEPS_PER_CHECKPOINT == 0:
                keep()
    if recent:
        keep()
    plot_losses(arguments.out / "loss.png", "step", losses)
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.train", __doc__, "Run it again to resume.")
    parser.add_argument("games", type=Path, nargs="+", help="folders of games")
    parser.add_argument("--out", type=Path, required=True, help="a folder for this run")
    widths = range(SHORT_LANES, MOST_SUMS // 2 + 1, SHORT_LANES)
    parser.add_argument("--width", type=int, choices=widths, default=512, metavar="128|256|...")
    parser.add_argument("--king-buckets", type=int, choices=FEATURES.bucket_counts, default=4)
    parser.add_argument(
        "--teacher",
        type=Path,
        nargs="?",
        const=True,
        metavar="FILE",
        help=f"learn from {READABLE}; without FILE, `stockfish` exports it",
    )
    parser.add_argument("--stockfish", help="its path, if it is not on PATH")
    parser.add_argument("--epochs", type=at_least(1), help="stop after this many (6)")
    parser.add_argument(
        "--positions", type=at_least(1), help="or after this many; it may change on resuming"
    )
    parser.add_argument(
        "--batch",
        type=at_least(1),
        default=8192,
        help="each step takes four times as many positions (8192)",
    )
    parser.add_argument("--rate", type=float, default=0.002, help="at first; it falls to 0")
    parser.add_argument(
        "--result-weight", type=float, default=0.0, help="the game's result against the score (0)"
    )
    parser.add_argument(
        "--start", type=Path, metavar="PATH", help="begin from this run's folder, or network file"
    )
    parser.add_argument("--seed", type=at_least(0), default=1)
    parser.add_argument("--threads", type=at_least(1), default=os.cpu_count())
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
