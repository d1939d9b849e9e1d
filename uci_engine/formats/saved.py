"""The saved games of release 0.1: one JSON object in a file."""

from typing import Annotated, Literal

import msgspec

from movegen.errors import FileError, InputError, excerpt
from uci_engine.engine.engine import LONGEST_GAME
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Outcome, Record, line_of
from uci_engine.formats.text import Source, TextFile, plain, read_text

_VERSION = 1
LARGEST_SAVED_GAME = 50_000_000
"""Bytes."""

SavedSeat = tuple[Literal["human", "level", "engine"], str]


class _Versioned(msgspec.Struct):
    version: int


class SavedGame(msgspec.Struct):
    game: str
    seats: tuple[SavedSeat, SavedSeat] = (("human", ""), ("human", ""))
    start: str | None = None
    moves: Annotated[tuple[str, ...], msgspec.Meta(max_length=LONGEST_GAME)] = ()
    undone: int = 0
    """How many of the last moves have been taken back."""
    concession: tuple[Literal[0, 1] | None, str] | None = None
    """The winner and the reason of an ending that the board does not show."""
    finished: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.undone <= len(self.moves):
            raise ValueError(f"'undone' must be from 0 to {len(self.moves)}, the number of moves")
        self.game, self.moves = plain(self.game), tuple(map(plain, self.moves))
        self.start = self.start and plain(self.start)

    @property
    def names(self) -> list[str]:
        return [f"Zermelo {name}" if kind == "level" else name for kind, name in self.seats]

    def record(self) -> Record:
        """With every move, those taken back too. Raises `InputError` unless they are legal."""
        notation = notation_of(self.game, files=False)
        board, moves = notation.board(self.start), list[str]()
        for move in self.moves:
            try:
                moves.append(board.play(move).move)
            except InputError as error:
                raise FileError(f"move {len(moves) + 1} of the record: {error}") from None
        names = zip(notation.player_tags, self.names, strict=True)
        tags = {tag: name for tag, name in names if name}
        ending = board.ending()
        result = ending[0] if ending else None
        if self.concession:
            result, tags["TerminationDetails"] = (
                Outcome.win_for(self.concession[0]),
                self.concession[1],
            )
        return Record(notation.rules.spec, self.start, line_of(moves), result, tags)


def read_saved(source: Source) -> SavedGame:
    """Raises `FileError`."""
    name = str(getattr(source, "name", source))
    return decode_saved(TextFile(name, enumerate([read_text(source, LARGEST_SAVED_GAME)], 1)))


def decode_saved(file: TextFile) -> SavedGame:
    text = file.read()
    # A word processor may have curled the quotation marks that JSON needs.
    if '"version"' not in text:
        text = plain(text)
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        if version == _VERSION:
            return msgspec.json.decode(text, type=SavedGame)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(f"{file.name} is not a saved game: {excerpt(str(error), 200)}") from None
    raise FileError(f"{file.name} has version {version}, and this release reads version {_VERSION}")
