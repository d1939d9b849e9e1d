"""The games in a file before their moves are checked, and telling which game each is of."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from movegen.errors import GameError, InputError, excerpt, quoted
from uci_engine.catalogue.registry import DEFAULT_GAME, game_names
from uci_engine.formats.board import Board
from uci_engine.formats.colours import by_player, is_marked, swapped
from uci_engine.formats.movetext import MoveReader, read_outcome, read_score
from uci_engine.formats.notation import Notation, notation_of, own_notations
from uci_engine.formats.record import Record
from uci_engine.formats.text import BadEntry
from uci_engine.formats.tokens import GameText

# These say only that the rules are the usual ones, of whatever game.
_NO_VARIANT = ("", "?", "standard", "normal", "classical", "from position")
_FIELD_TAGS = ("Result", "FEN", "SetUp")


class Recognizer:
    """Tells the game of each entry in one file."""

    def __init__(self, suffix: str, assumed: str | None) -> None:
        self.kinds = own_notations()
        by_suffix = (name for name, kind in self.kinds.items() if kind.suffix == suffix)
        self._assumed = assumed or next(by_suffix, DEFAULT_GAME)

    @cached_property
    def assumed(self) -> Notation:
        return notation_of(self._assumed)

    def notation(self, game: GameText, by_moves: bool) -> Notation:
        if named := self._named(game.tags):
            return notation_of(named, files=False)
        if position := game.tags.get("FEN"):
            return self.of_position(position) or self.assumed
        words = [word.text for word in islice(game.main_line(), 2)]
        return (self._of_moves(words) if by_moves else None) or self.assumed

    def of_position(self, text: str) -> Notation | None:
        """The game, if `text` looks like a position of one."""
        if self.assumed.position_pattern is None:
            try:
                self.assumed.board(text)
                return self.assumed
            except InputError:
                pass
        return self._matching("position_pattern", [text])

    def _of_moves(self, words: list[str]) -> Notation | None:
        if self.assumed.move_pattern is None:
            legal = tuple(self.assumed.board().legal_moves())
            if any(word.lower().startswith(legal) for word in words):
                return self.assumed
        return self._matching("opening_pattern", words[:1]) or self._matching("move_pattern", words)

    def _matching(self, attribute: str, texts: list[str]) -> Notation | None:
        def fits(kind: object) -> bool:
            pattern: re.Pattern[str] | None = getattr(kind, attribute)
            return bool(pattern and any(map(pattern.match, texts)))

        if fits(self.assumed):
            return self.assumed
        return next((notation_of(name) for name, kind in self.kinds.items() if fits(kind)), None)

    def _named(self, tags: Mapping[str, str]) -> str | None:
        for kind in self.kinds.values():
            if spec := kind.game_named_by(tags):
                return spec
        variant = tags.get("Variant", "")
        if variant.lower() in _NO_VARIANT:
            return None
        if variant.partition(":")[0].strip().lower() not in game_names():
            raise GameError(f"the variant {quoted(variant)} is not a game that Zermelo plays")
        return variant


class Transcript(NamedTuple):
    record: Record
    unread: str = ""
    """Why the last moves of the main line are only a comment, if they are."""


@dataclass(slots=True)
class GameEntry:
    file: str
    text: GameText
    recognizer: Recognizer
    record: Record | None = None
    """If the file held it ready made."""

    @property
    def line(self) -> int:
        return self.text.line

    @property
    def tags(self) -> dict[str, str]:
        return self.text.tags

    @property
    def title(self) -> str:
        """One line for a list of games."""
        tags = self.tags
        players = [value for tag, value in tags.items() if tag in ("White", "Black")]
        about = (tags.get(tag, "") for tag in ("Result", "Event", "Date"))
        title = "  ".join(part for part in (" - ".join(players), *about) if part.strip("?.*- "))
        return excerpt(title or f"The game at line {self.line}", 100)

    def setup(self, wanted: Notation | None = None) -> tuple[Notation, Board]:
        """The game, and a board at its start. Raises `BadEntry`.

        If the game is `wanted`, its moves are not asked, and only its tags can say otherwise.
        """
        if self.text.fault:
            raise BadEntry(self.file, *self.text.fault)
        try:
            notation = self.recognizer.notation(self.text, by_moves=not wanted)
            if wanted and wanted.is_shuffled and notation.rules.name == wanted.rules.name:
                notation = wanted
            position = self.tags.get("FEN")
            return notation.read_start(position) if position else (notation, notation.board())
        except InputError as error:
            raise BadEntry(self.file, self.line, error) from None

    def read(self, cuts: list[BadEntry] | None = None) -> Record:
        """A game that can be played through: from a null move on, a line is kept as a comment.
        So is a variation from an illegal move on. `cuts` is given each such fault.

        Raises `BadEntry`, which is a `FileError`.
        """
        return self._read(is_transcript=False, cuts=cuts).record

    def transcript(self) -> Transcript:
        """As `read`, with null moves as moves."""
        return self._read(is_transcript=True)

    def _read(self, is_transcript: bool, cuts: list[BadEntry] | None = None) -> Transcript:
        if self.record:
            return Transcript(self.record)
        notation, board = self.setup()
        start, is_scored = board.position() if self.tags.get("FEN") else None, notation.rules.scored
        reader = MoveReader(
            self.file, self.text, board, is_transcript=is_transcript, is_scored=is_scored
        )
        moves, comment = reader.tree()
        if cuts is not None:
            cuts += reader.cuts
        if start and not notation.is_shuffled and start == notation.board().position():
            start = None
        record = Record(notation.rules.spec, start, moves, None, self._own_tags(notation), comment)
        self._add_result(record, reader.result, board, is_scored)
        return Transcript(record, reader.unread)

    def _own_tags(self, notation: Notation) -> dict[str, str]:
        naming = notation.game_tags()
        tags = {
            tag: value
            for tag, value in self.tags.items()
            if tag not in _FIELD_TAGS and tag not in naming
        }
        variant = self.tags.get("Variant", "")
        if variant == notation.rules.spec and not naming.keys() & self.tags.keys():
            # It is laid out as for any game, with player 1 as White.
            tags.pop("Variant")
            return tags if notation.player_tags == Notation.player_tags else swapped(tags)
        return by_player(tags) if self._goes_by_colour(notation) else tags

    def _goes_by_colour(self, notation: Notation) -> bool:
        """Whether another program wrote it, with the first player under `Black`."""
        tags, rules = self.tags, notation.rules
        if rules.players != notation.player_tags[::-1] or not tags.keys() & rules.players:
            return False
        is_named_our_way = tags.get("Variant", "").partition(":")[0].strip().lower() == rules.name
        result = tags.get("Result", "")
        has_score = bool(read_score(result)) and not read_outcome(result)
        return is_marked(tags) or has_score or not is_named_our_way

    def _add_result(self, record: Record, after_moves: str, board: Board, is_scored: bool) -> None:
        tagged, outcomes = self.tags.get("Result", "*"), []
        for text in (tagged, after_moves):
            outcome = read_outcome(text)
            if not outcome and is_scored and (outcome := read_score(text)):
                record.tags.setdefault("Score", text)
            outcomes += [outcome] if outcome else []
        record.result = next(iter(outcomes), None)
        # Where Black is first, programs differ on whose win `1-0` is.
        is_unclear = outcomes and is_marked(record.tags) and "Score" not in record.tags
        if (is_unclear or len(set(outcomes)) > 1) and (ending := board.ending()):
            record.result = ending[0]
        other = next((text for text in (tagged, after_moves) if text.strip("*?")), "")
        if other and not record.result:
            # Such as 0-0, when both players forfeit.
            record.tags["Result"] = other
