"""The library's commands that only ask."""

import argparse
import sys

from msgspec.structs import asdict, replace

from movegen.errors import InputError
from uci_engine.commands.filters import filter_of
from uci_engine.commands.library import printing
from uci_engine.commands.library.printing import games_text, print_json
from uci_engine.library import (
    Library,
    collections,
    explore,
    export_games,
    player_report,
    search,
    write_book,
)
from uci_engine.library.searching import ALPHABETICAL, Sort, exported
from uci_engine.library.settings import SettingsStore

LISTED = 20


def find(library: Library, arguments: argparse.Namespace) -> None:
    wanted, limit = replace(filter_of(arguments), deleted=arguments.deleted), arguments.limit
    sort: Sort = arguments.sort or ("added" if arguments.pgn else "date")
    is_rising = sort in ALPHABETICAL or (bool(arguments.pgn) and not arguments.sort)
    order = sort, is_rising == arguments.reverse
    if not arguments.pgn:
        page = search(library, wanted, *order, arguments.offset, LISTED if limit is None else limit)
        if arguments.json:
            print_json(total=page.total, games=list(map(printing.entry_json, page.entries)))
        else:
            print(printing.page_text(page))
        return
    part = slice(arguments.offset, None if limit is None else arguments.offset + limit)
    if arguments.pgn == "-":
        if arguments.json:
            raise InputError("the games and the JSON cannot both go to standard output")
        sys.stdout.buffer.writelines(exported(library, wanted, *order, part=part)[1])
        return
    count = export_games(library, arguments.pgn, wanted, *order, part=part)
    if arguments.json:
        print_json(total=search(library, wanted, limit=0).total, written=count)
    else:
        print(f"Wrote {games_text(count)} to {arguments.pgn}.")


def show_moves(library: Library, arguments: argparse.Namespace) -> None:
    wanted = filter_of(arguments)
    explored = explore(library, wanted, position := wanted.board())
    if arguments.json:
        examples = list(map(printing.entry_json, explored.examples))
        about = {"game": position.rules.spec, "position": str(position)}
        print_json(**about | asdict(explored) | {"examples": examples})
    else:
        print(printing.explored_text(explored, position.rules.players))


def report(library: Library, arguments: argparse.Namespace) -> None:
    wanted = filter_of(arguments)
    if not (player := wanted.player or SettingsStore(library).settings.name):
        raise InputError("a report is of one player; name one with --player")
    found = player_report(
        library, replace(wanted, player=player), arguments.lines, arguments.min_games
    )
    if arguments.json:
        print_json(**asdict(found))
    else:
        print(printing.report_text(found))


def book(library: Library, arguments: argparse.Namespace) -> None:
    wanted, path = filter_of(arguments), arguments.out
    moves = write_book(library, path, wanted, arguments.plies, arguments.min_games)
    print(f"Wrote {moves:,} move{'s' * (moves != 1)} to {path}.")


def list_collections(library: Library, arguments: argparse.Namespace) -> None:
    sizes = collections(library)
    if arguments.json:
        print_json(collections=sizes)
    else:
        print(printing.table([[name, games_text(size)] for name, size in sizes.items()], "<>"))
