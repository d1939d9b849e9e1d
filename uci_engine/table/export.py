"""A game as a file to take away."""

import re

from movegen.errors import InputError
from uci_engine.coach import annotated
from uci_engine.coach.coaching import known
from uci_engine.coach.summary import summarise
from uci_engine.formats.colours import by_colour
from uci_engine.formats.games import format_game
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Record
from uci_engine.library.scoresheet import START, Scoresheet
from uci_engine.table.state import State

_LONGEST_PART = 30
"""Characters. Two names and the rest then fit in any file system's 255 bytes."""


def exported(sheet: Scoresheet, *, reviewed: bool = False) -> tuple[str, str]:
    """A name for the file, and its text. A `reviewed` one has the grades and better lines too."""
    record, notation = sheet.record(), notation_of(sheet.game, files=False)
    name = _name(record, notation) + "_review" * reviewed + notation.suffix
    return name, format_game(_with_review(sheet, record) if reviewed else record)


def _name(record: Record, notation: Notation) -> str:
    """Such as `2026-12-26_chess_Ann-Lee_vs_Zermelo-Rook`."""
    players = "_vs_".join(
        filter(None, (_slug(known(record.tags, tag)) for tag in notation.player_tags))
    )
    about = players or _slug(known(record.tags, "Event"))
    return "_".join(filter(None, (_slug(known(record.tags, "Date")), notation.rules.name, about)))


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:_LONGEST_PART].strip("-")


def _with_review(sheet: Scoresheet, record: Record) -> Record:
    line = sheet.onward(START)
    reviews = [review for node in line if (review := sheet.nodes[node].review)]
    if not line or len(reviews) < len(record.moves):
        raise InputError("The review of this game is not complete. Open Review first.")
    state = State(sheet)
    summary = summarise(state.game, state.position(START), reviews, by_colour(sheet.tags))
    return annotated(record, summary)
