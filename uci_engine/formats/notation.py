"""How people write a game's moves and records, where that differs from how engines do."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from movegen.errors import GameError, MoveError
from uci_engine.catalogue.manifest import Manifest, resolve
from uci_engine.catalogue.registry import Game, game_names, load_game, manifest_of
from uci_engine.formats.board import Board, RulesBoard
from uci_engine.formats.text import plain

if TYPE_CHECKING:
    from movegen.position import Position
    from movegen.rules import Rules


class Notation:
    """The protocol's moves, in records laid out as PGN. A manifest may name a subclass."""

    position_word = "position"
    record_word = "PGN"
    suffix: ClassVar[str] = ".pgn"
    player_tags = ("White", "Black")
    """The tags that name players 1 and 2."""
    move_pattern: ClassVar[re.Pattern[str] | None] = None
    position_pattern: ClassVar[re.Pattern[str] | None] = None
    """With these the game is recognized in a file that does not name it."""
    opening_pattern: ClassVar[re.Pattern[str] | None] = None
    """First words that tell this game from one whose `move_pattern` fits them too."""
    archiving: ClassVar[str] = "uci_engine.formats.archiving:Archiving"
    """A subclass of `Archiving`, as `module:name`: what a library can do with this game alone."""

    def __init__(self, rules: "Rules[Any]") -> None:
        self.rules = rules

    def board(self, start: "Position | str | None" = None) -> Board:
        """Raises `PositionError`."""
        return RulesBoard(self._position(start))

    def fresh_start(self) -> str | None:
        """The position of a new game, if it is not always the same."""
        return None

    @property
    def is_shuffled(self) -> bool:
        """Whether games begin from different positions, so that each must state its own."""
        return False

    def spell(self, position: "Position | str", moves: Iterable[str]) -> list[str]:
        """A line of play as far as it is legal: it may come from an engine and be nonsense."""
        board, spelled = self.board(position), []
        for move in moves:
            try:
                spelled.append(board.play(move).text)
            except MoveError:
                break
        return spelled

    def spell_move(self, before: "Position", code: int, after: "Position") -> str:
        """One legal move, for a caller that has the positions on both sides of it."""
        move = before.move_text(code)
        return (self.spell(before, [move]) or [move])[0]

    def read(self, position: "Position | str", text: str) -> str:
        """The move that somebody typed, as the protocol writes it."""
        return self.board(position).enter(plain(text).strip().rstrip("!?"))

    def first_move_number(self, position: "Position | str") -> int:
        return self.board(position).number

    def game_tags(self) -> dict[str, str]:
        """The tags that say which game a record is of."""
        return {"Variant": self.rules.spec}

    @classmethod
    def game_named_by(cls, tags: Mapping[str, str]) -> str | None:
        """This game with its parameters, if other programs' tags name it."""
        return None

    @classmethod
    def translations(cls, words: Sequence[str], tags: Mapping[str, str]) -> dict[str, list[str]]:
        """If a game's words may be in another language: what they are in English, by language.

        A reading named "" is the usual one, and is to be preferred wherever it is legal.
        """
        return {}

    def read_start(self, text: str) -> "tuple[Notation, Board]":
        """A position in a file, and the notation of whichever kind of the game it is from."""
        return self, self.board(text)

    def _position(self, start: "Position | str | None") -> "Position":
        from movegen.position import Position

        if start is None:
            return Position.start(self.rules)
        return Position.parse(self.rules, start) if isinstance(start, str) else start


def notation_of(game: Game | str, *, files: bool = True) -> Notation:
    """Pass `files=False` for a name that comes from anybody but the user."""
    if isinstance(game, str):
        return _named(game, manifest_of(game, files=files))
    return _kind(game.manifest)(game.rules)


def own_notations() -> dict[str, type[Notation]]:
    """By name, the games that have a notation of their own. None of them is loaded."""
    kinds = {}
    for name in game_names():
        try:
            kinds[name] = _kind(manifest_of(name))
        except GameError:
            # An outside game that is broken is reported when somebody asks for it.
            continue
    return {name: kind for name, kind in kinds.items() if kind is not Notation}


@functools.lru_cache(maxsize=64)
def _named(spec: str, manifest: Manifest) -> Notation:
    return _kind(manifest)(load_game(spec).rules)


def _kind(manifest: Manifest) -> type[Notation]:
    kind: type[Notation] = resolve(manifest.notation or Notation)
    return kind
