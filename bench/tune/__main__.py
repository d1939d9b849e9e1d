"""Tune a game's search margins, or any engine's options, by SPSA; then confirm in a match.

python -m bench.tune --nodes 10000 --pairs 10000 --checkpoint tuned.json --plot tuned.png
python -m bench.tune --match tuned.json default --tc 2+0.02 --sprt
python -m bench.tune --switch razoring_depth=0 futility_base=60,futility_margin=20 --nodes 30000
python -m bench.tune --parameters spsa.txt --engine cmd=./mine tc=5+0.05 --checkpoint mine.json
"""

import argparse
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import msgspec

from bench.support.cli import (
    ENGINE_WORDS,
    INTERRUPTED_STATUS,
    at_least,
    new_parser,
    parse_engine,
    parse_number,
    parse_rule,
    run_command,
)
from bench.tune.games import Conditions, Samples, Values, game_for
from bench.tune.openbench import read_parameters
from bench.tune.options import EngineOptions
from bench.tune.parameters import (
    Parameter,
    check_margin,
    choose_parameters,
    known_margin,
    read_values,
)
from bench.tune.playing import play
from bench.tune.results import final_text, progress_line, save_plot
from bench.tune.runs import Match, Request, Run, Switching, Tuning, load, save
from movegen.errors import InputError
from uci_engine.catalogue.registry import DEFAULT_GAME, load_game, portable_spec
from uci_engine.client import EngineSpec
from uci_engine.tournament import DrawRule, ResignRule, Sprt, TimeControl, choose_openings
from uci_engine.tournament.balance import balanced_openings
from uci_engine.tournament.openings import RANDOM_PLIES
from uci_engine.tournament.plot import check_plot
from uci_engine.tournament.records import Opening
from uci_engine.tournament.storage import check_writable

_DEFAULT_NODES, _DEFAULT_HASH = 10_000, 16
_TUNING_PAIRS, _MATCH_PAIRS, _SPRT_PAIRS = 10_000, 500, 100_000
_SECONDS_BETWEEN_SAVES = 30
_BALANCED_OPENINGS = 400

_MARGIN_WORDS = """\
margins to tune (by default, all that are not 0 and that change a few sample searches):
  NAME                          within a factor of 4 of its value, in steps of a sixth of it
  'PATTERN'                     such as '*reduction*': those of the default ones that match
  NAME=START[,LOW,HIGH[,STEP]]

a set of margins, for --match:
  default                       the game's own
  FILE                          the checkpoint of a tuning run
  NAME=VALUE,NAME=VALUE...      the game's own, with these changes

With --engine, its options take the place of margins. Name them before --engine. Each has the range
that the engine declares, unless you give one, and a step of a twentieth of that.

"""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return run_command("bench.tune", lambda: _command(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("bench.tune", __doc__, _MARGIN_WORDS + ENGINE_WORDS)
    add = parser.add_argument_group("tuning").add_argument
    add("margins", nargs="*", metavar="MARGIN", help="see below")
    add("--except", dest="excluded", nargs="+", default=[], metavar="PATTERN", help="leave out")
    add("--parameters", type=Path, metavar="FILE", help="more to tune, in OpenBench's format")
    add("--engine", nargs="+", metavar="KEY=VALUE", help="tune this UCI or UGI engine's options")
    add("--rate", default="0.005", help="steps moved for each late win (0.005)")

    add = parser.add_argument_group("a match instead").add_argument
    add("--match", nargs=2, default=[], metavar="SET", help="play two sets of margins; see below")
    add("--sprt", nargs="*", metavar="KEY=VALUE", help="stop early, as in bench.match")

    add = parser.add_argument_group("many tests at once instead").add_argument
    add("--switch", nargs="+", default=[], metavar="TERM", help="each NAME=VALUE,NAME=VALUE...")

    add = parser.add_argument_group("games").add_argument
    add("--game", default=DEFAULT_GAME, help="any game that `zermelo games` lists (%(default)s)")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="such as EvalFile")
    add("--nodes", type=at_least(1), metavar="N", help=f"for each move ({_DEFAULT_NODES})")
    add("--tc", metavar="SECONDS+INCREMENT", help="a clock instead")
    add("--speed", type=at_least(1), metavar="NODES", help="that clock counts these as a second")
    add("--hash", type=at_least(1), metavar="MB", help="for each player (16)")
    add("--pairs", type=at_least(1), metavar="N", help=f"({_TUNING_PAIRS}; a match {_MATCH_PAIRS})")
    add("--openings", type=Path, metavar="FILE", help="as in bench.match")
    add("--balanced", action="store_true", help=f"{_BALANCED_OPENINGS} level openings instead")
    add("--plies", type=at_least(0), metavar="N", help="of a book at most, or of random moves")
    add("--seed", type=int, default=0, metavar="N", help="for the openings and the steps (0)")
    for flag in ("--draw", "--resign"):
        add(flag, nargs="*", metavar="KEY=VALUE", help="end games early, as in bench.match")

    add = parser.add_argument_group("running").add_argument
    add("--concurrency", type=at_least(1), metavar="N", help="games at once (1; or a cluster's)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    add("--checkpoint", type=Path, metavar="FILE", help="the run so far, as JSON")
    add("--resume", action="store_true", help="carry on from the checkpoint")
    add("--plot", type=Path, metavar="FILE", help="the margins, or the Elo: .png, .svg or .pdf")
    return parser


def _command(arguments: argparse.Namespace) -> int:
    request, checkpoint = _request(arguments), arguments.checkpoint
    _check_outputs(arguments)
    game = load_game(request.conditions.game) if request.engine else game_for(request.conditions)
    if game.rules.is_solitaire:
        raise InputError(f"{game.rules.spec} has one player, so no two can meet in it")
    options = EngineOptions(request.engine, game.rules.spec) if request.engine else None
    margins = options.values if options else asdict(game.knowledge.margins)
    if arguments.parameters:
        known = options.known if options else partial(known_margin, names=margins)
        listed = read_parameters(arguments.parameters, known)
        listed = listed if options else list(map(check_margin, listed))
        request = msgspec.structs.replace(request, listed=tuple(listed))
    openings = _openings(arguments, game.rules.spec)
    if request.match:
        openings.reverse()  # As far as there are enough, not those that the margins were tuned on.
    if arguments.resume:
        run = _resumed(checkpoint, request)
        _check_names(checkpoint, run.players(0)[0], margins, options)
        run.pairs = arguments.pairs or run.pairs
    else:
        run = _new_run(request, arguments.pairs, margins, options, openings)
    is_timed = request.engine.limits.timed if request.engine else request.conditions.tc
    is_repeatable = not is_timed or request.conditions.speed
    if isinstance(run, Match) and is_repeatable and run.pairs > len(openings):
        run.pairs = len(openings)
        print(f"At a node limit games would repeat, so it ends after its {run.pairs} openings.")

    status, saved_at, has_begun = 0, time.monotonic(), True
    try:
        with closing(play(run, openings, arguments.concurrency, arguments.scheduler)) as pairs:
            for _ in pairs:
                if time.monotonic() > saved_at + _SECONDS_BETWEEN_SAVES:
                    saved_at = time.monotonic()
                    print(progress_line(run), flush=True)
                    if checkpoint:
                        save(checkpoint, run)
    except KeyboardInterrupt:
        status = INTERRUPTED_STATUS
    except InputError:
        has_begun = bool(run.played)
        raise
    finally:
        # A run that was refused before its first game leaves nothing in the way of the next.
        if has_begun:
            print(final_text(run), flush=True)
        if has_begun and checkpoint:
            save(checkpoint, run)
    if arguments.plot:
        save_plot(arguments.plot, run)
    if status and checkpoint:
        print("Stopped. Run the same command with --resume to carry on.")
    return status


def _request(arguments: argparse.Namespace) -> Request:
    is_tuning = arguments.margins or arguments.excluded or arguments.parameters
    if arguments.match and is_tuning:
        raise InputError("--match plays two sets of margins, and tunes none")
    if arguments.switch and (arguments.match or is_tuning):
        raise InputError("--switch tests its terms, and neither tunes nor plays a match")
    if arguments.sprt is not None and not arguments.match:
        raise InputError("--sprt ends a match: give --match too")
    if arguments.speed and not arguments.tc:
        raise InputError("--speed needs the --tc whose seconds it measures")
    if (rate := parse_number("--rate", arguments.rate)) <= 0:
        raise InputError("--rate must be above 0")
    conditions = Conditions(
        game=portable_spec(arguments.game),
        options=tuple(word.partition("=")[::2] for word in arguments.option),
        nodes=arguments.nodes or (None if arguments.tc else _DEFAULT_NODES),
        tc=TimeControl.parse(arguments.tc) if arguments.tc else None,
        speed=arguments.speed,
        hash=arguments.hash or _DEFAULT_HASH,
        draw=parse_rule(DrawRule, "--draw", arguments.draw),
        resign=parse_rule(ResignRule, "--resign", arguments.resign),
    )
    return Request(
        conditions=conditions,
        openings=arguments.openings and arguments.openings.name,
        plies=arguments.plies,
        seed=arguments.seed,
        margins=tuple(arguments.margins),
        excluded=tuple(arguments.excluded),
        match=tuple(arguments.match),
        switches=tuple(arguments.switch),
        rate=rate,
        balanced=arguments.balanced,
        sprt=parse_rule(Sprt, "--sprt", arguments.sprt),
        engine=_engine(arguments) if arguments.engine else None,
    )


def _engine(arguments: argparse.Namespace) -> EngineSpec:
    """The flags are its settings unless it has its own."""
    if arguments.speed:
        raise InputError("--speed needs the search in this process, and so cannot time an --engine")
    flags = {"nodes": arguments.nodes, "tc": arguments.tc, "option.Hash": arguments.hash}
    words = [f"{key}={value}" for key, value in flags.items() if value]
    words += [*(f"option.{word}" for word in arguments.option), *arguments.engine]
    spec = parse_engine(words)
    return spec if spec.limits.bounded else parse_engine([*words, f"nodes={_DEFAULT_NODES}"])


def _check_outputs(arguments: argparse.Namespace) -> None:
    if arguments.resume and not arguments.checkpoint:
        raise InputError("--resume needs the --checkpoint to carry on from")
    outputs = [path for path in (arguments.checkpoint, arguments.plot) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError(f"{arguments.plot} is given for two different files")
    for path in outputs:
        check_writable(path)
        if path.exists() and not arguments.resume:
            raise InputError(f"{path} already exists: add --resume, or name another file")
    if arguments.plot:
        check_plot(arguments.plot)


def _openings(arguments: argparse.Namespace, game: str) -> list[Opening]:
    plies, seed = arguments.plies, arguments.seed
    if not arguments.balanced:
        return choose_openings(arguments.openings, game, plies=plies, seed=seed)
    if arguments.openings:
        raise InputError("--balanced makes its own openings; choose no others beside it")
    plies = RANDOM_PLIES if plies is None else plies
    return balanced_openings(game, _BALANCED_OPENINGS, plies, seed)


def _new_run(
    request: Request,
    pairs: int | None,
    margins: Values,
    options: EngineOptions | None,
    openings: Sequence[Opening],
) -> Run:
    def unchanged(changes: Sequence[Values]) -> dict[str, float]:
        """An engine is told only of the options that some player changes."""
        if options:
            return {name: options.value(name) for change in changes for name in change}
        return dict(margins)

    if request.match:
        sets = [_changes(text, request, margins, options) for text in request.match]
        first, second = ({**unchanged(sets), **changes} for changes in sets)
        pairs = pairs or (_SPRT_PAIRS if request.sprt else _MATCH_PAIRS)
        return Match(request=request, pairs=pairs, first=first, second=second)
    if request.switches:
        terms = [dict(_read_values(text, margins, options)) for text in request.switches]
        names = Counter(name for term in terms for name in term)
        if shared := [name for name, count in names.items() if count > 1]:
            raise InputError(f"two terms change {shared[0]}; test them in separate runs")
        pairs = pairs or _TUNING_PAIRS
        return Switching(request=request, pairs=pairs, fixed=unchanged(terms), terms=terms)
    named, idle = list[Parameter](), list[str]()
    if options:
        named = options.choose(request.margins, request.excluded)
    elif request.margins or not request.listed:
        samples = Samples(request.conditions, openings, margins)
        named, idle = choose_parameters(request.margins, request.excluded, margins, samples)
    listed = [
        each
        for each in request.listed
        if not any(fnmatch(each.name.lower(), pattern.lower()) for pattern in request.excluded)
    ]
    if not (parameters := list({each.name: each for each in (*listed, *named)}.values())):
        raise InputError("name the options to tune before --engine, or list them in --parameters")
    print(f"Tuning {', '.join(parameter.name for parameter in parameters)}.", flush=True)
    if idle:
        print(f"Left alone, since they change no sample search: {', '.join(idle)}.", flush=True)
    return Tuning(
        request=request,
        pairs=pairs or _TUNING_PAIRS,
        fixed=unchanged([]),
        parameters=parameters,
        values=[parameter.start for parameter in parameters],
    )


def _changes(text: str, request: Request, margins: Values, options: EngineOptions | None) -> Values:
    if text == "default":
        return {}
    if "=" in text and not os.path.isfile(text):
        return _read_values(text, margins, options)
    run = load(Path(text))
    if not isinstance(run, Tuning) or run.request.conditions.game != request.conditions.game:
        raise InputError(f"{text} is not from tuning {request.conditions.game}")
    if run.request.engine and not options:
        raise InputError(f"{text} has an engine's options: give its --engine too")
    _check_names(text, run.tuned, margins, options)
    return run.tuned


def _read_values(text: str, margins: Values, options: EngineOptions | None) -> Values:
    return options.read_values(text) if options else read_values(text, margins)


def _resumed(path: Path, request: Request) -> Run:
    run = load(path)
    earlier, now = (
        {**msgspec.structs.asdict(each), "conditions": None}
        | msgspec.structs.asdict(each.conditions)
        for each in (run.request, request)
    )
    for name, value in now.items():
        if earlier[name] != value:
            raise InputError(
                f"{path} was begun with {name} {earlier[name]}, not {value}; "
                "resume with the same settings, or name another file"
            )
    return run


def _check_names(
    source: object, values: Values, margins: Values, options: EngineOptions | None
) -> None:
    if options:
        for name in values:
            options.known(name)
    elif gone := [name for name in values if name not in margins]:
        raise InputError(f"{source} has margins that the search no longer does: {', '.join(gone)}")


if __name__ == "__main__":
    sys.exit(main())
