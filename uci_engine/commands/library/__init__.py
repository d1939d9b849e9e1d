"""Keep games in the library, and ask it about any position, player or season."""

import argparse
import io
import sys
from collections.abc import Callable
from pathlib import Path

from uci_engine.commands import review
from uci_engine.commands.arguments import at_least
from uci_engine.commands.filters import add_filters
from uci_engine.commands.library import asking, changing
from uci_engine.library import Library, open_library
from uci_engine.library.books import USUAL_PLIES
from uci_engine.library.report import USUAL_LINES
from uci_engine.library.searching import SORTS
from uci_engine.system.streams import complain


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with open_library(on_notice=complain) as library:
        return int(arguments.run(library, arguments) or 0)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo library", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str,
        run: Callable[[Library, argparse.Namespace], int | None],
        job: str,
        *,
        filters: bool = True,
        json: bool = False,
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        command.set_defaults(run=run)
        if filters:
            add_filters(command)
        if json:
            command.add_argument("--json", action="store_true", help="print one JSON object")
        return command

    job = "add games from files and folders; an import that was stopped carries on"
    add = command("import", changing.take, job, filters=False, json=True).add_argument
    add("files", nargs="*", metavar="FILE", help="plain, .gz, .zip or .zst; - for standard input")
    add("--collection", metavar="NAME", help="by default mine, or reference for strangers' games")
    add("--game", help="the game, if a file does not say")
    add("--encoding", type=review.code_page, metavar="NAME", help="of text not in Unicode (cp1252)")
    add("--threads", type=at_least(1), metavar="N", help="one for each core by default")

    add = command("search", asking.find, "list games, or write them out", json=True).add_argument
    add("--sort", choices=SORTS, help="by date in a list, and as they were added in a file")
    add("--reverse", action="store_true")
    add("--limit", type=at_least(0), metavar="N", help=f"{asking.LISTED} in a list; all in a file")
    add("--offset", type=at_least(0), default=0, metavar="N", help="pass over so many first")
    add("--deleted", action="store_true", help="look among the deleted games")
    add("--pgn", metavar="F", help="write the games to this file, or with - to standard output")

    job = "show the moves that were played in a position, and how they scored"
    command("explore", asking.show_moves, job, json=True)

    job = "show what a player plays with each side, and where it goes worst"
    add = command("report", asking.report, job, json=True).add_argument
    add("--lines", type=at_least(1), default=USUAL_LINES, metavar="N", help="a side (%(default)s)")
    add("--min-games", type=at_least(1), metavar="N", help="for a move; 1%% of them by default")

    add = command("book", asking.book, "write a Polyglot book of the games' openings").add_argument
    add("--out", type=Path, required=True, metavar="F")
    add("--plies", type=at_least(1), default=USUAL_PLIES, metavar="N", help="deep (%(default)s)")
    add("--min-games", type=at_least(1), default=1, metavar="N", help="for a move (%(default)s)")

    job = "grade every move of the games, and store the grades; only new games take time"
    review.add_review_options(command("review", changing.review_season, job))

    job = "list the collections and their sizes"
    command("collections", asking.list_collections, job, filters=False, json=True)
    command("delete", changing.delete, "delete games, in such a way that they can be restored")
    command("restore", changing.restore, "bring back deleted games")
    command("erase", changing.erase, "remove deleted games for good")
    return parser
