"""Learn a network for a game from self-play. The folder gets `best.nnue`, for the option EvalFile,
and `progress.png`. Chess can also learn from stored games: see bench.training.train."""

import argparse
import math
import os
from collections.abc import Sequence
from dataclasses import fields
from itertools import accumulate
from pathlib import Path

from bench.support.cli import at_least, new_parser, run_command
from bench.training._jobs import claim, plot_losses, progress_bar
from bench.training.model import CHECKPOINT, Model, network_at
from bench.training.selfplay.generations import BEST, Plan, Report, Run
from eval.nnue.learned import LearnedKnowledge, plain_of
from eval.nnue.rows import MOST_SUMS
from movegen.errors import InputError
from movegen.jit.vectors import SHORT_LANES
from uci_engine.catalogue.checking.knowledge import features_fit
from uci_engine.catalogue.checking.trial import Breach, Trial
from uci_engine.catalogue.networks import features_of
from uci_engine.catalogue.registry import load_game
from uci_engine.tournament.statistics import elo_difference

_USUAL_MINUTES = 10
_FIRST_GENERATIONS = 4
"""So many are short, since the first players' games are worth little."""


def _run(arguments: argparse.Namespace) -> int:
    if not (0 < arguments.rate < 1 and 0 < arguments.reuse < math.inf):
        raise InputError("--rate must lie between 0 and 1, and --reuse above 0")
    if not (arguments.minutes or arguments.generations):
        arguments.minutes = _USUAL_MINUTES
    run, folder = _open_run(arguments), arguments.out
    earlier = len(run.reports)
    if earlier >= (arguments.generations or math.inf):
        print(f"{folder} already has generation {earlier}. Raise --generations to train more.")
    plan = {field.name: getattr(arguments, field.name) for field in fields(Plan)}
    with progress_bar() as bar:
        task = bar.add_task("starting", total=100)

        def progress(doing: str, done: float) -> None:
            description = f"generation {len(run.reports) + 1}: {doing}"
            bar.update(task, description=description, completed=round(100 * done))

        while not _is_over(run.reports, earlier, arguments):
            halvings = 0 if arguments.start else max(0, _FIRST_GENERATIONS - len(run.reports))
            plan["plies"] = math.ceil(arguments.plies / 2 ** (halvings / 2))
            report = run.next_generation(Plan(**plan), progress)
            print(f"generation {len(run.reports)}: {_described(report)}", flush=True)
            _plot(run.reports, folder / "progress.png")
    if not any(report.is_kept for report in run.reports):
        print("No generation has won its match yet. Run it again to carry on.")
    else:
        print(f"The best network is {folder / BEST}.")
    return 0


def _open_run(arguments: argparse.Namespace) -> Run:
    game = load_game(arguments.game)
    if game.rules.is_solitaire:
        raise InputError(f"{game.rules.spec} has one player, so it cannot learn by matches")
    if game.position().result:
        raise InputError(f"{game.rules.spec} is over before it begins")
    try:
        features_fit.check(Trial(game))
    except Breach as breach:
        raise InputError(
            f"the features are wrong: {breach}; zermelo check-game says where"
        ) from None
    features, plain = features_of(game), plain_of(game.knowledge)
    if arguments.start:
        network = network_at(arguments.start, features)
        model = Model.of_network(features, network, arguments.buckets)
        first = LearnedKnowledge(plain, features, lambda: network)
    else:
        model = Model(
            features, arguments.sums or features.sums, arguments.buckets or 1, arguments.seed
        )
    sums = model.sums
    if arguments.sums not in (None, sums):
        raise InputError(f"{arguments.start} has {sums} sums, not {arguments.sums}")
    keeps_shape = (arguments.out / CHECKPOINT).exists() and not (arguments.sums or arguments.start)
    shape = {} if keeps_shape else {"sums": sums}
    claim(arguments.out, {"job": "learn", "game": features.name, **shape})
    run = Run(arguments.out, model, plain, first if arguments.start else plain)
    if arguments.buckets not in (None, run.buckets):
        raise InputError(f"{arguments.out} has {run.buckets} buckets, not {arguments.buckets}")
    return run


def _is_over(reports: Sequence[Report], earlier: int, arguments: argparse.Namespace) -> bool:
    """The first `earlier` reports are of other runs. After its first generation, this run begins
    none that would pass its time, to judge by the last."""
    own = reports[earlier:]
    seconds = sum(report.seconds for report in (*own, *own[-1:]))
    is_late = seconds > 60 * (arguments.minutes or math.inf)
    return is_late or len(reports) >= (arguments.generations or math.inf)


def _described(report: Report) -> str:
    share, games = report.mcts_score, 2 * sum(report.against_mcts)
    measured = "" if share is None else f"{share:.0%} against MCTS in {games}; "
    return (
        f"{report.positions:,} positions, loss {report.loss:.5f}, held out "
        f"{report.held_out_loss:.5f}; scored {report.score:.1%} in {2 * sum(report.pentanomial)} "
        f"games, {'kept' if report.is_kept else 'not kept'}; {measured}{report.seconds:.0f} s"
    )


def _plot(reports: Sequence[Report], path: Path) -> None:
    gains = (elo_difference(min(report.score, 0.99)) if report.is_kept else 0 for report in reports)
    losses = [(n, report.loss, report.held_out_loss) for n, report in enumerate(reports, 1)]
    shares = [math.nan if it.mcts_score is None else it.mcts_score for it in reports]
    plot_losses(path, "generation", losses, [0, *accumulate(gain or 0 for gain in gains)], shares)


def main(argv: Sequence[str] | None = None) -> int:
    epilog = "Run it again to resume. All but the game, --sums and --buckets may then change."
    parser = new_parser("bench.training", __doc__, epilog)
    add = parser.add_argument
    add("game", help="a name with any parameters, or a game's file")
    add("--out", type=Path, required=True, help="a folder for this run")
    add("--minutes", type=at_least(1), help=f"stop this run within this many ({_USUAL_MINUTES})")
    add("--generations", type=at_least(1), help="or when the folder has this many")
    add("--plies", type=at_least(1), default=1_000_000, help="in each generation (1000000)")
    add("--nodes", type=at_least(1), default=40, help="after which a move deepens no more (40)")
    add("--random-plies", type=at_least(0), default=12, help="games open with up to so many (12)")
    add("--reuse", type=float, default=10, help="positions learned for each ply played (10)")
    add("--window", type=at_least(1), default=8, help="generations whose games are learned (8)")
    add("--rate", type=float, default=0.003, help="at the start of each generation (0.003)")
    add("--pairs", type=at_least(1), default=300, help="of games in each match (300)")
    add("--simulations", type=at_least(0), default=400, help="of the MCTS that it also meets (400)")
    widths = range(SHORT_LANES, MOST_SUMS + 1, SHORT_LANES)
    add("--sums", type=int, choices=widths, metavar="128|256|...", help="in the first layer")
    add("--buckets", type=at_least(1), help="sets of rows, for features that have anchors")
    add("--start", type=Path, metavar="PATH", help="begin from this network, checkpoint or run")
    add("--seed", type=at_least(0), default=1)
    add("--threads", type=at_least(1), default=os.cpu_count())
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))
