"""Evaluate or search every position of a file, on all cores, and write a line of JSON for each.

A line of the file is a position (in chess, FEN or EPD), which `moves ...` may follow. With no limit
the score is the static evaluation. A line that cannot be read gets an `error`, and the exit status
is then 1.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from rich.console import Console
from rich.progress import Progress

from eval.scales import ReportedScore
from movegen.errors import FileError, InputError
from movegen.many import read_texts
from movegen.position import AnyPosition, Position
from search.cores import usable_cores
from search.limits import Limits
from search.report import Info
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.commands.arguments import at_least, positive_seconds
from uci_engine.engine.batches import likely_nodes
from uci_engine.engine.engine import Engine
from uci_engine.formats.notation import notation_of
from uci_engine.formats.positions import split_position
from uci_engine.formats.text import Stream, name_of, standard_input, text_files
from uci_engine.system.streams import complain

_JSON_VERSION = 1
_MOST_LINES_AT_ONCE, _NODES_AT_ONCE, _LEAST_LINES_PER_THREAD = 50_000, 2_000_000, 4
"""Answers are written a block at a time, so Ctrl-C loses little. The last two are for a thread."""
_LINE_FIELDS = ("move", "score", "mate", "bound", "depth", "pv", "wdl")
_MOST_COMPLAINTS = 10


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    engine = Engine(arguments.game, complain)
    for name, _, value in (setting.partition("=") for setting in arguments.option):
        engine.set_option(name, value)
    limits = Limits(depth=arguments.depth, nodes=arguments.nodes, movetime=arguments.seconds)
    threads = arguments.threads or usable_cores()
    searched = threads * max(_LEAST_LINES_PER_THREAD, int(_NODES_AT_ONCE / likely_nodes(limits)))
    size = min(_MOST_LINES_AT_ONCE, searched if limits.is_bounded else _MOST_LINES_AT_ONCE)
    source, encoder, count, faults = _source(arguments.file), msgspec.json.Encoder(), 0, 0
    is_shown = sys.stderr.isatty() and not sys.stdout.isatty()
    can_count = is_shown and isinstance(source, Path) and source.is_file()
    total = sum(1 for _ in _entries(source)) if can_count else None
    with Progress(console=Console(stderr=True), disable=not is_shown, redirect_stdout=False) as bar:
        task, rest = bar.add_task("positions", total=total), _entries(source)
        while block := list(islice(rest, size)):
            answers = _answers(engine, block, limits, threads)
            sys.stdout.buffer.write(encoder.encode_lines(answers))
            sys.stdout.flush()
            bar.update(task, completed=(count := count + len(block)))
            for answer in (answer for answer in answers if "error" in answer):
                if (faults := faults + 1) <= _MOST_COMPLAINTS:
                    complain(f"{name_of(source)}:{answer['line']}: {answer['error']}")
    if not count:
        raise FileError(f"there is no position in {name_of(source)}")
    if faults > _MOST_COMPLAINTS:
        complain(f"In all, {faults:,} of {count:,} lines could not be read.")
    return int(faults > 0)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo evaluate", description=__doc__)
    add = parser.add_argument
    add("file", metavar="FILE", help="or - for standard input")
    add("--game", default=DEFAULT_GAME, help="such as reversi or tictactoe:size=4")
    add("--nodes", type=at_least(1), metavar="N", help="search each position for so many")
    add("--depth", type=at_least(1), metavar="D", help="or to this depth")
    add("--seconds", type=positive_seconds, metavar="S", help="or for this long")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="such as MultiPV=3")
    add("--threads", type=at_least(1), metavar="N", help="one for each core by default")
    return parser


def _source(name: str) -> Path | Stream:
    return standard_input() if name == "-" else Path(name)


def _entries(source: Path | Stream) -> Iterator[tuple[int, str]]:
    """Read as they are needed, so a file can be of any size."""
    for file in text_files(source, sys.maxsize):
        yield from file.entries()


def _answers(
    engine: Engine, block: Sequence[tuple[int, str]], limits: Limits, threads: int
) -> list[dict[str, Any]]:
    answers = [{"version": _JSON_VERSION, "line": line, "position": text} for line, text in block]
    texts = [text for _, text in block]
    positions: dict[int, AnyPosition] = dict(enumerate(texts))
    for index in read_texts(engine.game.rules, texts)[1]:
        try:
            positions[index] = _position(engine, texts[index])
        except InputError as error:
            answers[index]["error"] = str(error)
            del positions[index]
    if limits.is_bounded:
        found = engine.search_many(positions.values(), limits, threads=threads)
        for index, best in zip(positions, found, strict=True):
            answers[index] |= _fields(best) | {"nodes": best.nodes}
            answers[index] |= {"lines": list(map(_fields, best.lines))} if best.others else {}
    else:
        scores = engine.evaluate_many(positions.values(), threads=threads).tolist()
        for index, score in zip(positions, scores, strict=True):
            answers[index]["score"] = score
    return answers


def _position(engine: Engine, line: str) -> Position:
    """A line as people and other programs write it."""
    game, (text, moves) = engine.game, split_position(line)
    try:
        start = game.position(text or None)
    except InputError:
        start = game.position(notation_of(game).read_start(text)[1].position())
    return start.play(*moves or ())


def _fields(line: Info[ReportedScore]) -> dict[str, Any]:
    return {name: getattr(line, name) for name in _LINE_FIELDS}
