"""What the training commands share: progress bars, plots, and keeping a folder to one job."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from movegen.errors import InputError

_RECORD_VERSION = 1


def progress_bar() -> Progress:
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True, markup=False), refresh_per_second=1)


def plot_losses(
    path: Path,
    unit: str,
    losses: Sequence[Sequence[float]],
    elos: Sequence[float] = (),
    shares: Sequence[float] = (),
) -> None:
    """Each of `losses` is a number of `unit`s, the training loss and the held-out loss."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        if len(elos) <= 2:  # A run of many generations says so once.
            print("No plot: that needs matplotlib, the `plot` extra.", file=sys.stderr)
        return
    figure = Figure(figsize=(7, 6 if elos else 4), layout="constrained")
    *above, axes = figure.subplots(2 if elos else 1, sharex=True, squeeze=False).flat
    for strength in above:
        strength.plot(elos, ".-")
        strength.set(ylabel="Elo of the matches won, added up")
        against = strength.twinx()
        against.plot(range(1, len(shares) + 1), shares, ".:", color="C2")
        against.set(ylabel="score against MCTS (dotted)", ylim=(0, 1))
    places, training, held_out = zip(*losses, strict=True)
    axes.plot(places, training, ".-", label="training")
    axes.plot(places, held_out, ".-", label="held out")
    axes.set(xlabel=unit, ylabel="mean squared error", yscale="linear" if elos else "log")
    axes.legend()
    figure.savefig(path)


def claim(folder: Path, settings: Mapping[str, object]) -> None:
    """Record the settings that fill a folder, or check that a resumed job has the same."""
    folder.mkdir(parents=True, exist_ok=True)
    record, wanted = folder / "settings.json", {"version": _RECORD_VERSION, **settings}
    if not record.exists():
        record.write_text(json.dumps(wanted, indent=1) + "\n", encoding="utf-8")
        return
    try:
        earlier = dict(json.loads(record.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{record} is damaged: {error}") from None
    for name, value in wanted.items():
        if earlier.get(name) != value:
            raise InputError(
                f"{folder} was begun with {name} {earlier.get(name)}, not {value}; "
                "resume with the same settings, or name another folder"
            )
