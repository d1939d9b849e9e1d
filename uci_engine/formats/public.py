"""Files of games, as a program reads and writes them."""

import codecs
import gzip
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

from msgspec.structs import replace

from movegen.errors import InputError, quoted, wrong_type
from movegen.files import spooling
from movegen.position import AnyMove, AnyPosition, Position
from uci_engine.catalogue.registry import DEFAULT_GAME, AnyGame, game_of
from uci_engine.engine.arguments import listed_moves, require_function
from uci_engine.formats import games
from uci_engine.formats.board import Ply
from uci_engine.formats.movetext import read_outcome
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Move, Outcome, Record
from uci_engine.formats.text import Skipped, Source, Stream, zstd
from uci_engine.formats.writer import format_moves, format_tags, tags_of

File: TypeAlias = "str | os.PathLike[str] | IO[Any]"


def read_games(
    file: File,
    game: "AnyGame | None" = None,
    *,
    encoding: str | None = None,
    on_skip: Callable[[Skipped], object] | None = None,
) -> Iterator[Record]:
    """Each game in a file of any size, which may be packed. `game` is assumed where a record names
    none. A game that cannot be read goes to `on_skip`, or else becomes a warning."""
    require_function("on_skip is a function of a Skipped", on_skip)
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"unknown encoding {quoted(str(encoding))}") from None
    spec = None if game is None else game_of(game).rules.spec
    found = games.read_games(cast(Source, _source(file)), spec, encoding, largest=sys.maxsize)
    return _sound(found, on_skip)


def write_games(file: File, records: Iterable[Record]) -> None:
    """As PGN, or in the game's own format. A file that is named appears whole or not at all, and is
    packed if its name ends in `.gz` or `.zst`."""
    if not hasattr(records, "__iter__"):
        raise wrong_type("records come in a list", records)
    if isinstance(file, str | os.PathLike):
        with spooling(path := games.check_name(Path(file))) as raw, _packing(path, raw) as packed:
            write_games(packed, records)
    elif hasattr(file, "write"):
        is_text = hasattr(file, "encoding")
        for text in map(_text_of, records):
            file.write(text if is_text else text.encode(errors="replace"))
    else:
        raise wrong_type("a file is a path or an open file", file)


def record_game(
    moves: Iterable[AnyMove],
    game: AnyGame = DEFAULT_GAME,
    start: "AnyPosition | None" = None,
    tags: Mapping[str, object] | None = None,
) -> Record:
    """A record of these moves. Its result is that of the rules, or else of the tag `Result`."""
    loaded, texts = game_of(game), _texts({} if tags is None else tags)
    position, line = loaded.position(start), list[Move]()
    first = None if position == loaded.position() else str(position)
    for move in listed_moves(moves):
        code = position.read_move(move)
        line.append(Move(position.move_text(code)))
        position = position.after(code)
    tagged = read_outcome(texts.get("Result", ""))
    if result := Outcome.win_for(position.result.winner) if position.result else tagged:
        texts.pop("Result", None)
    return Record(loaded.rules.spec, first, line, result, texts)


def replay(record: Record) -> Iterator[Position]:
    """The positions of the main line, from the first to the last."""
    position = Position.of(notation_of(_checked(record).game, files=False).rules, record.start)
    yield position
    for move in record.moves:
        yield (position := position.play(_checked_move(move).move))


def _sound(
    found: Iterable[Record | Skipped], on_skip: Callable[[Skipped], object] | None
) -> Iterator[Record]:
    for each in found:
        if isinstance(each, Record):
            yield each
        elif on_skip:
            on_skip(each)
        else:
            warnings.warn(f"skipped {each}", stacklevel=2)


def _text_of(record: Record) -> str:
    """A program may have put any kind of position or move into the record."""
    notation = notation_of(_checked(record).game)
    start = Position.of(notation.rules, record.start)
    moves, plies = _spelled(notation, start, record.moves)
    first = record.start if isinstance(record.start, str | None) else str(start)
    record = replace(record, start=first, moves=moves, tags=_texts(record.tags))
    has_variations = any(move.variations for move in moves)
    return format_tags(tags_of(record)) + format_moves(record, None if has_variations else plies)


def _spelled(
    notation: Notation, position: Position, line: Iterable[Move]
) -> tuple[list[Move], list[Ply]]:
    """The line as the protocol writes it, and as people do."""
    moves, plies = list[Move](), list[Ply]()
    for move in map(_checked_move, line):
        after = position.after(code := position.read_move(move.move))
        text = position.move_text(code)
        variations = [_spelled(notation, position, other)[0] for other in move.variations]
        moves.append(replace(move, move=text, variations=variations))
        plies.append(Ply(position.mover, text, notation.spell_move(position, code, after)))
        position = after
    return moves, plies


def _texts(tags: Mapping[str, object]) -> dict[str, str]:
    if not isinstance(tags, Mapping):
        raise wrong_type("tags come in a dict", tags)
    return {str(name): str(value) for name, value in tags.items()}


def _checked(record: Record) -> Record:
    if not isinstance(record, Record):
        raise wrong_type("a game is a uci_engine.Record, as record_game makes it", record)
    return record


def _checked_move(move: Move) -> Move:
    if not isinstance(move, Move):
        raise wrong_type("a record's move is a uci_engine.Move", move)
    return move


def _packing(path: Path, file: IO[bytes]) -> AbstractContextManager[Any]:
    match path.suffix.lower():
        case ".gz":
            return gzip.GzipFile(path.name, "wb", fileobj=file)
        case ".zst":
            return zstd.ZstdFile(file, "wb")
    return nullcontext(file)


def _source(file: File) -> Path | Stream:
    if isinstance(file, str | os.PathLike):
        return Path(file)
    if not hasattr(file, "read"):
        raise wrong_type("a file is a path or an open file", file)
    return Stream(str(getattr(file, "name", "the open file")), io.BufferedReader(_Bytes(file)))


class _Bytes(io.RawIOBase):
    """Any open file, of text or not, read only as far as it is needed."""

    def __init__(self, file: IO[Any]) -> None:
        self._file, self._left = file, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._left or self._file.read(len(buffer))
        data = data.encode(errors="replace") if isinstance(data, str) else data
        size = min(len(data), len(buffer))
        buffer[:size], self._left = data[:size], data[size:]
        return size
