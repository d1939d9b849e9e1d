"""The questions that are asked in opening and saving files. All of these run in workers."""

import os
import threading
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from movegen.errors import FileError, InputError, quoted
from movegen.files import write_file
from uci_engine.coach.coaching import counted
from uci_engine.formats.games import check_name, scan_games
from uci_engine.formats.text import CODE_PAGES, USUAL_CODE_PAGE, BadEntry, Source, Upload
from uci_engine.library.importing import Imported
from uci_engine.tui.dialogs import Ask, Cancelled, Choose, Confirm, Notice
from uci_engine.tui.shell import Shell

_SKIPS_SHOWN = 200


def typed_path(text: str) -> Path:
    """A path as people give one: perhaps in quotation marks, perhaps from `~`."""
    text = text.strip().strip("\"'")
    if not text or "\0" in text:
        raise FileError("give the name of a file")
    return Path(os.path.expanduser(text))


def existing_file(text: str) -> Path:
    if not os.path.isfile(path := typed_path(text)):
        raise FileError(f"there is no file {quoted(str(path))}")
    return path


def _new_file(text: str) -> Path:
    return check_name(typed_path(text))


async def open_file(app: Shell, spec: str) -> list[int]:
    question = f"A file of games, such as PGN, in {Path.cwd()} or with its folder:"
    path = await app.push_screen_wait(Ask("Open a file", question, "", existing_file))
    return await take_games(app, path, spec) if path else []


async def take_games(app: Shell, source: Source, spec: str) -> list[int]:
    """Puts the games that the user wants in the library, and returns their numbers there."""
    titles: list[str] = []
    doubts: list[str] = []
    encoding: str | None = None

    def scan(stop: threading.Event) -> None:
        titles.clear()
        # Only the titles are kept, since a file may be far too large to hold.
        for entry in scan_games(source, spec, encoding, on_doubt=doubts.append):
            if stop.is_set():
                return
            titles.append(entry.title)

    def take(index: int, stop: threading.Event) -> list[int]:
        for place, entry in enumerate(islice(scan_games(source, spec, encoding), index + 1)):
            if stop.is_set():
                break
            if place == index:
                return [app.profile.import_record(entry.read())]
        return []

    read = partial(app.wait_for, "Reading", lambda: f"{counted(len(titles), 'game')} so far", scan)
    await read()
    if doubts and (encoding := await _other_encoding(app, doubts[0])):
        await read()
    if len(titles) == 1:
        imported = await _take_all(app, source, spec, encoding, 1)
        if imported.skipped:
            raise FileError(imported.skipped[0])
        if imported.duplicates:
            app.tell("That game was in the library already.")
        return imported.ids
    every = f"Add all {len(titles)} to the library"
    while (index := await app.push_screen_wait(Choose("Which game?", titles, every))) is not None:
        if index == Choose.EVERY:
            imported = await _take_all(app, source, spec, encoding, len(titles))
            await _report(app, imported)
            return imported.ids
        try:
            return await app.wait_for("Reading", str, lambda stop: take(index, stop))
        except BadEntry as error:
            await app.push_screen_wait(Notice("That game cannot be loaded", str(error)))
    raise Cancelled


async def _other_encoding(app: Shell, doubt: str) -> str | None:
    """None if the one that was assumed is right."""
    labels = [f"{script} ({encoding})" for encoding, script in CODE_PAGES.items()]
    index = await app.push_screen_wait(Choose("Which alphabet?", labels, question=doubt))
    if index is None:
        raise Cancelled
    return chosen if (chosen := list(CODE_PAGES)[index]) != USUAL_CODE_PAGE else None


async def _take_all(
    app: Shell, source: Source, spec: str, encoding: str | None, total: int
) -> Imported:
    done = 0

    def count(games: int) -> None:
        nonlocal done
        done = games

    def take(stop: threading.Event) -> Imported:
        data = source.data if isinstance(source, Upload) else source
        return app.profile.import_games(data, source.name, spec, stop, count, encoding=encoding)

    return await app.wait_for("Adding to the library", lambda: f"{done} of {total} are in.", take)


async def _report(app: Shell, imported: Imported) -> None:
    if imported.skipped or imported.cut_short:
        lines = [imported.text, "", *imported.skipped[:_SKIPS_SHOWN]]
        await app.push_screen_wait(Notice("Not every game could be read", "\n".join(lines)))
    else:
        app.tell(imported.text)


async def save_as(app: Shell, suggestion: str, export: Callable[[], str]) -> None:
    question = f"The name of the file, in {Path.cwd()} or with its folder:"
    while path := await app.push_screen_wait(Ask("Save", question, suggestion, _new_file)):
        suggestion = str(path)
        overwrite = Confirm("Save", f"{path} exists. Replace it?", "Replace")
        if os.path.exists(path) and not await app.push_screen_wait(overwrite):
            continue
        try:
            await app.wait_for("Saving", str, partial(_write, path, export))
        except Cancelled:
            return
        except InputError as error:
            question = f"{error}. Try another name:"
        else:
            app.tell(f"Saved as {path.absolute()}")
            return


def _write(path: Path, export: Callable[[], str], stop: threading.Event) -> None:
    text = export()
    if not stop.is_set():
        write_file(path, text)
