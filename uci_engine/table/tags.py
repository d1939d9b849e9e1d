"""Changing what a game's record says of it: its players, event, date and any other tag."""

import re
from collections.abc import Mapping

from movegen.errors import InputError, quoted
from uci_engine.formats.colours import by_colour
from uci_engine.library.seats import Seat
from uci_engine.table.state import State

_MOST_TAGS, _LONGEST_VALUE = 200, 255
_OF_THE_GAME = {"result", "fen", "setup", "variant", "gametype", "firstplayer"}
"""They follow from the game itself, which would be read as another if they were changed."""
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_DATE = re.compile(
    r"([0-9]{4}|\?{4})(?:[./-](0?[1-9]|1[0-2]|\?\?)(?:[./-](0?[1-9]|[12][0-9]|3[01]|\?\?))?)?"
)


def editable_tags(state: State) -> dict[str, str]:
    """As a file has them."""
    tags = by_colour(state.sheet.tags)
    return {name: value for name, value in tags.items() if name.lower() not in _OF_THE_GAME}


def retag(state: State, changes: Mapping[str, str]) -> None:
    """A blank value removes its tag."""
    sheet, tags = state.sheet, by_colour(state.sheet.tags)
    for name, value in changes.items():
        if name.lower() in _OF_THE_GAME:
            raise InputError(f"The tag {name} follows from the game, and cannot be changed.")
        if name not in tags and not _NAME.fullmatch(name):
            raise InputError(f"A tag's name is one word, such as Event, not {quoted(name)}.")
        if value := " ".join(value.split()):
            tags[name] = _checked(name, value)
        else:
            tags.pop(name, None)
    if len(tags) > max(_MOST_TAGS, len(sheet.tags)):
        raise InputError(f"A game has at most {_MOST_TAGS} tags.")
    before, sheet.tags = sheet.tags, by_colour(tags)
    first, second = (
        Seat(name=sheet.tags.get(tag, "").strip("?"))
        if seat.is_human and sheet.tags.get(tag) != before.get(tag)
        else seat
        for tag, seat in zip(state.notation.player_tags, sheet.seats, strict=True)
    )
    sheet.seats = first, second


def _checked(name: str, value: str) -> str:
    if len(value) > _LONGEST_VALUE or not value.isprintable():
        raise InputError(f"{name} has at most {_LONGEST_VALUE} characters, all of them printable.")
    if name.endswith("Elo") and not re.fullmatch(r"[0-9]{1,4}|[?-]", value):
        raise InputError(f"A rating is a number, such as 1500, not {quoted(value)}.")
    if name not in ("Date", "EventDate", "UTCDate"):
        return value
    if not (date := _DATE.fullmatch(value)):
        raise InputError(f"A date is year, month and day, as in 2026.12.31, not {quoted(value)}.")
    return ".".join((part or "??").zfill(2) for part in date.groups())
