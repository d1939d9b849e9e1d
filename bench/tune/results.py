"""A run's results, as text and as a picture."""

import math
import textwrap
from pathlib import Path
from typing import Any

from bench.tune.runs import Match, Run, Switching, Tuning
from uci_engine.tournament.report import figure_lines

_PANEL_INCHES = 2.8, 1.8


def progress_line(run: Run) -> str:
    if isinstance(run, Match):
        return "; ".join(
            " ".join(line.split()) for line in figure_lines(run.tally, run.request.sprt)
        )
    if isinstance(run, Switching):
        return f"{run.played} of {run.pairs} pairs"
    moves = {
        f"{p.name} {p.start} to {value:{'.4g' if p.is_real else '.1f'}}": abs(value - p.start)
        / p.step
        for p, value in zip(run.parameters, run.values, strict=True)
    }
    furthest = sorted(moves, key=lambda text: -moves[text])[:3]
    return f"{run.played} of {run.pairs} pairs; moved most: {', '.join(furthest)}"


def final_text(run: Run) -> str:
    if isinstance(run, Match):
        return "\n".join(
            [" vs ".join(run.request.match), *figure_lines(run.tally, run.request.sprt)]
        )
    if isinstance(run, Switching):
        return _effects_text(run)
    # An engine's are as OpenBench prints them, and margins as `Margins` takes them.
    kind, layout = ("options", "{}, {}") if run.request.engine else ("margins", "    {}={},")
    lines = [f"The {kind} after {run.played} of {run.pairs} pairs:"]
    lines += [layout.format(name, value) for name, value in run.tuned.items()]
    at_bounds = [p.name for p in run.parameters if p.start != run.tuned[p.name] in (p.low, p.high)]
    if at_bounds:
        lines.append(f"These have reached a bound: {', '.join(at_bounds)}.")
    return "\n".join(lines)


def _effects_text(run: Switching) -> str:
    if not (effects := run.effects()):
        return f"{run.played} pairs are too few to tell {len(run.terms)} terms apart."
    ranked = sorted(zip(effects, run.request.switches, strict=True), reverse=True)
    lines = (f"{elo:+7.1f} +/- {margin:.1f}  {term}" for (elo, margin), term in ranked)
    return "\n".join([f"Each term's Elo after {run.played} pairs, with its 95% margin:", *lines])


def save_plot(path: Path, run: Run) -> None:
    from matplotlib.figure import Figure

    figure = Figure(dpi=100, layout="constrained")
    if isinstance(run, Tuning):
        _draw_parameters(figure, run)
    elif isinstance(run, Switching):
        _draw_effects(figure, run)
    else:
        _draw_elo(figure, run)
    figure.supxlabel("Elo, with its 95% interval" if isinstance(run, Switching) else "Pairs")
    figure.savefig(path)


def _draw_parameters(figure: Any, run: Tuning) -> None:
    """Each panel shades one step either side of the start, which shows how far is far."""
    columns = math.ceil(math.sqrt(len(run.parameters) * 0.7))
    rows = math.ceil(len(run.parameters) / columns)
    figure.set_size_inches(columns * _PANEL_INCHES[0] + 1, rows * _PANEL_INCHES[1] + 1)
    starts = [float(parameter.start) for parameter in run.parameters]
    history = [(0, starts), *run.history, (run.played, run.values)]
    for index, p in enumerate(run.parameters):
        panel = figure.add_subplot(rows, columns, index + 1)
        panel.axhspan(p.start - p.step, p.start + p.step, color="grey", alpha=0.15, linewidth=0)
        panel.plot([pair for pair, _ in history], [values[index] for _, values in history])
        title = f"{p.name}: {p.start} to {run.tuned[p.name]}"
        panel.set_title(title, fontsize="small", parse_math=False)
        panel.set_xlim(0, run.pairs)
        panel.tick_params(labelsize="x-small")


def _draw_effects(figure: Any, run: Switching) -> None:
    figure.set_size_inches(9, 1.5 + 0.3 * len(run.terms))
    panel = figure.add_subplot()
    for (elo, margin), term in sorted(zip(run.effects(), run.request.switches, strict=False)):
        panel.errorbar(elo, textwrap.shorten(term.replace(",", ", "), 70), xerr=margin, fmt="oC0")
    panel.axvline(0, color="grey", linewidth=0.8)


def _draw_elo(figure: Any, run: Match) -> None:
    known = [tally for tally in (*run.history, run.tally) if tally.estimate.margin]
    pairs = [tally.pairs for tally in known]
    elo = [tally.estimate.elo or 0.0 for tally in known]
    margins = [tally.estimate.margin or 0.0 for tally in known]
    panel = figure.add_subplot()
    panel.plot(pairs, elo)
    ends = ([e + sign * margin for e, margin in zip(elo, margins, strict=True)] for sign in (-1, 1))
    panel.fill_between(pairs, *ends, alpha=0.15, linewidth=0)
    panel.axhline(0, color="grey", linewidth=0.8)
    panel.set_ylabel("The first set's Elo, with its 95% interval")
