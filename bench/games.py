"""Every game beside its peers: strength, levels, search speed and compile time.

Each result is printed as it comes, with its target. The exit status is 1 if a target is missed or
a figure could not be measured.
"""

import argparse
import importlib.util
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.speed import ethereal_speed
from bench.support.cli import at_least, new_parser, run_command
from bench.support.game_figures import FIGURES, GAMES, Match, Measurement, figures_of, share_of
from movegen.errors import InputError
from uci_engine.commands.arguments import known_game, positive_seconds
from uci_engine.tournament.extras import install_command
from uci_engine.tournament.storage import check_writable, write_json

_FORMAT = "zermelo-game-figures"
_VERSION = 1
_GAMES_BETWEEN_REPORTS = 10

_EPILOG = """\
figures:
  speed      nodes a second of processor time, beside Ethereal's by the wall clock:
             compare them only on an idle machine
  compile    processor time to compile a game, from an empty cache
  mobility   domineering against a depth-4 mobility counter
  levels     each level against the one below, up to Rook
  mcts       against OpenSpiel's C++ MCTS at equal time (needs the `peers` extra)
  rhino      reversi against gtp-rhino (needs Debian's grhino)

A full run takes hours. The --json file is rewritten after every pair of games, so --resume can
carry on after an interruption, or add games or figures. To use several cores, give each process
its own games or figures and its own file.

  python -m bench.games connect4 dots --figure speed --figure mcts --games 20
  python -m bench.games --json figures.json --resume
"""


class Ledger:
    """The results so far, by figure, game and label, and the file that keeps them."""

    def __init__(self, path: Path | None, resume: bool) -> None:
        self._path = path
        self._results: dict[tuple[str, str, str], dict[str, Any]] = {}
        if path is None:
            if resume:
                raise InputError("to resume, name the run's file with --json")
            return
        check_writable(path)
        if path.exists() and path.stat().st_size:
            if not resume:
                raise InputError(
                    f"{path} already exists and is not overwritten; "
                    "carry on with --resume, or choose another name"
                )
            self._read(path)

    def _read(self, path: Path) -> None:
        try:
            data = json.loads(path.read_bytes())
            if (data["format"], data["version"]) != (_FORMAT, _VERSION):
                raise ValueError
            for result in data["results"]:
                scores = result.get("scores", [])
                if len(scores) % 2 or not set(scores) <= {0, 0.5, 1}:
                    raise ValueError
                self._results[result["figure"], result["game"], result["label"]] = result
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                f"{path} is not a file of bench.games in version {_VERSION} of its format"
            ) from None

    def earlier(self, item: Match | Measurement) -> dict[str, Any]:
        return self._results.get((item.figure, item.game, item.label), {})

    def record(self, figure: str, game: str, label: str, **details: Any) -> None:
        names = {"figure": figure, "game": game, "label": label}
        self._results[figure, game, label] = names | details
        if self._path:
            results = list(self._results.values())
            write_json(self._path, {"format": _FORMAT, "version": _VERSION, "results": results})


def _show(item: Match | Measurement, outcome: str) -> None:
    print(f"{item.figure:8} {item.game:12} {item.label}: {outcome}", flush=True)


def _verdict(target: str, is_met: bool) -> str:
    return f"(needs {target}: {'met' if is_met else 'MISSED'})"


def _tally(scores: Sequence[float]) -> dict[str, int]:
    return {"wins": scores.count(1), "draws": scores.count(0.5), "losses": scores.count(0)}


def _describe(match: Match, scores: Sequence[float]) -> str:
    text = "+{wins} ={draws} -{losses}".format(**_tally(scores)) + f", {share_of(scores):.1%}"
    if match.target.moving_first:
        text += f", {share_of(scores[::2]):.0%} first, {share_of(scores[1::2]):.0%} second"
    return text


def run_match(match: Match, ledger: Ledger, options: argparse.Namespace) -> bool:
    games, earlier = options.games or match.games, ledger.earlier(match)
    settings = {"seconds": options.seconds or match.seconds, "seed": options.seed}
    if earlier and earlier.get("settings") != settings:
        raise InputError(f"it was begun with {earlier.get('settings')}, not {settings}")
    scores: list[float] = list(earlier.get("scores", []))
    while len(scores) < games:
        seed = random.Random(f"{options.seed} {len(scores)}").getrandbits(30) + 1
        scores += match.play_pair(settings["seconds"], seed)
        ledger.record(
            match.figure,
            match.game,
            match.label,
            settings=settings,
            **_tally(scores),
            share=share_of(scores),
            target=str(match.target),
            met=match.target.is_met(scores),
            scores=scores,
        )
        if len(scores) < games and len(scores) % _GAMES_BETWEEN_REPORTS == 0:
            progress = f"  {match.game}, {len(scores)} of {games}: {_describe(match, scores)}"
            print(progress, file=sys.stderr, flush=True)
    is_met = match.target.is_met(scores)
    _show(match, f"{_describe(match, scores)} {_verdict(str(match.target), is_met)}")
    return is_met


def run_measurement(item: Measurement, ledger: Ledger) -> bool:
    """Measured afresh even in a resumed run, so that speeds and Ethereal's share one machine."""
    value = item.measure()
    target = f"{'at most ' * item.is_ceiling}{item.limit:g} {item.unit}"
    is_met = item.is_met(value)
    ledger.record(
        item.figure, item.game, item.label, value=value, unit=item.unit, target=target, met=is_met
    )
    _show(item, f"{value:.2f} {item.unit} {_verdict(target, is_met)}")
    return is_met


def _show_yardstick(ledger: Ledger) -> None:
    try:
        millions = ethereal_speed() / 1e6
    except InputError as error:
        print(f"{'speed':8} {'chess':12} Ethereal: not measured: {error}", flush=True)
        return
    ledger.record("speed", "chess", "Ethereal", value=millions, unit="M nodes/s")
    print(f"{'speed':8} {'chess':12} Ethereal: {millions:.2f} M nodes/s", flush=True)


def _run(item: Match | Measurement, ledger: Ledger, options: argparse.Namespace) -> bool:
    """One figure that cannot be had does not stop the others."""
    try:
        if item.figure == "mcts" and not importlib.util.find_spec("pyspiel"):
            raise InputError(f"OpenSpiel is not installed: {install_command('peers')}")
        if isinstance(item, Match):
            return run_match(item, ledger, options)
        return run_measurement(item, ledger)
    except InputError as error:
        _show(item, f"not measured: {error}")
        return False


def _even(text: str) -> int:
    games = at_least(2)(text)
    if games % 2:
        raise argparse.ArgumentTypeError(f"colours alternate, so {text} must be an even number")
    return games


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.games", __doc__, _EPILOG)
    add = parser.add_argument
    add("specs", nargs="*", type=known_game, metavar="GAME", help=f"({' '.join(GAMES)})")
    add("--figure", action="append", choices=FIGURES, help="only this one; may be repeated")
    add("--games", type=_even, help="in each match (100; 20 against gtp-rhino)")
    add("--seconds", type=positive_seconds, help="for each move (0.1; 1 against gtp-rhino)")
    add("--seed", type=at_least(0), default=0)
    add("--json", type=Path, metavar="FILE", help="keep the results here")
    add("--resume", action="store_true", help="carry on from the games in that file, if any")
    options = parser.parse_args(argv)
    figures = dict.fromkeys(options.figure or FIGURES)
    specs = dict.fromkeys([game.rules.spec for game in options.specs] or GAMES)
    items = [item for figure in figures for spec in specs for item in figures_of(figure, spec)]
    if not items:
        parser.error(f"{', '.join(figures)} does not apply to {', '.join(specs)}")

    def command() -> int:
        ledger = Ledger(options.json, options.resume)
        if "speed" in figures:
            _show_yardstick(ledger)
        results = [_run(item, ledger, options) for item in items]
        return 0 if all(results) else 1

    return run_command("bench.games", command)


if __name__ == "__main__":
    sys.exit(main())
