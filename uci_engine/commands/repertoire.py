"""Check a repertoire, see where games left it, or keep it in the library to be drilled.

FILE is a PGN with variations, or the name of a repertoire in the library.
"""

import argparse
import io
import json
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from movegen.errors import InputError, quoted
from movegen.files import write_file
from search.cores import usable_cores
from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import load_game
from uci_engine.coach import Reviewer
from uci_engine.coach.coaching import counted
from uci_engine.coach.reviewer import DEFAULT_NODES
from uci_engine.commands.arguments import at_least
from uci_engine.commands.filters import add_filters, filter_of
from uci_engine.formats.games import check_name
from uci_engine.library import Filter, games, open_library, search
from uci_engine.library.filters import SIDES
from uci_engine.study.chapters import format_repertoire, read_chapters, repertoire_of
from uci_engine.study.drill import Drill
from uci_engine.study.gaps import LEAST_GAMES, LEAST_SHARE, Gap, by_urgency, find_gaps
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.repertoires import Repertoires, Title, note_key
from uci_engine.study.reports import check_report, season_report, summary
from uci_engine.study.season import LEAVERS, Exit, compare_games
from uci_engine.study.soundness import Unsound, Verdict, own_moves, unsound_moves
from uci_engine.system.streams import INTERRUPTED_STATUS, complain

_JSON_VERSION = 1
_SIDE_NAMES = list(SIDES)
_SHOWN = 20


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with open_library(on_notice=complain) as library:
        return int(arguments.run(arguments, Repertoires(library)) or 0)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo repertoire", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, job: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=job, description=job)
        command.set_defaults(run=run)
        return command

    check = command("check", _check, "find unsound moves, and common replies that are not covered")
    compare = command("compare", _compare, "show where the library's games left it, and who left")
    take = command("import", _import, "keep it in the library, or add it to one that is there")
    for each in (check, compare, take):
        each.add_argument("file", metavar="FILE")
        each.add_argument("--encoding", metavar="NAME", help="of text that is not Unicode")
    for each in (check, compare):
        each.epilog = "--side is the repertoire's side; by default, the one with fewer choices."
        add_filters(each)
        each.add_argument("--json", action="store_true", help="print everything as one object")
        _number(each, "--limit", _SHOWN, "rows in each list")
    _number(check, "--nodes", DEFAULT_NODES, "for each move")
    _number(check, "--threads", usable_cores(), "that search")
    _number(check, "--min-games", LEAST_GAMES, "for a reply to be common")
    _number(check, "--min-percent", round(100 * LEAST_SHARE), "of its position's games", 0)
    take.add_argument("--name", help="the file's own by default")
    take.add_argument("--game", help="the game, if the file does not say")
    take.add_argument("--side", choices=SIDES, help="by default, the one with fewer choices")
    export = command("export", _export, "write one of the library's as a PGN with variations")
    export.add_argument("name", metavar="NAME")
    export.add_argument("--pgn", type=Path, metavar="F", help="standard output by default")
    command("list", _list, "list the library's, with what is due to be drilled")
    return parser


def _number(
    parser: argparse.ArgumentParser, name: str, default: int, meaning: str, least: int = 1
) -> None:
    meaning += " (%(default)s)"
    parser.add_argument(name, type=at_least(least), default=default, metavar="N", help=meaning)


# Checking


def _check(arguments: argparse.Namespace, repertoires: Repertoires) -> int:
    repertoire, wanted = _chosen(arguments, repertoires)
    common = arguments.min_games, arguments.min_percent / 100
    top = repertoire.node_at(wanted.board()) if wanted.has_position else None
    found = find_gaps(repertoire, repertoires.library, wanted, *common, top)
    gaps = sorted(chain.from_iterable(found), key=by_urgency)
    moves = list(own_moves(repertoire, top))
    verdicts = _grade(repertoire, moves, arguments.nodes, arguments.threads)
    unsound, left = unsound_moves(repertoire, verdicts), len(moves) - len(verdicts)
    if arguments.json:
        _print_json(
            repertoire,
            checked=len(verdicts),
            unchecked=left,
            unsound=[_unsound_json(repertoire, each) for each in unsound],
            gaps=[_gap_json(repertoire, gap) for gap in gaps],
        )
    else:
        print(check_report(repertoire, verdicts, gaps, arguments.limit))
        if not gaps and not search(repertoires.library, wanted, limit=0).total:
            print("  There is no game to go by. Add some with `zermelo library import`.")
        if left:
            print(f"\nStopped, with {counted(left, 'move')} not checked.")
    return INTERRUPTED_STATUS if left else 0


def _grade(
    repertoire: Repertoire, moves: list[tuple[int, str]], nodes: int, threads: int
) -> dict[str, Verdict]:
    """Ctrl-C keeps those that are done."""
    stop, own, verdicts = threading.Event(), threading.local(), dict[str, Verdict]()
    prepare(repertoire.game, stop)

    def grade(node: int, move: str) -> None:
        if not hasattr(own, "reviewer"):
            own.reviewer = Reviewer(repertoire.game, nodes)
        position = repertoire.position(repertoire.line(node))
        verdicts[note_key(node, move)] = own.reviewer.review_move(position, move, stop)

    pool, console = ThreadPoolExecutor(threads), Console(stderr=True)
    try:
        with suppress(KeyboardInterrupt):
            futures = [pool.submit(grade, *move) for move in moves]
            is_quiet = not console.is_terminal
            for each in track(
                futures, "Checking", console=console, transient=True, disable=is_quiet
            ):
                each.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return verdicts


def _unsound_json(repertoire: Repertoire, unsound: Unsound) -> dict[str, Any]:
    fields = "grade", "reason", "best", "before", "after"
    return _move_json(repertoire, unsound.line) | {it: getattr(unsound.review, it) for it in fields}


def _gap_json(repertoire: Repertoire, gap: Gap) -> dict[str, Any]:
    facts = {"games": gap.games, "share": round(gap.share, 3), "listed": gap.is_listed}
    return _move_json(repertoire, gap.line) | facts


# Comparing


def _compare(arguments: argparse.Namespace, repertoires: Repertoires) -> None:
    repertoire, wanted = _chosen(arguments, repertoires)
    found = games(repertoires.library, wanted)
    season = compare_games(repertoire, ((each.id, each.record) for each in found))
    if arguments.json:
        _print_json(
            repertoire,
            games=len(season.games()),
            elsewhere=season.elsewhere,
            left={leaver: len(season.games(leaver)) for leaver in LEAVERS},
            exits=[_exit_json(repertoire, each) for each in season.exits],
        )
    else:
        print(season_report(repertoire, season, arguments.limit, is_own=False))


def _exit_json(repertoire: Repertoire, exit: Exit) -> dict[str, Any]:
    return _move_json(repertoire, exit.line, has_move=exit.leaver != "nobody") | {
        "left": exit.leaver,
        "prepared": exit.prepared,
        "games": [game._asdict() for game in exit.games],
    }


# The library's own


def _import(arguments: argparse.Namespace, repertoires: Repertoires) -> None:
    side = SIDES.get(arguments.side)
    known = repertoires.named(arguments.name or "")
    game = known.game if known else arguments.game and load_game(arguments.game).rules.spec
    chapters = read_chapters(Path(arguments.file), game, arguments.encoding, only=bool(known))
    _tell(chapters.faults)
    name = arguments.name or chapters.name
    if known:
        _check_side(known, side)
    elif repertoires.named(name):
        cause = f"a repertoire is called {quoted(name)} already"
        raise InputError(f"{cause}; give --name, with that name to add to it, or with another")
    id, added = repertoires.keep(chapters, known.id if known else None, name, side)
    name = quoted(repertoires.title(id).name)
    print(f"Added {counted(added, 'move')} to {name}.", summary(repertoires.open(id)))


def _export(arguments: argparse.Namespace, repertoires: Repertoires) -> None:
    if not (title := repertoires.named(arguments.name)):
        raise InputError(f"no repertoire is called {quoted(arguments.name)}")
    text = format_repertoire(repertoires.open(title.id), title.name)
    if arguments.pgn:
        write_file(check_name(arguments.pgn), text)
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))


def _list(arguments: argparse.Namespace, repertoires: Repertoires) -> None:
    print(*_listed(repertoires) if repertoires.titles() else ["There is none yet."], sep="\n")


def _listed(repertoires: Repertoires) -> Iterator[str]:
    for title in repertoires.titles():
        try:
            drill = Drill(repertoires, title.id)
        except InputError as error:
            yield f"{title.name}: {error}"
        else:
            due, new, *_ = drill.standing()
            yield f"{title.name}: {summary(drill.repertoire)} {len(due)} due, {len(new)} new."


# Shared


def _chosen(arguments: argparse.Namespace, repertoires: Repertoires) -> tuple[Repertoire, Filter]:
    """And the games to set beside it: with a player, those in which they had its side."""
    wanted, path = filter_of(arguments), Path(arguments.file)
    if not path.exists() and (title := repertoires.named(arguments.file)):
        _check_side(title, wanted.side)
        repertoire = repertoires.open(title.id)
    else:
        chapters = read_chapters(path, wanted.game, arguments.encoding)
        _tell(chapters.faults)
        repertoire = repertoire_of(chapters.records, wanted.side)
    side = repertoire.side if wanted.player or wanted.opponent else None
    return repertoire, replace(wanted, game=repertoire.graph.game, side=side)


def _check_side(title: Title, side: int | None) -> None:
    if side not in (None, title.side):
        raise InputError(f"{quoted(title.name)} is for the {_SIDE_NAMES[title.side]} player")


def _tell(faults: list[str]) -> None:
    for fault in faults:
        complain(fault)


def _print_json(repertoire: Repertoire, **findings: object) -> None:
    about = {"game": repertoire.graph.game, "side": _SIDE_NAMES[repertoire.side]}
    whole = {"version": _JSON_VERSION, **about, "moves": repertoire.size, **findings}
    print(json.dumps(whole, indent=2))


def _move_json(repertoire: Repertoire, line: Line, *, has_move: bool = True) -> dict[str, Any]:
    """`position` is the one before the move, and `line` leads to it."""
    before = line.before if has_move else line
    return {
        "start": line.start,
        "line": before.moves,
        "position": str(repertoire.position(before)),
        "move": line.moves[-1] if has_move else None,
        "text": repertoire.text(line),
    }
