"""Files of games, as a program reads and writes them."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, TypeAlias

from movegen.position import AnyMove, AnyPosition, Position
from movegen.rules import wrong_type
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, load_game
from uci_engine.engine.arguments import listed_moves
from uci_engine.formats import games
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Outcome, Record
from uci_engine.formats.text import Skipped, Source, uploaded

File: TypeAlias = "str | os.PathLike[str] | IO[Any]"


def read_games(
    file: File,
    game: str | None = None,
    *,
    encoding: str | None = None,
    on_skip: Callable[[Skipped], object] | None = None,
) -> Iterator[Record]:
    """Each game in a file, which may be packed. `game` is assumed where a record names none.

    A game that cannot be read goes to `on_skip`, or else becomes a warning.
    """
    for each in games.read_games(_source(file), game, encoding):
        if isinstance(each, Record):
            yield each
        elif on_skip:
            on_skip(each)
        else:
            warnings.warn(f"skipped {each}", stacklevel=2)


def write_games(file: File, records: Iterable[Record]) -> None:
    """As PGN, or in the game's own format. A file that is named appears whole or not at all."""
    if not hasattr(records, "__iter__"):
        raise wrong_type("records come in a list", records)
    checked = map(_checked, records)
    if isinstance(file, str | os.PathLike):
        return games.write_games(games.check_name(Path(file)), checked)
    if not hasattr(file, "write"):
        raise wrong_type("a file is a path or an open file", file)
    for text in map(games.format_game, checked):
        file.write(text if isinstance(file, io.TextIOBase) else text.encode(errors="replace"))
    return None


def record_game(
    moves: Iterable[AnyMove],
    game: str | Game = DEFAULT_GAME,
    start: "AnyPosition | None" = None,
    tags: Mapping[str, object] | None = None,
) -> Record:
    """A record of these moves, with the result if the rules have ended the game."""
    loaded = game if isinstance(game, Game) else load_game(game)
    position, line = loaded.position(start), list[Move]()
    first = None if position == loaded.position() else str(position)
    for move in listed_moves(moves):
        code = position.read_move(move)
        line.append(Move(position.move_text(code)))
        position = position.after(code)
    result = Outcome.win_for(position.result.winner) if position.result else None
    texts = {name: str(value) for name, value in (tags or {}).items()}
    return Record(loaded.rules.spec, first, line, result, texts)


def replay(record: Record) -> Iterator[Position]:
    """The positions of the main line, from the first to the last."""
    position = Position.of(notation_of(_checked(record).game, files=False).rules, record.start)
    yield position
    for move in record.moves:
        yield (position := position.play(move.move))


def _checked(record: Record) -> Record:
    if not isinstance(record, Record):
        raise wrong_type("a game is a uci_engine.Record, as record_game makes it", record)
    return record


def _source(file: File) -> Source:
    if isinstance(file, str | os.PathLike):
        return Path(file)
    if not hasattr(file, "read"):
        raise wrong_type("a file is a path or an open file", file)
    data = file.read()
    name = str(getattr(file, "name", "the open file"))
    return uploaded(name, data.encode(errors="replace") if isinstance(data, str) else data)
