"""The library's commands that add, grade and remove games."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from movegen.errors import InputError
from uci_engine.catalogue.registry import load_game
from uci_engine.commands import review
from uci_engine.commands.filters import filter_of
from uci_engine.commands.library.printing import games_text, print_json
from uci_engine.formats.text import Stream, standard_input
from uci_engine.library import Filter, Library, Season, game_ids
from uci_engine.library.importing import Importer, files_in
from uci_engine.system.streams import INTERRUPTED_STATUS, complain

_FAULTS_SHOWN = 20
_FAILED_STATUS = 2


def take(library: Library, arguments: argparse.Namespace) -> int:
    if not arguments.files and sys.stdin.isatty():
        raise InputError("name a file or a folder of games, or - for standard input")
    sources = [source for name in arguments.files or ["-"] for source in _sources(name)]
    spec = arguments.game and load_game(arguments.game).rules.spec
    importer = Importer(
        library, arguments.collection, spec, arguments.encoding, threads=arguments.threads
    )
    imported, status = importer.imported, 0
    try:
        with _progress(importer, sources) as show:
            importer.add_all(sources, show)
    except KeyboardInterrupt:
        imported.cut_short, status = "the import was stopped", INTERRUPTED_STATUS
    for doubt in imported.doubts[:_FAULTS_SHOWN]:
        review.tell_doubt(doubt)
    for fault in imported.unread:
        complain(fault)
    for fault in imported.skipped[:_FAULTS_SHOWN]:
        complain(f"Skipped {fault}")
    if (more := imported.bad - _FAULTS_SHOWN) > 0:
        complain(f"Skipped {more:,} more.")
    if arguments.json:
        print_json(
            added=imported.added,
            duplicates=imported.duplicates,
            skipped=imported.bad,
            collections=imported.collections,
            faults=imported.skipped,
            unread=imported.unread,
            cut_short=imported.cut_short or None,
        )
    else:
        print(imported.text + " Run the same command again to carry on." * bool(imported.cut_short))
    return status or _FAILED_STATUS * bool(imported.cut_short or imported.unread)


def _sources(name: str) -> list[Path] | list[Stream]:
    return [standard_input()] if name == "-" else files_in(Path(name))


@contextmanager
def _progress(
    importer: Importer, sources: list[Path | Stream]
) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    sizes = [it.stat().st_size if isinstance(it, Path) and it.is_file() else 0 for it in sources]
    columns = TextColumn("{task.description}"), BarColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=sum(sizes) if all(sizes) else None)
        yield lambda games: bar.update(
            task, description=games_text(games), completed=importer.bytes_read
        )


def review_season(library: Library, arguments: argparse.Namespace) -> int:
    wanted, options = filter_of(arguments), review.engine_options(arguments)
    season = Season(library, wanted, arguments.nodes, options)
    if not season:
        raise InputError("the library has no such game to review")
    games = []
    for spec in season.specs:
        with suppress(InputError):  # Each game of it will be named as it is skipped.
            games.append(load_game(spec))
    return review.conduct(
        arguments,
        review.Work(season.review, len(season), games, "the library", sources=[]),
        lambda: f" {games_text(season.recalled)} had been reviewed before." * bool(season.recalled),
    )


def delete(library: Library, arguments: argparse.Namespace) -> None:
    wanted = filter_of(arguments)
    if not any(getattr(wanted, name) for name in Filter.__struct_fields__ if name != "side"):
        raise InputError("say which games, with a filter such as --collection or --ids")
    library.delete_many(ids := game_ids(library, wanted))
    print(f"Deleted {games_text(len(ids))}." + " `restore` brings games back." * bool(ids))


def restore(library: Library, arguments: argparse.Namespace) -> None:
    library.restore_many(ids := game_ids(library, replace(filter_of(arguments), deleted=True)))
    print(f"Restored {games_text(len(ids))}.")


def erase(library: Library, arguments: argparse.Namespace) -> None:
    library.erase_many(ids := game_ids(library, replace(filter_of(arguments), deleted=True)))
    print(f"Erased {games_text(len(ids))}.")
