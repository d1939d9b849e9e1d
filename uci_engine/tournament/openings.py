"""Where openings come from: a file, one of the game's own books, or seeded random moves."""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from movegen.errors import FileError, InputError, MoveError, quoted
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.formats.board import Board
from uci_engine.formats.games import GameEntry, scan_games
from uci_engine.formats.movetext import MoveReader
from uci_engine.formats.text import BadEntry, Skipped, read_text
from uci_engine.formats.tokens import Token
from uci_engine.tournament.conventions import Conventions, conventions_of
from uci_engine.tournament.large_books import large_book
from uci_engine.tournament.records import Opening
from uci_engine.tournament.walks import opening_of, random_walks

RANDOM_PLIES = 4
BOOK_PLIES = 30
"""Unless told otherwise, this much of a recorded game or a Polyglot line counts as its opening."""

SkipListener = Callable[[Skipped], object]


def choose_openings(
    path: Path | None = None,
    game: str = DEFAULT_GAME,
    *,
    plies: int | None = None,
    seed: int = 0,
    shuffle: bool = True,
    book: str | None = None,
    on_skip: SkipListener | None = None,
) -> list[Opening]:
    """The openings in `path`, or in the game's own `book`, in the order that `seed` gives.

    `plies` cuts the lines of a book short, or sets the number of random moves. With `on_skip`, a
    bad entry in the file is left out and reported there; without, it raises an error.
    """
    conventions = conventions_of(game)
    if book and (path or conventions.notation.is_shuffled):
        raise InputError("a book cannot be combined with a file of openings or with Chess960")
    if path:
        openings = read_openings(path, game, plies=plies, on_skip=on_skip)
    elif conventions.notation.is_shuffled:
        openings = conventions.shuffled_starts()
    elif book or (conventions.books and not conventions.opens_at_random):
        openings = _built_in(conventions, book or next(iter(conventions.books)), plies)
    else:
        openings = random_openings(game, RANDOM_PLIES if plies is None else plies, seed)
    if shuffle:
        random.Random(seed).shuffle(openings)
    return openings


def read_openings(
    path: Path,
    game: str = DEFAULT_GAME,
    *,
    plies: int | None = None,
    on_skip: SkipListener | None = None,
) -> list[Opening]:
    """Every opening in a file, in order."""
    conventions = conventions_of(game)
    found: list[Opening | Skipped] = []
    if (walks := conventions.binary_book(path, BOOK_PLIES if plies is None else plies)) is None:
        found += _from_text(path, conventions, plies)
    else:
        found += walks
    openings = [each for each in found if isinstance(each, Opening)]
    for skipped in (each for each in found if isinstance(each, Skipped)):
        if not on_skip or not openings:
            raise BadEntry(*skipped)
        on_skip(skipped)
    if not openings:
        raise FileError(f"there are no openings in {path}")
    return openings


def random_openings(game: str, plies: int, seed: int) -> list[Opening]:
    """Unfinished positions, all different, each after `plies` random moves."""
    openings = random_walks(conventions_of(game).notation, lambda at: at.legal_moves(), plies, seed)
    if not openings:
        raise InputError(f"{game} is over within {plies} random moves; ask for fewer --plies")
    return openings


def _built_in(conventions: Conventions, name: str, plies: int | None) -> list[Opening]:
    """A book of our own making. The tests check its moves, so a match need not."""
    if name not in conventions.books:
        has = " and ".join(conventions.books) or "none"
        raise InputError(
            f"{conventions.notation.rules.name} has no book {quoted(name)}; it has {has}"
        )
    text = read_text(conventions.books[name])
    lines = (tuple(line.split()[1:][:plies]) for line in text.splitlines() if line[0] != "#")
    return [Opening(None, moves) for moves in dict.fromkeys(lines)]


def _from_text(path: Path, conventions: Conventions, plies: int | None) -> list[Opening | Skipped]:
    large = large_book(path, conventions, BOOK_PLIES if plies is None else plies)
    found = [
        each if isinstance(each, Opening) else _shortened(each, plies)
        for each in large or scan_games(path, conventions.notation.rules.spec)
    ]
    unchecked = [each for each in found if not isinstance(each, Opening)]
    checked = iter(_checked(unchecked, conventions, plies))
    return [each if isinstance(each, Opening) else next(checked) for each in found]


def _checked(
    entries: list[GameEntry], conventions: Conventions, plies: int | None
) -> list[Opening | Skipped]:
    def start(index: int) -> tuple[object, ...]:
        entry = entries[index]
        return entry.text.fault or (), sorted(entry.tags.items())

    def words(index: int) -> list[str]:
        return [token.text for token in entries[index].text.tokens]

    # In sorted order each game shares most of its moves with the one before, and those moves need
    # not be read again. That makes a large book several times quicker to check.
    found: dict[int, Opening | Skipped] = {}
    for _, group in groupby(sorted(range(len(entries)), key=start), start):
        indices = sorted(group, key=words)
        lines = _from_one_start([entries[index] for index in indices], conventions, plies)
        found.update(zip(indices, lines, strict=True))
    return [found[index] for index in range(len(entries))]


def _plies_of(entry: GameEntry, plies: int | None) -> int:
    if plies is not None:
        return plies
    return sys.maxsize if entry.text.is_position else BOOK_PLIES


def _shortened(entry: GameEntry, plies: int | None) -> GameEntry:
    """Only as much as bears on the opening, since a whole book is held at once."""
    text, most = entry.text, _plies_of(entry, plies)
    # Some words are no moves: numbers without full stops, and marks that stand alone.
    words = list(islice(text.main_line(), min(3 * most + 3, sys.maxsize)))
    tags = {tag: value for tag, value in text.tags.items() if tag in ("FEN", "Variant", "GameType")}
    return replace(entry, text=replace(text, tags=tags, tokens=words), record=None)


def _from_one_start(
    entries: list[GameEntry], conventions: Conventions, plies: int | None
) -> Iterator[Opening | Skipped]:
    try:
        board, start, conventions = _start_of(entries[0], conventions)
    except BadEntry as error:
        for entry in entries:
            yield Skipped(entry.file, (entry.text.fault or [entry.line])[0], error.skipped.cause)
        return
    # The words that stand on the board, each with the number of moves up to its end.
    read: list[tuple[str, int]] = []
    played: list[str] = []
    for entry in entries:
        words, most = entry.text.tokens, _plies_of(entry, plies)
        shared = 0
        while shared < min(len(read), len(words)) and read[shared][0] == words[shared].text:
            shared += 1
        del read[shared:]
        while len(played) > (read[-1][1] if read else 0):
            played.pop()
            board.undo()
        reader = MoveReader(entry.file, entry.text, board)
        try:
            for word in words[shared:]:
                if len(played) >= most:
                    break
                played += map(sys.intern, _take(reader, word))
                read.append((word.text, len(played)))
        except BadEntry as error:
            yield error.skipped
            continue
        while len(played) > most:
            # The last word held several moves.
            played.pop()
            board.undo()
            read = [each for each in read if each[1] <= most]
        if ending := board.ending():
            advice = "; cut it short with --plies" * bool(played)
            yield Skipped(entry.file, entry.line, f"the game is already over ({ending[1]}){advice}")
        else:
            yield opening_of(conventions.notation, start, played)


def _take(reader: MoveReader, word: Token) -> list[str]:
    try:
        return reader.take(word)[0]
    except MoveError as error:
        raise reader.fault(word, error) from None


def _start_of(entry: GameEntry, conventions: Conventions) -> tuple[Board, str | None, Conventions]:
    """A board at the start, its text, and the conventions of the kind of game that it is from."""
    wanted = conventions.notation
    notation, board = entry.setup(wanted)
    if notation.rules.spec != wanted.rules.spec:
        if notation.rules.name != wanted.rules.name or not notation.is_shuffled:
            cause = f"this is a game of {notation.rules.spec}, not of {wanted.rules.spec}"
            raise BadEntry(entry.file, entry.line, cause)
        conventions = type(conventions)(notation)
    try:
        conventions.check_start(board)
    except InputError as error:
        raise BadEntry(entry.file, entry.line, error) from None
    start = board.position()
    is_spelled_out = notation.is_shuffled or (entry.text.is_position and "FEN" in entry.tags)
    return (
        board,
        start if is_spelled_out or start != notation.board().position() else None,
        conventions,
    )
