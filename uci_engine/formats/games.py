"""Reading and writing files of games, whichever the game and the format."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from movegen.errors import FileError, InputError
from movegen.files import spooling
from uci_engine.formats import ggf
from uci_engine.formats.ambiguities import settled
from uci_engine.formats.entries import GameEntry, Recognizer
from uci_engine.formats.positions import BOOK_HEADER, position_lines, split_position
from uci_engine.formats.record import Record
from uci_engine.formats.saved import decode_saved
from uci_engine.formats.text import (
    LARGEST_FILE,
    BadEntry,
    DoubtListener,
    Skipped,
    Source,
    TextFile,
    name_of,
    not_text,
    pasted,
    text_files,
)
from uci_engine.formats.tokens import GameText, Token, split_games
from uci_engine.formats.writer import format_game

__all__ = [
    "GameEntry",
    "Skipped",
    "format_game",
    "is_record",
    "read_games",
    "scan_games",
    "write_games",
]

# A file's format is told from so many of its lines, which leaves room for a title.
_LINES_AHEAD = 100
# Binary formats have a zero byte this early. One that comes later is damage, and costs one game.
_SIGNATURE_LENGTH = 12
_SAVED_GAME = re.compile(r'\{\s*(?:"\w+"\s*:|\}\s*$)')
_RECORD = re.compile(r"[\[{]|1\s*\.")
# GGF and SGF share their brackets. Only GGF names its game in words, and has a board.
_PROPERTIES = re.compile(r"(?:\d+ +)?\(\s*;\s*(?:[A-Z]+\[|$)")
_GGF = re.compile(r"GM\[[A-Za-z]|BO\[\d")


def read_games(
    source: Source,
    game: str | None = None,
    encoding: str | None = None,
    *,
    largest: int = LARGEST_FILE,
) -> Iterator[Record | Skipped]:
    """Each game in a file, or why it was skipped. `FileError` means that none could be found.

    `game` is assumed where a record does not name its own, unless the moves are plainly another's.
    `encoding` is that of any text that is not Unicode.
    """
    for entry in scan_games(source, game, encoding, largest=largest):
        try:
            yield entry.read()
        except BadEntry as error:
            yield error.skipped


def scan_games(
    source: Source,
    game: str | None = None,
    encoding: str | None = None,
    *,
    largest: int = LARGEST_FILE,
    on_doubt: DoubtListener | None = None,
) -> Iterator[GameEntry]:
    """As `read_games`, but many times quicker: moves are checked only by `GameEntry.read`.

    `on_doubt` is given a message for the user if an encoding had to be assumed.
    """
    last = None
    try:
        for file in text_files(source, largest, encoding=encoding, on_doubt=on_doubt):
            for last in entries_of(file, Recognizer(file.suffix, game)):
                yield last
    except FileError as error:
        if last is None:
            raise
        # The games before the damage stand, and all that follows counts as one bad game.
        fault = last.line, f"nothing after this game could be read: {error}"
        yield GameEntry(last.file, GameText(last.line, fault=fault), last.recognizer)
    if last is None:
        raise FileError(f"there is no game or position in {name_of(source)}")


def is_record(text: str, game: str | None = None) -> bool:
    """Whether pasted text is a whole game, and not a position or one move."""
    for file in text_files(pasted(text)):
        lines = [line for _, line in islice(file.entries(), _LINES_AHEAD)]
    if any(_RECORD.match(line) or _PROPERTIES.match(line) for line in lines):
        return True
    if lines and _is_position_line(lines[0], Recognizer("", game)):
        return split_position(lines[0])[1] is not None
    return sum(bool(re.search(r"\d", word)) for line in lines for word in line.split()) > 1


def write_games(path: Path, records: Iterable[Record]) -> None:
    """The file appears whole or not at all."""
    with spooling(path) as file:
        for record in records:
            file.write(format_game(record).encode(errors="replace"))


def entries_of(file: TextFile, recognizer: Recognizer) -> Iterator[GameEntry]:
    ahead, rest = list[tuple[int, str]](), file.lines
    try:
        ahead += islice(rest, _LINES_AHEAD)
    except FileError as error:
        rest = _failing(error)
    header = ahead[0][1].strip() if ahead else ""
    if header.startswith(BOOK_HEADER.rstrip("0123456789")) and header != BOOK_HEADER:
        raise FileError(f"{file.name} is a book in a newer format than this Zermelo reads")
    first_lines = [line for _, line in TextFile(file.name, iter(ahead)).entries()]
    file = file._replace(lines=chain(ahead, rest))
    if file.suffix == ".json" or _SAVED_GAME.match(" ".join(first_lines[:2])):
        return iter([_saved_entry(file, recognizer)])
    if "\0" in " ".join(first_lines).lstrip("\0")[:_SIGNATURE_LENGTH]:
        raise not_text(file.name)
    if any(map(_PROPERTIES.match, takewhile(lambda line: not _RECORD.match(line), first_lines))):
        if not any(map(_GGF.search, first_lines)):
            raise FileError(f"{file.name} is SGF, which Zermelo does not read; save it as PGN")
        texts = ggf.game_texts(file)
    elif _has_positions(first_lines, file.suffix, recognizer):
        texts = position_lines(file)
    else:
        texts = split_games(file.lines)
    return settled(GameEntry(file.name, text, recognizer) for text in texts)


def _failing(error: FileError) -> Iterator[tuple[int, str]]:
    """Puts off an error that was met in looking ahead until the reader gets there."""
    yield from ()
    raise error


def _has_positions(lines: list[str], suffix: str, recognizer: Recognizer) -> bool:
    for line in lines:
        if line[0] != "[" and _is_position_line(line, recognizer):
            return True
        if _RECORD.match(line):
            return False
    return suffix in (".epd", ".fen")


def _is_position_line(line: str, recognizer: Recognizer) -> bool:
    position, moves = split_position(line)
    if position:
        return bool(recognizer.of_position(position))
    # `Moves` alone is as likely to be a heading.
    return bool(moves) or line != line.capitalize() or "startpos" in line.lower()


def _saved_entry(file: TextFile, recognizer: Recognizer) -> GameEntry:
    saved = decode_saved(file)
    try:
        record = saved.record()
    except InputError as error:
        return GameEntry(file.name, GameText(1, fault=(1, str(error))), recognizer)
    tags = record.tags | {"Variant": record.game} | ({"FEN": record.start} if record.start else {})
    words = [Token("word", move, 1) for move in record.main_line]
    return GameEntry(file.name, GameText(1, tags, words), recognizer, record)


def check_name(path: Path) -> Path:
    """Of a file that games are to be written to. A `.json` would be read back as a saved game."""
    if path.suffix.lower() == ".json":
        raise FileError("games are not saved as JSON; choose another ending, such as .pgn")
    return path
